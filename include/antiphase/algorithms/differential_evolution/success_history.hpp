#pragma once

#include <antiphase/detail/strict_double.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// The success history of F and CR (Tanabe and Fukunaga, 2014).
class success_history {
public:
    struct rates {
        double scale_factor = 0.5;
        double crossover_rate = 0.5;
    };

    rates draw(rng& random) const {
        const rates& location = memory_[random.below(memory_size)];
        double scale_factor = 0;
        while (scale_factor <= 0) {
            // A ratio of two normal numbers has the Cauchy distribution.
            const strict_double numerator = random.normal();
            scale_factor = location.scale_factor +
                           0.1 * numerator / (strict_double{std::abs(random.normal())} + 1e-9);
        }
        const double crossover_rate =
            location.crossover_rate + 0.1 * strict_double{random.normal()};
        return {std::min(scale_factor, 1.0),
                location.crossover_rate == terminal ? 0 : std::clamp(crossover_rate, 0.0, 1.0)};
    }

    void add_success(rates used, strict_double improvement) {
        sums_[0] += improvement * used.scale_factor;
        squares_[0] += improvement * square(used.scale_factor);
        sums_[1] += improvement * used.crossover_rate;
        squares_[1] += improvement * square(used.crossover_rate);
    }

    /// Stores the weighted Lehmer means of this generation's successes, if it had any.
    void finish_generation() {
        if (sums_[0] > 0) {
            rates& entry = memory_[update_count_++ % memory_size];
            entry = {squares_[0] / sums_[0], entry.crossover_rate == terminal || sums_[1] == 0
                                                 ? terminal
                                                 : double{squares_[1] / sums_[1]}};
        }
        sums_[0] = sums_[1] = squares_[0] = squares_[1] = 0;
    }

private:
    static constexpr std::size_t memory_size = 6;  // H
    static constexpr double terminal = -1;         // locks CR at 0

    rates memory_[memory_size];
    std::uint64_t update_count_ = 0;
    strict_double sums_[2];
    strict_double squares_[2];
};

}  // namespace antiphase::detail
