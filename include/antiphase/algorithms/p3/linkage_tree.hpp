#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/bit_view.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// The linkage tree of Thierens, "The linkage tree genetic algorithm" (2010): nested clusters of
/// dependent loci. Each cluster is a contiguous range of `loci`, and they are sorted by size.
struct linkage_tree {
    struct group {
        std::uint32_t first;
        std::uint32_t size;
    };

    buffer<std::uint32_t> loci;
    buffer<group> groups;
    std::size_t size = 0;

    /// Returns the loci of cluster `i`, which must be less than `size`.
    std::span<const std::uint32_t> operator[](std::size_t i) const {
        ANTIPHASE_ASSERT(i < size);
        return {loci.data() + groups[i].first, groups[i].size};
    }

    void serialize(serializer auto& archive) { archive(loci, groups, size); }
};

/// Builds a linkage tree from a population by average-linkage (UPGMA) clustering of the loci, as in
/// Goldman and Punch, "Parameter-less population pyramid" (2014). It uses fixed-point arithmetic,
/// so every platform builds the same tree.
class linkage_learner {
public:
    /// Clustering takes O(n^2) time and memory for n loci, so longer genomes get a fixed tree.
    static constexpr std::size_t max_clustered_loci = 2048;

    /// Rebuilds `tree` from `rows`, the packed words of `genome_count` genomes of `length` bits.
    ANTIPHASE_COLD void learn(linkage_tree& tree, const std::uint64_t* rows,
                              std::size_t genome_count, std::size_t length, rng& random) {
        locus_count_ = length;
        tree.loci.ensure_capacity(locus_count_);
        tree.groups.ensure_capacity(2 * locus_count_);
        nodes_.ensure_capacity(2 * locus_count_);
        leaf_loci_.ensure_capacity(2 * locus_count_);
        for (std::uint32_t i = 0; i < locus_count_; ++i) {
            nodes_[i] = {0, 0, 1, 0, false};
            leaf_loci_[i] = i;
        }
        if (locus_count_ <= max_clustered_loci) {
            random.shuffle(std::span{leaf_loci_.data(), locus_count_});  // breaks ties randomly
            compute_distances(rows, genome_count);
            merge_clusters();
        } else {
            build_balanced_tree();
        }
        write_tree(tree, random);
    }

private:
    struct node {
        std::uint32_t left;
        std::uint32_t right;
        std::uint32_t size;
        std::uint32_t first;
        bool is_redundant;  // the distance to its sibling is 0, so only their parent is a cluster
    };

    /// The fixed-point representation of distance 1, that of independent loci.
    static constexpr std::uint32_t max_distance = 1U << 20;

