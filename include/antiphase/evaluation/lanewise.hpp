#pragma once

#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/compiler.hpp>
#include <antiphase/detail/dispatch.hpp>
#include <antiphase/spaces/arena.hpp>
#include <antiphase/spaces/genome_range.hpp>

#include <xsimd/xsimd.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

namespace antiphase {

/// One double for each of several genomes: as wide as the build's instruction set allows.
using real_lanes = xsimd::batch<double>;

/// Evaluates a generic function of real variables on several genomes at once. It is called with a
/// `std::span<const real_lanes>`, whose element i is variable i of every genome.
template <std::copy_constructible F>
class lanewise {
    static constexpr std::size_t width = real_lanes::size;
    using columns = detail::buffer<real_lanes>;

public:
    using outcome = double;

    explicit lanewise(F function) : function_{std::move(function)} {}

    /// One genome, by the same arithmetic as in a run, so that `f(r.best) == r.fitness`.
    double operator()(std::span<const double> genome) const {
        columns variables{genome.size()};
        std::copy(genome.begin(), genome.end(), variables.begin());
        double scores[width];
        evaluate(variables, scores);
        return scores[0];
    }

    static std::size_t block_size() { return 0; }

    auto worker() const {
        return [this, variables = columns{}](genome_range<const arena<double>> genomes,
                                             std::span<double> scores) mutable {
            const std::size_t length = genomes.store().length();
            variables.ensure_capacity(length);
            for (std::size_t first = 0; first < genomes.size(); first += width) {
                const std::size_t genome_count = std::min(width, genomes.size() - first);
                transpose(genomes[first].data(), genome_count, variables,
                          std::make_index_sequence<width>{});
                if (genome_count == width) {
                    evaluate(variables, scores.data() + first);
                } else {
                    double last[width];
                    evaluate(variables, last);
                    std::copy_n(last, genome_count, scores.data() + first);
                }
            }
        };
    }

private:
    using vector = detail::lanes<width>::doubles;

    /// The first or the second halves of `a` and `b`, an element of each in turn.
    template <std::size_t Half, std::size_t... Lane>
    ANTIPHASE_INLINE static void interleave(vector& out, const vector& a, const vector& b) {
        out = __builtin_shufflevector(a, b, (Half * width / 2 + Lane / 2 + Lane % 2 * width)...);
    }

    /// Unused lanes repeat the last genome, so the function sees no value from outside the space.
    template <std::size_t... Lane>
    static void transpose(const double* genomes, std::size_t genome_count, columns& variables,
                          std::index_sequence<Lane...> /*lanes*/) {
        const std::size_t length = variables.size();
        const double* const rows[] = {genomes + std::min(Lane, genome_count - 1) * length...};
        real_lanes* const out = variables.data();
        std::size_t i = 0;
        for (; i + width <= length; i += width) {
            // A square is transposed by interleaving its halves, once for each bit of the width.
            vector square[width];
            (detail::load(square[Lane], rows[Lane] + i), ...);
#pragma GCC unroll 4
            for (std::size_t stride = 1; stride < width; stride *= 2) {
                const vector previous[] = {square[Lane]...};
                (interleave<Lane % 2, Lane...>(square[Lane], previous[Lane / 2],
                                               previous[(Lane + width) / 2]),
                 ...);
            }
            (detail::store(reinterpret_cast<double*>(out + i + Lane), square[Lane]), ...);
        }
        for (; i < length; ++i) {
            out[i] = real_lanes{rows[Lane][i]...};
        }
    }

    // One copy of the function's code, so that no caller gets different rounding.
    __attribute__((noinline, flatten)) void evaluate(std::span<const real_lanes> variables,
                                                     double* scores) const {
        const real_lanes values = function_(variables);
        values.store_unaligned(scores);
    }

    F function_;
};

}  // namespace antiphase
