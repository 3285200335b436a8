#pragma once

// The kinds of move on the discrete genes of one leaf of a composite. `get_gene_count()` is the
// number of those genes, and `apply_move(leaf, genome, kind, random)` makes one move.
#include <antiphase/algorithms/composite/numeric_projection.hpp>
#include <antiphase/operators/mutation/neighbours.hpp>
#include <antiphase/operators/mutation/part_neighbour.hpp>
#include <antiphase/operators/mutation/reordering.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// A space with no moves of its own here has one kind, its default neighbourhood.
template <genotype_space Leaf>
class leaf_moves {
public:
    static constexpr std::size_t kind_count = 1;

    explicit leaf_moves(const Leaf& leaf)
        : neighbour_{as_mutation_policy<Leaf>(default_neighbour(leaf))},
          gene_count_{estimate_gene_count(leaf)} {
        detail::reserve(neighbour_, leaf);
    }

    std::size_t get_gene_count() const { return gene_count_; }

    void apply_move(const Leaf& leaf, genome_range<typename Leaf::store> genome,
                    std::size_t /*kind*/, rng& random) {
        neighbour_.mutate(leaf, genome, random);
    }

    void serialize(serializer auto& archive) { archive.part(neighbour_); }

private:
    decltype(as_mutation_policy<Leaf>(default_neighbour(std::declval<const Leaf&>()))) neighbour_;
    std::size_t gene_count_;
};

/// Insertion keeps relative order, a swap keeps positions, and inversion keeps adjacency.
template <genotype_space Leaf>
    requires mutation_policy<insertion, Leaf> && mutation_policy<swap_mutation, Leaf> &&
             mutation_policy<inversion, Leaf>
class leaf_moves<Leaf> {
public:
    static constexpr std::size_t kind_count = 3;

    explicit leaf_moves(const Leaf& leaf) : gene_count_{leaf.size() > 1 ? leaf.size() : 0} {}

    std::size_t get_gene_count() const { return gene_count_; }

    void apply_move(const Leaf& leaf, genome_range<typename Leaf::store> genome, std::size_t kind,
                    rng& random) {
        if (kind == 0) {
            insertion_.mutate(leaf, genome, random);
        } else if (kind == 1) {
            swap_.mutate(leaf, genome, random);
        } else {
            inversion_.mutate(leaf, genome, random);
        }
    }

    static void serialize(serializer auto& /*archive*/) {}

private:
    insertion insertion_{1};
    swap_mutation swap_{1};
    inversion inversion_{1};
    std::size_t gene_count_;
};

/// A change of one gene, or an exchange of the values of two, which keeps how often each value is
/// used: the load of a machine, or the number of items that are selected.
template <genotype_space Leaf>
    requires std::derived_from<Leaf, bits> || numeric_space<Leaf>
class leaf_moves<Leaf> {
public:
    static constexpr std::size_t kind_count = 2;

    explicit leaf_moves(const Leaf& leaf) {
        for (std::size_t i = 0; i < leaf.size(); ++i) {
            if constexpr (numeric_space<Leaf>) {
                if (leaf.lows()[i] == leaf.highs()[i] || is_continuous_gene(leaf, i)) {
                    continue;
                }
            }
            indices_.push_back(i);
        }
    }

    std::size_t get_gene_count() const { return indices_.size(); }

    void apply_move(const Leaf& leaf, genome_range<typename Leaf::store> genome, std::size_t kind,
                    rng& random) const {
        constexpr int max_exchange_attempts = 8;
        const std::size_t i = indices_[random.below(indices_.size())];
        for (int attempt = 0; kind == 1 && attempt < max_exchange_attempts; ++attempt) {
            if (try_exchange(leaf, genome[0], i, indices_[random.below(indices_.size())])) {
                return;
            }
        }
        if constexpr (std::derived_from<Leaf, mixed_genes>) {
            if (leaf.is_log_integer(i)) {
                return step_log_integer(leaf, genome[0][i], i, random);
            }
        }
        one_gene::apply_move(leaf, genome[0], one_gene::move{i}, random);
    }

    static void serialize(serializer auto& /*archive*/) {}

private:
    /// Takes a step of log-uniform magnitude, from 1 to a few times the value.
    static void step_log_integer(const mixed_genes& leaf, double& gene, std::size_t i,
                                 rng& random) {
        const auto decode = [](double logarithm) {
            return static_cast<std::int64_t>(decode_log_integer(logarithm));
        };
        const std::int64_t value = decode(gene);
        const std::int64_t max_step =
            std::int64_t{1} << random.below(std::bit_width(static_cast<std::uint64_t>(value)) + 2);
        const std::int64_t next =
            draw_other_value(value, std::max(decode(leaf.lows()[i]), value - max_step),
                             std::min(decode(leaf.highs()[i]), value + max_step), random);
        gene =
            std::clamp(portable::log(static_cast<double>(next)), leaf.lows()[i], leaf.highs()[i]);
    }

    static bool try_exchange([[maybe_unused]] const Leaf& leaf, edit_t<Leaf> genome, std::size_t i,
                             std::size_t j) {
        if (genome[i] == genome[j]) {
            return false;
        }
        if constexpr (numeric_space<Leaf>) {
            if (leaf.lows()[i] != leaf.lows()[j] || leaf.highs()[i] != leaf.highs()[j]) {
                return false;
            }
            std::swap(genome[i], genome[j]);
        } else {
            genome.flip(i);
            genome.flip(j);
        }
        return true;
    }

    std::vector<std::size_t> indices_;  // of the discrete genes that have several values
};

}  // namespace antiphase::detail
