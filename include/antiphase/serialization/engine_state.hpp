#pragma once

#include <antiphase/engine/engine.hpp>
#include <antiphase/serialization/archive.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

// The sections of an engine's state; docs/checkpoints.md describes them.
namespace antiphase {
namespace detail {

/// The evaluated genomes of a run, in a form that does not depend on its algorithm.
template <genotype_space Genes>
struct stored_individuals {
    gather_buffer<Genes> best;  // empty with several objectives
    gather_buffer<Genes> members;

    explicit stored_individuals(const Genes& genes) : best{genes}, members{genes} {}

    void serialize(archive& stored) {
        for (gather_buffer<Genes>* const list : {&best, &members}) {
            stored(*list);
            for (std::size_t row = 0; row < list->size(); ++row) {
                stored.require(list->has_genome(row), "a stored individual has no genome");
            }
        }
    }
};

template <engine_state Core>
void transfer_budget(archive& stored, Core& core) {
    budget stored_budget = core.planned_budget;
    stored(stored_budget);
    // A run that is resumed with a new budget paces itself by that.
    if (core.planned_budget.is_unlimited()) {
        core.planned_budget = stored_budget;
    }
}

template <engine_state Core>
void transfer_noise_state(archive& stored, Core& core) {
    bool is_noisy = core.is_noisy;
    stored(is_noisy, core.evaluations_at_estimate);
    if (stored.loading()) {
        core.estimator.reset();
    }
    if (is_noisy) {
        core.enable_noise_handling();
    }
    if (core.estimator) {
        stored(*core.estimator);
    }
}

/// Continues from the sections that do not depend on the algorithm, with an optimizer that has not
/// read the stored state. Pending candidates stay valid, and their results are late.
template <engine_state Core>
void restart_from_individuals(Core& core,
                              const stored_individuals<typename Core::genes_type>& stored) {
    core.observations.append_all(stored.members.get_view());
    core.observations.append_all(stored.best.get_view());
    core.progress.close();
    ++core.counters.step;
}

template <engine_state Core>
ANTIPHASE_COLD void transfer_sections(archive& stored, Core& core) {
    stored_individuals individuals{core.get_genes()};
    if (!stored.loading()) {
        if constexpr (!Core::is_multi_objective) {
            individuals.best.append_all(core.tracker.get_best());
        }
        gather_evaluated(core, individuals.members);
    }
    stored.section("space", [&] { stored.part(core.space); });
    stored.section("population", [&] { stored(individuals); });
    stored.section("best", [&] { core.tracker.serialize(stored, core.space); });
    stored.section("counters", [&] {
        stored(core.seed, core.counters, core.observation_count, core.repair_count, core.pacing);
        transfer_budget(stored, core);
    });
    stored.section("candidates", [&] {
        core.pending.serialize(stored, core.get_genes());
        stored(core.late, core.observations, core.obsolete_results, core.fruitless_batch_count);
    });
    stored.section("noise", [&] { transfer_noise_state(stored, core); });
    stored.section("references", [&] {
        core.first_success.serialize(stored, core.get_genes());
        core.first_failure.serialize(stored, core.get_genes());
    });
    auto unread_optimizer = stored.loading() ? core.optimizer : std::nullopt;
    if (!stored.optional_section("algorithm", [&] {
            stored.algorithm(*core.optimizer);
            stored(core.progress);
        })) {
        core.optimizer.emplace(std::move(*unread_optimizer));
        restart_from_individuals(core, individuals);
    }
}

/// Reads format version 1, which has no sections, no candidates and no reference evaluations.
template <engine_state Core>
ANTIPHASE_COLD void read_version_1(archive& stored, Core& core) {
    stored.part(core.space);
    core.tracker.serialize(stored, core.space);
    stored.algorithm(*core.optimizer);
    stored(core.progress, core.seed, core.counters);
    transfer_budget(stored, core);
    core.pending = {};
    core.pacing.clear();
    core.observation_count = 0;
    core.late.clear();
    core.observations.reset();
    core.obsolete_results.reset();
    core.estimator.reset();
    core.first_success.values.clear();
    core.first_failure.values.clear();
    if constexpr (Core::is_multi_objective) {
        gather_buffer individuals{core.get_genes()};
        gather_evaluated(core, individuals);
        const std::size_t objective_count = individuals.get_view().owner->get_objective_count();
        stored.require(
            individuals.size() == 0 ||
                (objective_count > 0 && objective_count == core.tracker.get_objective_count()),
            "the population has another number of objectives");
        core.tracker.restore_archive(individuals.get_view());
    }
    if (stored.is_batch_discarded()) {
        core.progress.close();
    }
    // Any failed member shows whether failures have been repaired since.
    const typename Core::view members = core.get_population();
    for (std::size_t i = 0; core.counters.generations > 0 && i < members.size; ++i) {
        if (core.counters.failures > 0 && members.get_grades()[i] == failed_grade) {
            core.first_failure.genome.assign(0, members.get_genomes()[i]);
            core.first_failure.values = {quiet_nan};
        }
    }
}

}  // namespace detail

/// Stores or restores the whole state of an engine.
template <recipe Recipe, direction_type Direction>
void serialize(archive& stored, engine<Recipe, Direction>& run) {
    auto& core = run.get_core();
    if (stored.get_format_version() == 1) {
        detail::read_version_1(stored, core);
    } else {
        detail::transfer_sections(stored, core);
    }
    if (stored.loading()) {
        core.streams = rng{core.seed};
        core.is_consistent = true;
        if (core.is_noisy) {
            core.enable_noise_handling();
        }
    }
}

}  // namespace antiphase
