#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/random/rng.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// A multi-armed bandit that chooses neighbourhoods by their recent success rates.
class move_selector {
public:
    /// @param get_prior_weight returns the factor on the probability of an arm, given its index
    template <std::invocable<std::size_t> GetPriorWeight>
    move_selector(std::size_t arm_count, GetPriorWeight get_prior_weight) : arms_{arm_count} {
        for (std::size_t i = 0; i < arm_count; ++i) {
            arms_[i].prior_weight = get_prior_weight(i);
        }
        update_weights();
    }

    std::uint32_t draw_arm(rng& random) const {
        const double target =
            strict_double{random.unit()} * arms_[arms_.size() - 1].cumulative_weight;
        std::uint32_t index = 0;
        while (index + 1 < arms_.size() && arms_[index].cumulative_weight <= target) {
            ++index;
        }
        return index;
    }

    void record_trial(std::size_t index, bool is_success) {
        arms_[index].success_count =
            strict_double{arms_[index].success_count} + (is_success ? 1 : 0);
        arms_[index].trial_count = strict_double{arms_[index].trial_count} + 1;
        if (++trial_count_ % update_period == 0) {
            update_weights();
        }
    }

    void serialize(serializer auto& archive) {
        archive.fixed(arms_);
        archive(trial_count_);
    }

private:
    /// Updating the weights costs about as much as this many draws.
    static constexpr std::uint64_t update_period = 16;
    /// The rates average over `min_memory` trials plus a fraction of all so far, since successes
    /// become rare and the best arm changes ever more slowly.
    static constexpr double min_memory = 200;
    static constexpr double memory_fraction = 0.2;
    /// Each arm has this many imaginary trials at the mean rate, so that a few decide nothing.
    static constexpr double prior_trials = 4;
    /// Each arm keeps this share of the trials, times its prior weight, since the only way out of a
    /// local optimum may be a kind of move that rarely succeeds.
    static constexpr double min_share = 0.02;

    struct arm {
        double prior_weight;
        double success_count;
        double trial_count;
        double cumulative_weight;
    };

    void update_weights() {
        const strict_double decay =
            1 - update_period / (min_memory + strict_double{memory_fraction} * trial_count_);
        strict_double success_count = 0;
        strict_double trial_count = prior_trials;
        for (arm& entry : arms_) {
            success_count += entry.success_count = decay * entry.success_count;
            trial_count += entry.trial_count = decay * entry.trial_count;
        }
        // One imaginary success makes the weights equal again during a long stagnation.
        const strict_double mean_rate = (success_count + 1) / trial_count;
        const auto compute_weight = [&](const arm& entry) {
            const strict_double ratio = (entry.success_count / mean_rate + prior_trials) /
                                        (strict_double{entry.trial_count} + prior_trials);
            // With the fourth power, an arm that is twice as good as another gets 94% of their
            // trials.
            return square(square(ratio)) * entry.prior_weight;
        };
        strict_double total = 0;
        for (const arm& entry : arms_) {
            total += compute_weight(entry);
        }
        strict_double sum = 0;
        for (arm& entry : arms_) {
            sum += compute_weight(entry) + total * min_share * entry.prior_weight;
            entry.cumulative_weight = sum;
        }
    }

    buffer<arm> arms_;
    std::uint64_t trial_count_ = 0;
};

}  // namespace antiphase::detail
