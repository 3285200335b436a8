#pragma once

#include <antiphase/engine/engine_core.hpp>
#include <antiphase/engine/result.hpp>

#include <span>

namespace antiphase::detail {

/// Appends the evaluated individuals of a run that its optimizer holds or has yet to receive.
template <engine_state Core>
void gather_evaluated(const Core& core, gather_buffer<typename Core::genes_type>& individuals) {
    const auto append_if = [&](const typename Core::view& source, auto is_evaluated) {
        for (std::size_t i = 0; i < source.size; ++i) {
            if (is_evaluated(i) && source.get_grades()[i] != failed_grade) {
                individuals.append(source, i);
            }
        }
    };
    for (const typename Core::view& source :
         {core.get_population(), core.late.get_view(), core.observations.get_view(),
          core.obsolete_results.get_view()}) {
        append_if(source, [](std::size_t) { return true; });
    }
    const typename Core::view batch = core.optimizer->get_candidates();
    if (core.progress.is_open() && batch.owner != core.get_population().owner) {
        append_if(batch, [&](std::size_t i) { return core.progress.is_scored(i); });
    }
}

/// Returns the result so far. It includes the results that an interrupted asynchronous run has
/// received out of order and not yet used.
/// @throws no_result if no evaluation has succeeded
template <engine_state Core>
ANTIPHASE_COLD Core::result_type make_result(const Core& core, stop_reason reason) {
    auto tracker = core.tracker;
    run_counters counters = core.counters;
    core.pending.for_each([&](const auto& candidate) {
        if (candidate.has_result()) {
            const std::span outcome{&candidate.outcome, 1};
            counters.failures +=
                tracker.record(candidate.row, outcome, candidate.origin).failure_count;
            Core::count_calls(counters, outcome);
        }
    });
    if (tracker.get_best_grade() == failed_grade) {
        throw_error<no_result>(counters.evaluations == 0
                                   ? "there is no result before the first evaluation"
                                   : "there is no result: all {} evaluations gave NaN",
                               counters.evaluations);
    }
    const optimizer_status status = core.optimizer->get_status();
    const run_record run{.evaluations = counters.evaluations,
                         .generations = counters.generations > 0 ? counters.generations - 1 : 0,
                         .failed = counters.failures,
                         .reason = reason,
                         .seed = core.seed,
                         .overflows = status.overflow_count,
                         .method = status.method,
                         .retries = counters.retries,
                         .resumed = core.resumed_evaluations,
                         .verification_evaluations = core.verification_evaluations,
                         .pacing = core.pacing};
    if constexpr (Core::is_multi_objective) {
        if (core.is_noisy) {
            tracker.replace_archive(core.get_population());
        }
        return tracker.make_result(core.space, run, core.get_population(),
                                   status.spreads_population);
    } else {
        auto result = tracker.make_result(core.space, run);
        if (core.estimator) {
            result.standard_error = quiet_nan;
            if (const noisy_samples samples = core.estimator->get_estimate();
                samples.values.get_count() > 0) {
                result.best =
                    decode_genome(core.space, core.estimator->get_winner().owner->genomes, 0);
                result.fitness = samples.values.get_mean();
                result.standard_error = samples.values.get_standard_error();
                result.violation = samples.get_violation();
                result.feasible = result.violation == 0;
            }
        }
        return result;
    }
}

}  // namespace antiphase::detail
