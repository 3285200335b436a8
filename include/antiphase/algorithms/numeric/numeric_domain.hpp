#pragma once

#include <antiphase/detail/linear_algebra.hpp>
#include <antiphase/spaces/mixed_genes.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace antiphase::detail {

/// The variables of a space of reals, integers or named parameters that have more than one value.
/// Numeric methods see only these, so they are compiled once and fixed variables cost nothing.
class numeric_domain {
public:
    template <genotype_space Genes>
    ANTIPHASE_COLD explicit numeric_domain(const Genes& genes)
        : gene_indices_{find_free_genes(genes)}, genes_{select_genes(genes, gene_indices_)} {
        for (std::size_t i = 0; i < size(); ++i) {
            has_discrete_variable_ |= get_kind(i) != gene_kind::real;
        }
    }

    /// At least 1: if all genes are fixed, there is one variable that belongs to no gene.
    std::size_t size() const { return genes_.size(); }

    /// Returns the index in the genome of each variable.
    const std::vector<std::size_t>& get_gene_indices() const { return gene_indices_; }

    gene_kind get_kind(std::size_t i) const { return genes_.kind(i); }
    bool has_discrete_variable() const { return has_discrete_variable_; }
    strict_double get_low(std::size_t i) const { return genes_.lows()[i]; }
    strict_double get_high(std::size_t i) const { return genes_.highs()[i]; }
    strict_double get_width(std::size_t i) const { return get_high(i) - get_low(i); }
    /// Returns a step from `x` that rounding to the type of variable `i` does not lose.
    strict_double get_resolution(std::size_t i, strict_double x) const {
        return abs(x) * (genes_.is_float(i) ? 0x1p-23 : 0);
    }

    strict_double draw_value(std::size_t i, rng& random) const { return genes_.draw(i, random); }

    /// Draws an option of the choice `i` other than `value`.
    strict_double draw_other_option(std::size_t i, strict_double value, rng& random) const {
        const strict_double other = get_low(i) + random.below(std::llround(get_width(i)));
        return other < value ? other : other + 1;
    }

    /// Draws a point uniformly from the central `fraction` of each range, and any option of a
    /// choice.
    ANTIPHASE_NOINLINE void draw_point(real_vector& x, rng& random,
                                       strict_double fraction = 1) const {
        x.resize(size());
        for (std::size_t i = 0; i < size(); ++i) {
            x[i] = fraction == 1 || get_kind(i) == gene_kind::label
                       ? draw_value(i, random)
                       : get_low(i) +
                             get_width(i) * (0.5 + fraction * (strict_double{random.unit()} - 0.5));
        }
        confine(x, random);
    }

    /// Clamps `x` to the bounds, and rounds its discrete and single-precision variables.
    ANTIPHASE_NOINLINE void confine(real_vector& x, rng& random) const {
        const std::span<double> genome = scratch_[0];
        const std::span<const double> lows = genes_.lows();
        const std::span<const double> highs = genes_.highs();
        for (std::size_t i = 0; i < genome.size(); ++i) {
            genome[i] = is_nan(x[i]) ? lows[i] : double{clamp(x[i], lows[i], highs[i])};
        }
        genes_.settle(genome_range{scratch_}, random);
        std::ranges::copy(genome, x.begin());
    }

private:
    template <genotype_space Genes>
    static std::vector<std::size_t> find_free_genes(const Genes& genes) {
        std::vector<std::size_t> indices;
        for (std::size_t i = 0; i < genes.size(); ++i) {
            if (genes.lows()[i] < genes.highs()[i]) {
                indices.push_back(i);
            }
        }
        return indices;
    }

    template <genotype_space Genes>
    static mixed_genes select_genes(const Genes& genes, const std::vector<std::size_t>& indices) {
        if constexpr (std::derived_from<Genes, mixed_genes>) {
            if (!indices.empty()) {
                return genes.select_genes(indices);
            }
        }
        std::vector<interval> bounds(std::max<std::size_t>(indices.size(), 1), {0, 1});
        buffer<gene_kind> kinds{bounds.size()};
        for (std::size_t k = 0; k < indices.size(); ++k) {
            bounds[k] = {genes.lows()[indices[k]], genes.highs()[indices[k]]};
            kinds[k] = kind_of(genes, indices[k]);
        }
        // A method must know the point that is evaluated, so `confine` rounds to `float`.
        const bool is_float = std::derived_from<Genes, box<float>>;
        return {bounds, kinds,
                std::vector<gene_rule>(is_float ? bounds.size() : 0, {.is_float = true})};
    }

    std::vector<std::size_t> gene_indices_;
    mixed_genes genes_;
    bool has_discrete_variable_ = false;
    mutable arena<double> scratch_{genes_.make_store(1)};
};

/// Reals, floats, integers, or the genes of named parameters.
template <class Genes>
concept numeric_space = floating_space<Genes> || integer_space<Genes>;

/// Stops compilation with one message unless `Space` has numeric genes.
template <search_space Space>
constexpr bool check_numeric_space() {
    static_assert(numeric_space<genotype_t<Space>>,
                  "cma_es and differential_evolution need a space of reals, of integers or of "
                  "named parameters");
    return numeric_space<genotype_t<Space>>;
}

}  // namespace antiphase::detail
