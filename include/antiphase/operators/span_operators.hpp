#pragma once

// Applies any crossover or mutation to genes in the caller's own memory.
#include <antiphase/core/reserve.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/user_function.hpp>
#include <antiphase/spaces/bit_view.hpp>
#include <antiphase/spaces/space.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

namespace antiphase {

namespace detail {

/// A space of a fixed length whose operators receive a `std::span` or a `bit_span`.
template <class Space>
concept span_space = requires(const genotype_t<Space>& genes, edit_t<Space> genome) {
    genes.size();
    requires std::same_as<edit_t<Space>, bit_span> ||
                 std::same_as<edit_t<Space>, std::span<typename edit_t<Space>::value_type>>;
};

/// Borrows four rows from this thread's pool, so that repeated calls allocate nothing. A store is
/// out of the pool while it is in use, so calls can nest.
template <genotype_space Genes>
class scratch_rows {
    using store_type = typename Genes::store;

public:
    explicit scratch_rows(const Genes& genes) : length_{genes.size()} {
        for (pooled_store& entry : get_pool().entries) {
            if (entry.rows && entry.length == length_) {
                rows_.swap(entry.rows);
                return;
            }
        }
        rows_.emplace(genes.make_store(4));
    }

    scratch_rows(const scratch_rows&) = delete;
    scratch_rows& operator=(const scratch_rows&) = delete;

    ~scratch_rows() {
        pool& stores = get_pool();
        pooled_store* entry = std::ranges::find_if(
            stores.entries, [](const pooled_store& candidate) { return !candidate.rows; });
        if (entry == std::end(stores.entries)) {
            entry = &stores.entries[stores.eviction_count++ % pool_size];
        }
        entry->length = length_;
        entry->rows.swap(rows_);
    }

    store_type& get_store() { return *rows_; }

private:
    static constexpr std::size_t pool_size = 8;

    struct pooled_store {
        std::size_t length = 0;
        std::optional<store_type> rows;
    };

    struct pool {
        pooled_store entries[pool_size];
        std::size_t eviction_count = 0;
    };

    static pool& get_pool() {
        thread_local pool stores;
        return stores;
    }

    std::size_t length_;
    std::optional<store_type> rows_;
};

/// Copies `genome` to `row`. Built-in operators require a genome that is in the space.
template <genotype_space Genes>
void load_span(const Genes& genes, edit_t<Genes> genome, typename Genes::store& rows,
               std::size_t row, const char* source) {
    check_length(genes, genome, source);
    rows.assign(row, genome);
    genes.conform(rows[row]);
}

void copy_span(const auto& source, const auto& target) {
    if constexpr (requires { source.words(); }) {
        std::ranges::copy(source.words(), target.words().begin());
    } else {
        std::ranges::copy(source, target.begin());
    }
}

}  // namespace detail

/// Mutates genes in the caller's memory, such as a member of a `custom` genome.
/// @param op A mutation for `space`, in any form. Its `prepare` hook is not called.
/// @param space Gives the length and the bounds. Genes outside the bounds are clamped first.
/// @param genome The genes, as an operator of `space` receives them.
/// @param random The random number generator.
/// @throws invalid_setting if `genome` has another length, has a NaN, or is an invalid permutation.
template <std::destructible Mutation, detail::span_space Space>
void apply_mutation(Mutation&& op, const Space& space, edit_t<Space> genome, rng& random) {
    using genes_type = genotype_t<Space>;
    using operator_type = std::decay_t<Mutation>;
    if constexpr (!mutation_for<operator_type, genes_type>) {
        static_assert(false, "apply_mutation needs a mutation for the kind of genome in its space");
    } else if constexpr (!mutation_policy<std::remove_reference_t<Mutation>, genes_type>) {
        apply_mutation(detail::as_mutation_policy<genes_type>(operator_type{op}), space, genome,
                       random);
    } else {
        const genes_type& genes = genes_of(space);
        detail::scratch_rows scratch{genes};
        const genome_range child{scratch.get_store(), 0, 1};
        detail::load_span(genes, genome, child.store(), 0, "apply_mutation received");
        if constexpr (requires { op.reserve(genes); }) {
            op.reserve(genes);
        }
        op.mutate(genes, child, random);
        detail::settle(genes, child, random);
        detail::copy_span(child[0], genome);
    }
}

/// Replaces two parents in the caller's memory by their children.
/// @param op A crossover for `space`, in any form. One for permutations has working memory, which
/// is reused only if `op` is a non-const variable.
/// @param space, random As for `apply_mutation`.
/// @param first, second The genes of the parents, as an operator of `space` receives them.
/// @throws invalid_setting as `apply_mutation` does.
template <std::destructible Crossover, detail::span_space Space>
void apply_crossover(Crossover&& op, const Space& space, edit_t<Space> first, edit_t<Space> second,
                     rng& random) {
    using genes_type = genotype_t<Space>;
    using operator_type = std::decay_t<Crossover>;
    if constexpr (!crossover_for<operator_type, genes_type>) {
        static_assert(false,
                      "apply_crossover needs a crossover for the kind of genome in its space");
    } else if constexpr (!crossover_policy<std::remove_reference_t<Crossover>, genes_type>) {
        apply_crossover(detail::as_crossover_policy<genes_type>(operator_type{op}), space, first,
                        second, random);
    } else {
        constexpr slot parent_indices[] = {0, 1};
        const genes_type& genes = genes_of(space);
        detail::scratch_rows scratch{genes};
        auto& rows = scratch.get_store();
        detail::load_span(genes, first, rows, 0, "apply_crossover received");
        detail::load_span(genes, second, rows, 1, "apply_crossover received");
        if constexpr (requires { op.reserve(genes); }) {
            op.reserve(genes);
        }
        const genome_range children{rows, 2, 2};
        op.cross(genes, {rows, parent_indices, children}, 1.0, random);
        detail::settle(genes, children, random);
        detail::copy_span(children[0], first);
        detail::copy_span(children[1], second);
    }
}

}  // namespace antiphase