    /// Computes D(X, Y) = 1 - I(X; Y) / H(X, Y) for each pair of loci.
    ANTIPHASE_NOINLINE void compute_distances(const std::uint64_t* rows, std::size_t genome_count) {
        const std::size_t word_count = get_word_count(genome_count);
        buffer<std::uint64_t> columns{(locus_count_ + 1) * word_count};
        buffer<std::size_t> one_counts{locus_count_};
        for (std::size_t i = 0; i < locus_count_; ++i) {
            for (std::size_t m = 0; m < genome_count; ++m) {
                const bool bit =
                    bit_view{rows + m * get_word_count(locus_count_), locus_count_}[leaf_loci_[i]];
                columns[i * word_count + m / 64] |= std::uint64_t{bit} << (m % 64);
                one_counts[i] += bit ? 1U : 0U;
            }
        }
        buffer<std::int64_t> k_log_k{genome_count + 1};
        for (std::size_t k = 2; k <= genome_count; ++k) {
            k_log_k[k] = static_cast<std::int64_t>(k) *
                         static_cast<std::int64_t>(portable::log(static_cast<double>(k)) * 0x1p14);
        }
        const auto compute_entropy = [&](auto... counts) {
            return k_log_k[genome_count] - (k_log_k[counts] + ...);
        };

        distances_.ensure_capacity(locus_count_ * locus_count_);
        std::uint64_t* const intersection = columns.data() + locus_count_ * word_count;
        for (std::size_t i = 0; i < locus_count_; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                for (std::size_t w = 0; w < word_count; ++w) {
                    intersection[w] = columns[i * word_count + w] & columns[j * word_count + w];
                }
                const std::size_t intersection_count = count_ones(intersection, word_count);
                const std::int64_t joint_entropy = compute_entropy(
                    intersection_count, one_counts[i] - intersection_count,
                    one_counts[j] - intersection_count,
                    genome_count + intersection_count - one_counts[i] - one_counts[j]);
                const std::int64_t information_distance =
                    2 * joint_entropy -
                    compute_entropy(one_counts[i], genome_count - one_counts[i]) -
                    compute_entropy(one_counts[j], genome_count - one_counts[j]);
                distances_[i * locus_count_ + j] = distances_[j * locus_count_ + i] =
                    joint_entropy <= 0 || information_distance <= 0
                        ? 0
                        : static_cast<std::uint32_t>(information_distance * max_distance /
                                                     joint_entropy);
            }
        }
    }

    /// The nearest-neighbour chain algorithm: extends a chain of nearest neighbours until two
    /// clusters are mutually nearest, and merges them.
    ANTIPHASE_NOINLINE void merge_clusters() {
        buffer<std::uint32_t> scratch{3 * locus_count_};
        std::uint32_t* const node_indices = scratch.data();  // for each row of `distances_`
        std::uint32_t* const active_rows = node_indices + locus_count_;
        std::uint32_t* const chain = active_rows + locus_count_;
        for (std::uint32_t i = 0; i < locus_count_; ++i) {
            node_indices[i] = active_rows[i] = i;
        }
        for (std::size_t active_count = locus_count_, chain_length = 1; active_count > 1;) {
            const std::uint32_t a = chain[chain_length - 1];
            std::uint32_t* const distances_from_a = distances_.data() + a * locus_count_;
            distances_from_a[a] = UINT32_MAX;
            std::uint32_t b = chain_length > 1 ? chain[chain_length - 2] : a;
            std::uint32_t min_distance = distances_from_a[b];
            for (const std::uint32_t other : std::span{active_rows, active_count}) {
                b = distances_from_a[other] < min_distance ? other : b;
                min_distance = std::min(min_distance, distances_from_a[other]);
            }
            if (chain_length == 1 || b != chain[chain_length - 2]) {
                chain[chain_length++] = b;
                continue;
            }
            const std::uint32_t size_a = nodes_[node_indices[a]].size;
            const std::uint32_t size_b = nodes_[node_indices[b]].size;
            const auto parent_index = static_cast<std::uint32_t>(2 * locus_count_ - active_count);
            merge_nodes(parent_index, node_indices[a], node_indices[b], min_distance == 0);
            node_indices[a] = parent_index;
            *std::find(active_rows, active_rows + active_count, b) = active_rows[active_count - 1];
            for (const std::uint32_t other : std::span{active_rows, --active_count}) {
                distances_from_a[other] = distances_[other * locus_count_ + a] =
                    (size_a * distances_from_a[other] +
                     size_b * distances_[b * locus_count_ + other]) /
                    (size_a + size_b);
            }
            chain_length -= 2;
            if (chain_length == 0) {
                chain[chain_length++] = a;
            }
        }
    }

    /// Builds a balanced tree of adjacent loci, without reference to the population.
    void build_balanced_tree() {
        auto next_index = static_cast<std::uint32_t>(locus_count_);
        for (std::uint32_t first = 0, unpaired_index = 0, has_unpaired = 0;
             next_index < 2 * locus_count_ - 1;) {
            const std::uint32_t end = next_index;
            for (; first + 1 < end; first += 2) {
                merge_nodes(next_index++, first, first + 1, false);
            }
            if (first < end && has_unpaired != 0) {
                merge_nodes(next_index++, first, unpaired_index, false);
            }
            has_unpaired ^= end - first;
            unpaired_index = first < end ? first : unpaired_index;
            first = end;
        }
    }

    void merge_nodes(std::uint32_t parent, std::uint32_t left, std::uint32_t right,
                     bool is_zero_distance) {
        nodes_[parent] = {left, right, nodes_[left].size + nodes_[right].size, 0, false};
        nodes_[left].is_redundant = nodes_[right].is_redundant = is_zero_distance;
    }

    /// Writes `nodes_` to `tree`, ordering the loci so that each cluster is contiguous.
    ANTIPHASE_COLD void write_tree(linkage_tree& tree, rng& random) {
        const std::size_t root = 2 * locus_count_ - 2;
        for (std::size_t i = root; i >= locus_count_; --i) {
            nodes_[nodes_[i].left].first = nodes_[i].first;
            nodes_[nodes_[i].right].first = nodes_[i].first + nodes_[nodes_[i].left].size;
        }
        for (std::size_t i = 0; i < locus_count_; ++i) {
            tree.loci[nodes_[i].first] = leaf_loci_[i];
        }
        // Counting sort by size. The shuffle randomises the order of clusters of equal size.
        const std::span<node> non_root_nodes{nodes_.data(), root};
        random.shuffle(non_root_nodes);
        buffer<std::size_t> offsets{locus_count_ + 1};
        for (const node& tree_node : non_root_nodes) {
            offsets[tree_node.size] += tree_node.is_redundant ? 0 : 1;
        }
        tree.size = 0;
        for (std::size_t& offset : offsets) {
            tree.size += std::exchange(offset, tree.size);
        }
        for (const node& tree_node : non_root_nodes) {
            if (!tree_node.is_redundant) {
                tree.groups[offsets[tree_node.size]++] = {tree_node.first, tree_node.size};
            }
        }
    }

    std::size_t locus_count_ = 0;
    buffer<std::uint32_t> leaf_loci_;  // the locus of each leaf
    buffer<node> nodes_;               // leaves first; each parent follows its children
    buffer<std::uint32_t> distances_;
};

}  // namespace antiphase::detail
