#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/evaluation/incremental.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

// Pseudo-Boolean benchmark functions, all maximised. In each, `operator()` returns the fitness of a
// genome of `domain()`, and `optimum()` returns the maximum fitness. `to_additive()` returns the
// same function as an `additive_fitness`, which does not refer to the problem.
namespace antiphase::detail {

inline std::size_t evaluate_trap(bit_view genome, std::span<const std::uint32_t> block) {
    std::size_t one_count = 0;
    for (const std::uint32_t locus : block) {
        one_count += genome[locus] ? 1U : 0U;
    }
    return one_count == 0 ? block.size() : one_count - 1;
}

/// @param loci the bit indices of all blocks of `width` bits, concatenated
inline auto make_additive_trap(const std::vector<std::uint32_t>& loci, std::size_t width) {
    std::vector<std::span<const std::uint32_t>> blocks;
    for (std::size_t first = 0; first < loci.size(); first += width) {
        blocks.emplace_back(&loci[first], width);
    }
    return additive_fitness{blocks, [loci, width](std::size_t block, bit_view genome) {
                                return evaluate_trap(genome, {&loci[block * width], width});
                            }};
}

}  // namespace antiphase::detail

namespace antiphase::problems {

/// The base of the pseudo-Boolean problems: the search space and the optimisation direction.
class binary_problem {
public:
    static constexpr goal aim = goal::maximize;

    /// Returns the search space.
    const bits& domain() const { return domain_; }

protected:
    explicit binary_problem(count length) : domain_{length} {}

    /// Returns the number of bits.
    double length() const { return static_cast<double>(domain_.size()); }

    /// Returns whether the `width` bits from index `first` are all 1.
    static bool is_all_ones(bit_view genome, std::size_t first, std::size_t width) {
        for (; width > 64; first += 64, width -= 64) {
            if (genome.field(first, 64) != UINT64_MAX) {
                return false;
            }
        }
        return genome.field(first, width) == detail::get_low_bit_mask(width);
    }

private:
    bits domain_;
};

/// OneMax: the number of ones.
struct onemax : binary_problem {
    /// @param length The number of bits.
    /// @throws invalid_setting unless it is an integer from 1 to 4e9.
    explicit onemax(count length = 100) : binary_problem{length} {}

    double optimum() const { return length(); }
    double operator()(bit_view genome) const { return static_cast<double>(genome.count()); }
};

/// LeadingOnes: the number of ones before the first zero.
struct leading_ones : binary_problem {
    /// @param length The number of bits.
    /// @throws invalid_setting unless it is an integer from 1 to 4e9.
    explicit leading_ones(count length = 100) : binary_problem{length} {}

    double optimum() const { return length(); }
    double operator()(bit_view genome) const {
        double one_count = 0;
        for (const std::uint64_t word : genome.words()) {
            one_count += std::countr_one(word);
            if (word != UINT64_MAX) {
                break;
            }
        }
        return one_count;
    }
};

/// The Royal Road function R1 of Mitchell, Forrest and Holland (1992): each aligned block of all
/// ones contributes its width.
class royal_road : public binary_problem {
public:
    /// @param block_count The number of blocks, at least 1.
    /// @param width The number of bits per block, at least 1.
    /// @throws invalid_setting if an argument is invalid or their product exceeds 4e9.
    explicit royal_road(count block_count = 8, count width = 8)
        : binary_problem{block_count.checked("blocks", 1, detail::max_genes) *
                         width.checked("block width", 1, detail::max_genes)},
          width_{width.checked("block width", 1)} {}

    double optimum() const { return length(); }
    double operator()(bit_view genome) const {
        return static_cast<double>(sum_complete_blocks(genome, width_));
    }

protected:
    /// Returns the total width of the aligned blocks of `width` bits that are all ones.
    static std::size_t sum_complete_blocks(bit_view genome, std::size_t width) {
        std::size_t score = 0;
        for (std::size_t first = 0; first + width <= genome.size(); first += width) {
            score += is_all_ones(genome, first, width) ? width : 0;
        }
        return score;
    }

    std::size_t width_;
};

/// The Royal Road function R2: as `royal_road`, and aligned blocks of 2, 4, 8, ... times the width
/// also contribute their widths.
class hierarchical_royal_road : public royal_road {
public:
    using royal_road::royal_road;

    double optimum() const {
        std::size_t score = 0;
        for (std::size_t width = width_; width <= domain().size(); width *= 2) {
            score += domain().size() - domain().size() % width;
        }
        return static_cast<double>(score);
    }

