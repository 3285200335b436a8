#pragma once

// The crossover and the mutation of a composite, which apply one operator to each part.
#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/detail/tuples.hpp>
#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/operators/defaults.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/spaces/composite.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>

namespace antiphase {

namespace detail {

/// A tuple with one policy for each part, whose hooks it forwards.
template <std::copy_constructible... Policies>
class part_policies {
public:
    explicit part_policies(std::tuple<Policies...> policies) : policies_{std::move(policies)} {}

    template <composite_space Space>
    void reserve(const Space& space) {
        for_each_index<sizeof...(Policies)>([&](auto k) {
            detail::reserve(std::get<k>(policies_), std::get<k>(space.get_parts()));
        });
    }

    static constexpr bool thread_safe_in_copies = (detail::thread_safe_in_copies<Policies> && ...);

    void prepare(preparation& context) {
        std::apply([&](auto&... policy) { (antiphase::prepare(policy, context), ...); }, policies_);
    }

    void serialize(serializer auto& archive) {
        archive.setting("operators for parts", sizeof...(Policies));
        std::apply([&](auto&... policy) { (archive.part(policy), ...); }, policies_);
    }

protected:
    std::tuple<Policies...> policies_;
};

/// Crosses every part of a pair, or copies the pair.
template <std::copy_constructible... Policies>
class part_crossover : public part_policies<Policies...> {
public:
    explicit part_crossover(std::tuple<Policies...> policies)
        : part_policies<Policies...>{std::move(policies)} {}

    /// The crossed pairs are consecutive, cyclically from a random one, so that the parts' kernels
    /// get long blocks. Their number is binomial, and each pair is among them with probability
    /// `rate`.
    template <composite_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) {
        const std::size_t pair_count = block.pairs();
        std::size_t crossed_count = 0;
        for (std::size_t pair = 0; pair < pair_count; ++pair) {
            crossed_count += random.chance(rate) ? 1U : 0U;
        }
        const std::size_t first = crossed_count < pair_count ? random.below(pair_count) : 0;
        const std::size_t unwrapped_count = std::min(crossed_count, pair_count - first);
        cross_pairs(space, block.part(2 * first, 2 * unwrapped_count), random);
        cross_pairs(space, block.part(0, 2 * (crossed_count - unwrapped_count)), random);
        for (std::size_t pair = first + crossed_count; pair < first + pair_count; ++pair) {
            block.clone(pair < pair_count ? pair : pair - pair_count);
        }
    }

private:
    template <composite_space Space>
    void cross_pairs(const Space& space, const matings<typename Space::store>& block, rng& random) {
        if (block.pairs() == 0) {
            return;
        }
        for_each_index<sizeof...(Policies)>([&](auto k) {
            const matings<typename part_t<k, Space>::store> part_block{
                std::get<k>(block.parents.parts), block.parent_indices,
                get_part_range<k>(block.children)};
            std::get<k>(this->policies_)
                .cross(std::get<k>(space.get_parts()), part_block, 1.0, random);
        });
    }
};

/// Mutates every part, each at the rate of its own policy.
template <std::copy_constructible... Policies>
class part_mutation : public part_policies<Policies...> {
public:
    explicit part_mutation(std::tuple<Policies...> policies)
        : part_policies<Policies...>{std::move(policies)} {}

    template <composite_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        for_each_index<sizeof...(Policies)>([&](auto k) {
            std::get<k>(this->policies_)
                .mutate(std::get<k>(space.get_parts()), get_part_range<k>(block), random);
        });
    }
};

/// Returns the default crossover policy of a part.
struct default_crossover_factory {
    template <genotype_space Part>
    auto operator()(const Part& part) const {
        return as_crossover_policy<Part>(default_crossover(part));
    }
};

/// Returns the default mutation policy of a part.
struct default_mutation_factory {
    template <genotype_space Part>
    auto operator()(const Part& part) const {
        return as_mutation_policy<Part>(default_mutation(part));
    }
};

/// The default operator of a part. It depends on the space, so it is constructed by `reserve`.
template <genotype_space Part, std::invocable<const Part&> Factory>
class deferred_default {
    using policy_type = std::invoke_result_t<Factory, const Part&>;

public:
    void reserve(const Part& part) {
        if (!policy_) {
            detail::reserve(policy_.emplace(Factory{}(part)), part);
        }
    }

    void cross(const Part& part, const matings<typename Part::store>& block, double rate,
               rng& random) {
        reserve(part);
        policy_->cross(part, block, rate, random);
    }

