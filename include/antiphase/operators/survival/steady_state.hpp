#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/operators/survival/survival.hpp>
#include <antiphase/operators/survival/tournament_tree.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace antiphase {

/// Chooses the individuals that a steady-state step replaces. `choose(contest, child, random)`
/// returns a parent index, which must be distinct within a step. After all choices,
/// `refill(contest, child, index)` is called for each replacement.
template <class R>
concept replacement = std::copy_constructible<R> && requires(R& policy, const contest& candidates,
                                                             std::size_t index, rng& random) {
    policy.reserve(index);
    { policy.choose(candidates, /*child=*/index, random) } -> std::same_as<std::size_t>;
    policy.refill(candidates, /*child=*/index, index);
};

namespace detail {

/// Replaces the individual with the highest `Key`, and among equal keys the oldest, in O(log N).
template <std::semiregular Key>
class replace_max_key {
public:
    void reserve(std::size_t population_size) { tree_.reserve(population_size); }

    std::size_t choose(const contest& candidates, std::size_t child, rng& /*random*/) {
        if (candidates.population_modified && child == 0) {
            tree_.rebuild([&](std::size_t i) { return Key{}(candidates.parents, i); });
        }
        return tree_.pop_max();
    }

    void refill(const contest& candidates, std::size_t child, std::size_t index) {
        tree_.insert_key(index, Key{}(candidates.children, child));
    }

    void serialize(serializer auto& archive) {
        archive.setting("replacement", Key::name);
        archive(tree_);
    }

private:
    tournament_tree tree_;
};

struct grade_key {
    static constexpr const char* name = "worst";
    std::int64_t operator()(const scores& population, std::size_t i) const {
        return population.grades()[i];
    }
};

struct constant_key {
    static constexpr const char* name = "oldest";
    std::int64_t operator()(const scores& /*population*/, std::size_t /*i*/) const { return 0; }
};

struct length_key {
    static constexpr const char* name = "longest";
    std::int64_t operator()(const scores& population, std::size_t i) const {
        return static_cast<std::int64_t>(population.length(i));
    }
};

}  // namespace detail

/// Replaces the worst individual; among equals, the oldest.
using replace_worst = detail::replace_max_key<detail::grade_key>;
/// Replaces the oldest individual.
using replace_oldest = detail::replace_max_key<detail::constant_key>;
/// Replaces the individual with the longest genome; among equals, the oldest.
using replace_longest = detail::replace_max_key<detail::length_key>;

/// Replaces the worst of several uniformly drawn individuals.
class replace_by_tournament {
public:
    /// @param size the number of entrants, drawn with replacement; 1 gives random replacement
    /// @throws invalid_setting if `size` is not in [1, 1e9]
    explicit replace_by_tournament(count size = 2)
        : size_{size.checked("tournament size", 1, detail::max_population)} {}

    void reserve(std::size_t population_size) {
        indices_.ensure_capacity(population_size);
        for (std::size_t i = 0; i < population_size; ++i) {
            indices_[i] = static_cast<slot>(i);
        }
    }

    // A partial Fisher-Yates shuffle: indices_[0..child) were chosen earlier in this step.
    std::size_t choose(const contest& candidates, std::size_t child, rng& random) {
        ANTIPHASE_ASSERT(child < candidates.parents.size());
        const std::size_t remaining = candidates.parents.size() - child;
        std::size_t worst = child + random.below(remaining);
        for (std::size_t k = 1; k < size_; ++k) {
            const std::size_t other = child + random.below(remaining);
            worst = candidates.parents.better(indices_[worst], indices_[other]) ? other : worst;
        }
        std::swap(indices_[child], indices_[worst]);
        return indices_[child];
    }

    void refill(const contest& /*candidates*/, std::size_t /*child*/, std::size_t /*index*/) {}

    void serialize(serializer auto& archive) {
        archive.setting("replacement tournament size", size_);
        archive(indices_);
    }

private:
    std::size_t size_;
    detail::buffer<slot> indices_;
};

/// Steady-state survival (Whitley, 1989): each step creates a few children, which unconditionally
/// replace as many parents. A generation is as many children as the population size.
template <replacement Replacement = replace_worst>
class steady_state {
public:
    /// @param policy chooses the individuals to replace
    /// @param child_count the number of children per step
    /// @throws invalid_setting if `child_count` is less than 1; `children` throws if it exceeds the
    ///     population size
    explicit steady_state(Replacement policy = Replacement(), count child_count = 2)
        : replacement_{std::move(policy)},
          child_count_{child_count.checked("children per step", 1, detail::max_population)} {}

    std::size_t children(std::size_t population_size) const {
        return count{child_count_}.checked("children per step", 1, population_size);
    }
    static std::size_t generation_size(std::size_t population_size) { return population_size; }
    std::size_t most_moves() const { return child_count_; }

    void reserve(std::size_t population_size) {
        replacement_.reserve(population_size);
        indices_.ensure_capacity(child_count_);
    }

    void prepare(preparation& context) { antiphase::prepare(replacement_, context); }

    void survive(const contest& candidates, succession& survivors, rng& random) {
        survivors.keep_parents();
        for (std::size_t child = 0; child < child_count_; ++child) {
            indices_[child] = replacement_.choose(candidates, child, random);
            if (indices_[child] >= candidates.parents.size()) [[unlikely]] {
                detail::throw_error(
                    "a replacement returned {}, but must return an index from 0 to {}",
                    indices_[child], candidates.parents.size() - 1);
            }
        }
        for (std::size_t child = 0; child < child_count_; ++child) {
            survivors.replace(indices_[child], child);
            replacement_.refill(candidates, child, indices_[child]);
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("children a steady-state step", child_count_);
        archive.part(replacement_);
    }

private:
    Replacement replacement_;
    std::size_t child_count_;
    detail::buffer<std::size_t> indices_;
};

}  // namespace antiphase
