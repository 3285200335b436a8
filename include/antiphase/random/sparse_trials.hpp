#pragma once

#include <antiphase/detail/portable_math.hpp>
#include <antiphase/random/rng.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace antiphase {

/// Independent Bernoulli(p) trials in time proportional to the number of successes. It samples the
/// geometrically distributed gap between consecutive successes.
class sparse_trials {
public:
    /// @param p The success probability, in [0, 1]. A value up to 1e-290 is treated as 0, because
    /// its gaps would overflow and no feasible run could observe a success.
    explicit sparse_trials(double p) : p_{p}, can_succeed_{p > 1e-290} {
        if (can_succeed_ && p < 1) {
            mean_gap_ = -1 / detail::portable::log_complement(p);
        }
    }

    /// Returns p.
    double probability() const { return p_; }

    /// Returns false if p is treated as 0.
    bool can_succeed() const { return can_succeed_; }

    /// Runs a sequence of trials.
    /// @param trial_count The number of trials.
    /// @param random The random number generator.
    /// @param on_success Called with the index of each success, in ascending order.
    template <bit_source Source, std::invocable<std::size_t> Callback>
    ANTIPHASE_INLINE void for_each_success(std::size_t trial_count, basic_rng<Source>& random,
                                           Callback on_success) const {
        if (!can_succeed_) {
            return;
        }
        const double mean_gap = mean_gap_;
        for (std::size_t i = 0;; ++i) {
            const double gap = random.exponential() * mean_gap;
            if (gap >= 0x1p62) [[unlikely]] {
                return;
            }
            i += static_cast<std::size_t>(static_cast<std::int64_t>(gap));
            if (i >= trial_count) [[unlikely]] {
                return;
            }
            on_success(i);
        }
    }

private:
    double p_;
    bool can_succeed_;
    double mean_gap_ = 0;
};

}  // namespace antiphase