    void mutate(const Part& part, genome_range<typename Part::store> block, rng& random) {
        reserve(part);
        policy_->mutate(part, block, random);
    }

    static constexpr bool thread_safe_in_copies = detail::thread_safe_in_copies<policy_type>;

    void prepare(preparation& context) {
        if (policy_) {
            antiphase::prepare(*policy_, context);
        }
    }

    void serialize(serializer auto& archive) {
        if (policy_) {
            archive.part(*policy_);
        } else {
            archive.setting("the operator of a part", "its default");
        }
    }

private:
    std::optional<policy_type> policy_;
};

/// An operator and the index of the part that it is for.
template <std::size_t Index, std::copy_constructible Operator>
struct indexed_operator {
    static constexpr std::size_t index = Index;
    Operator op;
};

template <class Entry, class Space>
concept crossover_for_part = Entry::index < Space::part_count &&
                             crossover_for<decltype(Entry::op), part_t<Entry::index, Space>>;

template <class Entry, class Space>
concept mutation_for_part = Entry::index < Space::part_count &&
                            mutation_for<decltype(Entry::op), part_t<Entry::index, Space>>;

}  // namespace detail

/// Crossovers or mutations for some parts of a composite; the others have their defaults. See
/// `for_part`.
template <std::copy_constructible... Entries>
class [[nodiscard]] part_operators {
public:
    explicit part_operators(Entries... entries) : entries_{std::move(entries)...} {}

    /// Returns a copy with an operator for one more part.
    /// @param op A crossover or mutation, in any form, for the space of part `Index`.
    template <std::size_t Index, std::copy_constructible Operator>
    auto for_part(Operator op) const {
        static_assert(find_entry(Index) == sizeof...(Entries),
                      "for_part has two operators for one part; combine them with in_turn");
        using entry = detail::indexed_operator<Index, Operator>;
        return std::apply(
            [&](const Entries&... entries) {
                return part_operators<Entries..., entry>{entries..., entry{std::move(op)}};
            },
            entries_);
    }

    template <composite_space Space>
        requires(detail::crossover_for_part<Entries, Space> && ...)
    auto crossover_policy_for() const {
        return detail::part_crossover{detail::map_indices<Space::part_count>([&](auto k) {
            using part = part_t<k, Space>;
            if constexpr (find_entry(k) < sizeof...(Entries)) {
                return detail::as_crossover_policy<part>(std::get<find_entry(k)>(entries_).op);
            } else {
                return detail::deferred_default<part, detail::default_crossover_factory>{};
            }
        })};
    }

    template <composite_space Space>
        requires(detail::mutation_for_part<Entries, Space> && ...)
    auto mutation_policy_for() const {
        return detail::part_mutation{detail::map_indices<Space::part_count>([&](auto k) {
            using part = part_t<k, Space>;
            if constexpr (find_entry(k) < sizeof...(Entries)) {
                return detail::as_mutation_policy<part>(std::get<find_entry(k)>(entries_).op);
            } else {
                return detail::deferred_default<part, detail::default_mutation_factory>{};
            }
        })};
    }

private:
    /// Returns the index of the entry for a part, or the number of entries if it has none.
    static constexpr std::size_t find_entry(std::size_t part_index) {
        std::size_t entry_index = 0;
        static_cast<void>(((Entries::index == part_index || (++entry_index, false)) || ...));
        return entry_index;
    }

    std::tuple<Entries...> entries_;
};

/// Returns the crossover or mutation of a composite that applies `op` to part `Index`, and the
/// default operators to the other parts. Chain calls to replace several.
/// @param op A crossover or mutation, in any form, for the space of that part.
template <std::size_t Index, std::copy_constructible Operator>
auto for_part(Operator op) {
    using entry = detail::indexed_operator<Index, Operator>;
    return part_operators<entry>{entry{std::move(op)}};
}

/// The default crossover of each part.
template <composite_space Space>
auto default_crossover(const Space& space) {
    return detail::part_crossover{detail::map_indices<Space::part_count>([&](auto k) {
        return detail::default_crossover_factory{}(std::get<k>(space.get_parts()));
    })};
}

/// The default mutation of each part.
template <composite_space Space>
auto default_mutation(const Space& space) {
    return detail::part_mutation{detail::map_indices<Space::part_count>([&](auto k) {
        return detail::default_mutation_factory{}(std::get<k>(space.get_parts()));
    })};
}

}  // namespace antiphase