    double operator()(bit_view genome) const {
        std::size_t score = 0;
        for (std::size_t width = width_; width <= genome.size(); width *= 2) {
            const std::size_t level_score = sum_complete_blocks(genome, width);
            score += level_score;
            if (level_score < 2 * width) {
                break;
            }
        }
        return static_cast<double>(score);
    }
};

/// Concatenated deceptive traps (Deb and Goldberg, 1993): a block with u ones contributes u - 1, or
/// its width if u is 0.
class trap : public binary_problem {
public:
    /// @param block_count The number of blocks, at least 1.
    /// @param width The number of bits per block, from 1 to 64.
    /// @throws invalid_setting if an argument is invalid or their product exceeds 4e9.
    explicit trap(count block_count = 16, count width = 4)
        : binary_problem{block_count.checked("blocks", 1, detail::max_genes) *
                         width.checked("block width", 1, 64)},
          width_{width.checked("block width", 1)} {}

    double optimum() const { return length(); }
    double operator()(bit_view genome) const {
        std::size_t zero_block_count = 0;
        for (std::size_t first = 0; first < genome.size(); first += width_) {
            zero_block_count += genome.field(first, width_) == 0 ? 1U : 0U;
        }
        const std::size_t block_count = genome.size() / width_;
        return static_cast<double>(genome.count() + zero_block_count * (width_ + 1) - block_count);
    }

    auto to_additive() const {
        std::vector<std::uint32_t> loci(domain().size());
        std::ranges::iota(loci, 0U);
        return detail::make_additive_trap(loci, width_);
    }

protected:
    std::size_t width_;
};

/// The ferromagnetic Ising model on a square torus: the number of adjacent pairs of equal bits.
class ising_torus : public binary_problem {
public:
    /// @param side The number of bits per row and per column.
    /// @throws invalid_setting unless it is an integer from 1 to 60,000.
    explicit ising_torus(count side = 10)
        : binary_problem{side.checked("side", 1, 60'000) * side.checked("side", 1)},
          side_{side.checked("side", 1)} {}

    double optimum() const { return 2 * length(); }
    double operator()(bit_view genome) const {
        ANTIPHASE_ASSERT(genome.size() == domain().size());
        std::size_t equal_pair_count = 0;
        for (std::size_t row_offset = 0; row_offset < genome.size(); row_offset += side_) {
            const std::size_t previous_row_offset =
                (row_offset == 0 ? genome.size() : row_offset) - side_;
            for (std::size_t column = 0, previous_column = side_ - 1; column < side_;
                 previous_column = column++) {
                equal_pair_count +=
                    genome[row_offset + column] == genome[row_offset + previous_column] ? 1U : 0U;
                equal_pair_count +=
                    genome[row_offset + column] == genome[previous_row_offset + column] ? 1U : 0U;
            }
        }
        return static_cast<double>(equal_pair_count);
    }

    auto to_additive() const {
        std::vector<std::array<std::size_t, 2>> edges;
        for (std::size_t i = 0; i < domain().size(); ++i) {
            edges.push_back({i, i - i % side_ + (i + 1) % side_});
            edges.push_back({i, (i + side_) % domain().size()});
        }
        return additive_fitness{edges, [edges](std::size_t edge, bit_view genome) {
                                    return genome[edges[edge][0]] == genome[edges[edge][1]] ? 1 : 0;
                                }};
    }

private:
    std::size_t side_;
};

/// A `trap` with randomly permuted loci, so that point crossovers disrupt its blocks.
class scattered_trap : public trap {
public:
    /// @param block_count, width As for `trap`.
    /// @param seed Determines the permutation.
    /// @throws invalid_setting as `trap` does.
    scattered_trap(count block_count, count width, std::uint64_t seed)
        : trap{block_count, width}, loci_(domain().size()) {
        std::ranges::iota(loci_, 0U);
        rng{seed}.shuffle(loci_);
    }

    /// Returns the bit indices of all blocks, concatenated.
    std::span<const std::uint32_t> loci() const { return loci_; }

    double operator()(bit_view genome) const {
        std::size_t score = 0;
        for (std::size_t first = 0; first < loci_.size(); first += width_) {
            score += detail::evaluate_trap(genome, loci().subspan(first, width_));
        }
        return static_cast<double>(score);
    }

    auto to_additive() const { return detail::make_additive_trap(loci_, width_); }

private:
    std::vector<std::uint32_t> loci_;
};

}  // namespace antiphase::problems
