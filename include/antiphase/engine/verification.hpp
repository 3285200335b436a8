#pragma once

#include <antiphase/core/sample_moments.hpp>
#include <antiphase/detail/function_ref.hpp>
#include <antiphase/engine/engine_core.hpp>
#include <antiphase/evaluation/stop_request.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Checks that the fitness function is still the one whose values a checkpoint stores.
namespace antiphase::detail {

/// Evaluates a genome until its values agree with `stored`, or clearly do not. Noise explains a
/// difference only if the new values also differ from each other.
/// @param evaluate returns the objectives and the violation, or nothing if the evaluation failed
/// @returns nothing if they agree, and otherwise a description of both values
ANTIPHASE_COLD inline std::string find_mismatch(std::span<const double> stored, bool is_noisy,
                                                function_ref<std::vector<double>> evaluate) {
    constexpr std::size_t max_calls = 16;
    constexpr std::size_t max_identical_calls = 4;  // rounded noise often repeats a value
    constexpr double max_deviations = 10;        // the stored best is the extreme of many samples
    constexpr double relative_tolerance = 1e-9;  // another build may round differently

    const auto format_values = [](std::span<const double> values) {
        const auto objectives = values.first(values.size() - 1);
        return (objectives.size() == 1 ? describe(objectives[0]) : describe(objectives)) +
               (values.back() > 0 ? format_text(" with the violation {}", values.back()) : "");
    };
    std::vector<sample_moments> samples(stored.size());
    std::string current = "a failure";
    for (std::size_t call = 0; call < max_calls; ++call) {
        const std::vector<double> values = evaluate();
        if (values.empty()) {
            continue;
        }
        current = format_values(values);
        if (values.size() != stored.size()) {
            break;
        }
        bool agrees = true;
        bool varies = is_noisy;
        for (std::size_t k = 0; k < stored.size(); ++k) {
            samples[k].add(values[k]);
            const double deviation =
                samples[k].get_count() > 1 ? samples[k].get_standard_deviation() : 0;
            const double difference = std::abs(samples[k].get_mean() - stored[k]);
            agrees &= values[k] == stored[k] ||
                      (is_finite(difference) &&
                       difference <=
                           max_deviations * deviation + relative_tolerance * std::abs(stored[k]));
            varies |= deviation > 0;
        }
        if (agrees) {
            return {};
        }
        if (!varies && samples[0].get_count() >= max_identical_calls) {
            break;
        }
    }
    return format_text("a genome whose stored fitness is {} now gives {}", format_values(stored),
                       current);
}

/// Compares stored evaluations with the function of this run. Its calls are counted apart, and use
/// random streams that the run does not.
template <genome_store Store>
class fitness_verifier {
public:
    /// Returns the objectives and the violation of the first genome of a store, or nothing if it
    /// failed. The second argument is the number of the call.
    using evaluation_function = function_ref<std::vector<double>, const Store&, std::uint64_t>;

    fitness_verifier(evaluation_function evaluate, bool is_noisy)
        : evaluate_{evaluate}, is_noisy_{is_noisy} {}

    /// Returns nothing if the stored state fits the function, and otherwise the reason.
    template <engine_state Core>
    ANTIPHASE_COLD std::string verify(const Core& core) {
        const bool is_noisy = is_noisy_ || core.is_noisy;
        has_run_ = true;
        try {
            for (const reference_evaluation<Store>& reference : select_references(core, is_noisy)) {
                const std::string mismatch = find_mismatch(reference.values, is_noisy, [&] {
                    return evaluate_(reference.genome, call_count_++);
                });
                if (!mismatch.empty()) {
                    return "the fitness function has changed: " + mismatch +
                           ". To continue from its genomes, use a new checkpoint path and "
                           "recipe.start_from(antiphase::load_genomes(recipe, old_path))";
                }
            }
            is_failure_repaired_ = !core.first_failure.values.empty() &&
                                   !evaluate_(core.first_failure.genome, call_count_++).empty();
        } catch (const cancelled&) {
            was_cancelled_ = true;
        }
        return {};
    }

    bool has_run() const { return has_run_; }
    bool was_cancelled() const { return was_cancelled_; }
    std::uint64_t get_call_count() const { return call_count_ - (was_cancelled_ ? 1 : 0); }

    /// Returns whether a genome that had failed has now succeeded.
    bool is_failure_repaired() const { return is_failure_repaired_; }

private:
    /// The best genome shows a change near the optimum, and the first one a change elsewhere.
    template <engine_state Core>
    static auto select_references(const Core& core, bool is_noisy) {
        std::vector<reference_evaluation<Store>> references;
        const auto add = [&](const population_view<Store>& individuals, std::size_t index,
                             std::vector<double> values) {
            references.push_back({core.get_genes().make_store(1), std::move(values)});
            references.back().genome.assign(0, individuals.get_genomes()[index]);
        };
        // An observation came from elsewhere, and the luckiest sample of heavy-tailed noise can be
        // arbitrarily far from the others.
        const bool is_best_reliable = core.observation_count == 0 && !is_noisy;
        if constexpr (Core::is_multi_objective) {
            const population_view<Store> individuals = core.get_population();
            if (const std::size_t index = individuals.size > 0 ? individuals.find_best() : 0;
                is_best_reliable && index < individuals.size &&
                individuals.get_grades()[index] != failed_grade) {
                std::vector<double> values = core.tracker.get_objectives(individuals, index);
                values.push_back(individuals.owner->get_violation(individuals.first + index));
                add(individuals, index, std::move(values));
            }
        } else if (const noisy_samples samples =
                       core.estimator ? core.estimator->get_estimate() : noisy_samples{};
                   samples.values.get_count() > 0) {
            add(core.estimator->get_winner(), 0,
                {samples.values.get_mean(), samples.get_violation()});
        } else if (is_best_reliable && core.tracker.get_best().size > 0) {
            add(core.tracker.get_best(), 0,
                {core.tracker.get_best_fitness(), core.tracker.get_best_violation()});
        }
        if (!core.first_success.values.empty()) {
            references.push_back(core.first_success);
        }
        return references;
    }

    evaluation_function evaluate_;
    bool is_noisy_;
    std::uint64_t call_count_ = 0;
    bool has_run_ = false;
    bool was_cancelled_ = false;
    bool is_failure_repaired_ = false;
};

}  // namespace antiphase::detail
