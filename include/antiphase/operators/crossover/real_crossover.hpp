#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/crossover/blending.hpp>

#include <algorithm>
#include <cstddef>

// Crossovers of real vectors. Every gene is clamped to its bounds.
namespace antiphase {

/// Whole arithmetic crossover (Michalewicz, 1992). The children of x and y are `(1 - w) x + w y`
/// and `w x + (1 - w) y`, with one w from U(0, 1) per pair.
struct arithmetic {
    template <floating_space Space>
    static void cross(const Space& space, const matings<typename Space::store>& block, double rate,
                      rng& random) {
        const rng pair_random = random.split();
        detail::blend_pairs<true>(
            space, block, rate, random, [&](float* weights, const detail::pair_chunk& chunk) {
                for (std::size_t k = 0; k < chunk.pairs; ++k) {
                    const auto weight =
                        static_cast<float>(pair_random.keyed(chunk.first_pair + k).unit());
                    std::fill_n(weights + k * chunk.size, chunk.size, weight);
                }
            });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("crossover", "arithmetic"); }
};

/// Blend crossover, BLX-alpha (Eshelman and Schaffer, 1993). Each gene of each child is uniform on
/// the interval between the parents' genes, extended at both ends by `alpha` times its length.
class blend {
public:
    /// @param alpha the relative extension of the interval
    /// @throws invalid_setting if `alpha` is not in [0, 1000]
    explicit blend(double alpha = 0.5)
        : alpha_{static_cast<float>(detail::check_range("blend alpha", alpha, 0, 1000))} {}

    template <floating_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) const {
        const auto widen_interval =
            [alpha = alpha_](auto /*lanes*/, const auto& /*bits*/, auto& weight)
                ANTIPHASE_INLINE { detail::multiply_add(weight, 1 + 2 * alpha, -alpha); };
        detail::blend_pairs<false>(
            space, block, rate, random, [&](float* weights, const detail::pair_chunk& chunk) {
                detail::draw_weights(weights, chunk.pairs * chunk.size, random, widen_interval);
            });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("blend alpha", alpha_); }

private:
    float alpha_;
};

/// Simulated binary crossover, SBX (Deb and Agrawal, 1995), as used in NSGA-II. Each gene is
/// crossed with probability 0.5. The children's genes then differ by the spread factor beta times
/// the parents' difference, and are exchanged with probability 0.5. They are clamped to the bounds,
/// where NSGA-II's operator rescales the distribution.
class sbx {
public:
    /// @param eta the distribution index; a larger value concentrates beta near 1
    /// @throws invalid_setting if `eta` is not in [0, 10000]
    explicit sbx(double eta = 15)
        : exponent_{static_cast<float>(1 / (1 + detail::check_range("sbx eta", eta, 0, 10'000)))} {}

    template <floating_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) const {
        // Bit 0 selects beta > 1 or beta < 1, bit 1 the exchange, and bit 2 whether to cross.
        const auto compute_log_beta = [exponent = exponent_]<detail::lane_set L>(
                                          L, const typename L::halves& bits,
                                          typename L::floats& weight) ANTIPHASE_INLINE {
            const typename L::floats zero{};
            detail::compute_scaled_log2<L>(weight,
                                           (bits & 1) != 0 ? zero + exponent : zero - exponent);
        };
        const auto compute_weight =
            []<detail::lane_set L>(L, const typename L::halves& bits, typename L::floats& weight)
                ANTIPHASE_INLINE {
                    const typename L::floats zero{};
                    detail::compute_exp2<L>(weight);
                    weight = (bits & 2) != 0 ? weight : -weight;
                    detail::multiply_add(weight, 0.5F, 0.5F);
                    weight = (bits & 4) != 0 ? weight : zero;
                };
        detail::blend_pairs<true>(
            space, block, rate, random, [&](float* weights, const detail::pair_chunk& chunk) {
                detail::draw_weights(weights, chunk.pairs * chunk.size, random, compute_log_beta,
                                     compute_weight);
            });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) { archive.setting("sbx 1 / (1 + eta)", exponent_); }

private:
    float exponent_;
};

}  // namespace antiphase
