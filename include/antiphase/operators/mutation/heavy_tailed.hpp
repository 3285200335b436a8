#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/random/sparse_trials.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <cstddef>

namespace antiphase {

/// Heavy-tailed mutation (Doerr, Le, Makhmara and Nguyen, 2017): bit-flip mutation at the rate k /
/// n, where each child draws k from [1, n / 2] with probability proportional to `k^-beta`.
class heavy_tailed {
public:
    /// @param beta the exponent of the power law
    /// @throws invalid_setting if `beta` is not in [1, 100]
    explicit heavy_tailed(double beta = 1.5)
        : beta_{detail::check_range("heavy_tailed beta", beta, 1, 100)} {}

    void reserve(const bits& space) {
        const std::size_t max_k = std::max<std::size_t>(1, space.size() / 2);
        if (cumulative_weights_.size() != max_k) {
            cumulative_weights_ = detail::buffer<double>{max_k};
            double sum = 0;
            for (std::size_t k = 1; k <= max_k; ++k) {
                sum = detail::rounded(sum + detail::portable::pow(static_cast<double>(k), -beta_));
                cumulative_weights_[k - 1] = sum;
            }
        }
    }

    void mutate(const bits& space, genome_range<bit_store> block, rng& random) {
        reserve(space);
        const double* const last = cumulative_weights_.end() - 1;
        for (const bit_span genome : block) {
            const double sample = random.unit() * *last;
            const double* entry = cumulative_weights_.begin();
            while (entry != last && *entry <= sample) {  // O(k), like the flips
                ++entry;
            }
            const auto k = static_cast<double>(entry - cumulative_weights_.begin() + 1);
            sparse_trials{detail::divide_exactly(k, static_cast<double>(space.size()))}
                .for_each_success(space.size(), random, [&](std::size_t i) { genome.flip(i); });
        }
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("heavy_tailed beta", beta_); }

private:
    double beta_;
    detail::buffer<double> cumulative_weights_;
};

}  // namespace antiphase
