#pragma once

#include <antiphase/detail/assert.hpp>
#include <antiphase/problems/binary.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::problems {

/// How the k other inputs of each subfunction are chosen: at random, or the next k bits cyclically.
enum class nk_neighbours { random, adjacent };

/// The NK landscape of Kauffman (1993): the mean of n subfunctions, each a table of uniform values
/// in [0, 1) indexed by one bit and k others. The optimum is unknown.
class nk_landscape : public binary_problem {
public:
    /// @param n The number of bits, from 1 to 4e9.
    /// @param k The epistasis, from 0 to min(63, n - 1).
    /// @param seed Determines the tables and the random neighbourhoods.
    /// @param neighbourhood How the inputs of each subfunction are chosen.
    /// @throws invalid_setting if `n` or `k` is outside its range.
    nk_landscape(count n, count k, std::uint64_t seed,
                 nk_neighbours neighbourhood = nk_neighbours::random)
        : binary_problem{n},
          input_count_{1 + k.checked("k", 0, std::min<std::size_t>(63, domain().size() - 1))},
          table_stream_{rng{seed}.keyed(0)} {
        const std::size_t size = domain().size();
        rng random = rng{seed}.keyed(1);
        std::vector<std::size_t> offsets(size - 1);
        std::ranges::iota(offsets, 1UZ);
        for (std::size_t i = 0; i < size; ++i) {
            input_indices_.push_back(static_cast<std::uint32_t>(i));
            for (std::size_t j = 0; j + 1 < input_count_; ++j) {
                if (neighbourhood == nk_neighbours::random) {
                    std::swap(offsets[j], offsets[j + random.below(size - 1 - j)]);
                }
                input_indices_.push_back(static_cast<std::uint32_t>((i + offsets[j]) % size));
            }
        }
    }

    /// Returns the k + 1 bit indices of a subfunction, starting with `i`.
    /// @param i The index of the subfunction, less than n.
    std::span<const std::uint32_t> inputs(std::size_t i) const {
        ANTIPHASE_ASSERT(i < domain().size());
        return {&input_indices_[i * input_count_], input_count_};
    }

    /// Returns the fitness.
    /// @param genome A genome of `domain()`.
    double operator()(bit_view genome) const {
        double total = 0;
        for (std::size_t i = 0; i < genome.size(); ++i) {
            total += evaluate_subfunction(i, genome);
        }
        return total / length();
    }

    /// Returns the same function, up to rounding, with one term for each subfunction.
    auto to_additive() const {
        std::vector<std::span<const std::uint32_t>> gene_indices;
        gene_indices.reserve(domain().size());
        for (std::size_t i = 0; i < domain().size(); ++i) {
            gene_indices.push_back(inputs(i));
        }
        return additive_fitness{gene_indices, [*this](std::size_t i, bit_view genome) {
                                    return evaluate_subfunction(i, genome) / length();
                                }};
    }

private:
    double evaluate_subfunction(std::size_t i, bit_view genome) const {
        std::uint64_t table_index = 0;
        for (const std::uint32_t locus : inputs(i)) {
            table_index = table_index << 1 | (genome[locus] ? 1U : 0U);
        }
        // A keyed stream replaces the table, which would need 2^(k + 1) entries per subfunction.
        return table_stream_.keyed(i).keyed(table_index).unit();
    }

    std::size_t input_count_;
    rng table_stream_;
    std::vector<std::uint32_t> input_indices_;
};

}  // namespace antiphase::problems
