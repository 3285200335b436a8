#pragma once

#include <antiphase/algorithms/numeric/numeric_domain.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/composite_leaves.hpp>
#include <antiphase/spaces/mixed_genes.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

namespace antiphase::detail {

template <numeric_space Leaf>
bool is_log_integer_gene([[maybe_unused]] const Leaf& leaf, [[maybe_unused]] std::size_t i) {
    if constexpr (std::derived_from<Leaf, mixed_genes>) {
        return leaf.is_log_integer(i);
    } else {
        return false;
    }
}

/// Returns whether gene `i` of a numeric space takes a continuum of values.
template <numeric_space Leaf>
bool is_continuous_gene(const Leaf& leaf, std::size_t i) {
    return kind_of(leaf, i) == gene_kind::real && !is_log_integer_gene(leaf, i) &&
           leaf.lows()[i] < leaf.highs()[i];
}

/// Genes of the numeric leaves of a composite, as the variables of one numeric space.
template <composite_space Genes>
class numeric_projection {
    using store = typename Genes::store;

public:
    /// Takes the continuous genes, or with `includes_discrete` all genes of numeric leaves.
    ANTIPHASE_COLD explicit numeric_projection(const Genes& genes, bool includes_discrete = false) {
        for_each_index<leaf_count<Genes>>([&](auto k) {
            if constexpr (numeric_space<leaf_t<k, Genes>>) {
                const auto& leaf = std::get<k>(get_leaves(genes));
                for (std::size_t i = 0; i < leaf.size(); ++i) {
                    if (includes_discrete || is_continuous_gene(leaf, i)) {
                        variables_.push_back({k,
                                              i,
                                              {leaf.lows()[i], leaf.highs()[i]},
                                              kind_of(leaf, i),
                                              is_log_integer_gene(leaf, i),
                                              std::derived_from<leaf_t<k, Genes>, box<float>>});
                    }
                }
            }
        });
    }

    std::size_t size() const { return variables_.size(); }

    interval get_bounds(std::size_t index) const { return variables_[index].bounds; }

    /// Requires at least one variable.
    ANTIPHASE_COLD mixed_genes make_space() const {
        std::vector<interval> bounds;
        std::vector<gene_rule> rules;
        buffer<gene_kind> kinds{size()};
        bounds.reserve(size());
        rules.reserve(size());
        for (const variable& next : variables_) {
            kinds[bounds.size()] = next.kind;
            bounds.push_back(next.bounds);
            rules.push_back({.is_log_integer = next.is_log_integer, .is_float = next.is_float});
        }
        return {bounds, kinds, std::move(rules)};
    }

    double get_value(const store& genomes, std::size_t row, std::size_t index) const {
        double value = 0;
        visit_gene(genomes, row, index, [&](const auto& gene) { value = gene; });
        return value;
    }

    /// @param value within the bounds of the variable, and an integer for an integer gene
    void set_value(store& genomes, std::size_t row, std::size_t index, double value) const {
        visit_gene(genomes, row, index,
                   [&]<number Gene>(Gene& gene) { gene = static_cast<Gene>(value); });
    }

    void read_point(const store& genomes, std::size_t row, std::span<double> point) const {
        for (std::size_t index = 0; index < size(); ++index) {
            point[index] = get_value(genomes, row, index);
        }
    }

    void write_point(store& genomes, std::size_t row, std::span<const double> point) const {
        for (std::size_t index = 0; index < size(); ++index) {
            set_value(genomes, row, index, point[index]);
        }
    }

private:
    struct variable {
        std::size_t leaf_index;
        std::size_t gene_index;
        interval bounds;
        gene_kind kind;
        bool is_log_integer;
        bool is_float;
    };

    void visit_gene(auto& genomes, std::size_t row, std::size_t index, const auto& visit) const {
        for_each_index<leaf_count<Genes>>([&](auto k) {
            if constexpr (numeric_space<leaf_t<k, Genes>>) {
                if (variables_[index].leaf_index == k) {
                    visit(std::get<k>(
                        get_leaf_stores<Genes>(genomes))[row][variables_[index].gene_index]);
                }
            }
        });
    }

    std::vector<variable> variables_;
};

}  // namespace antiphase::detail
