#pragma once

#include <antiphase/core/scores.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/errors.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase {

/// The input of a survival policy: the parents and their evaluated children.
struct contest {
    scores parents;
    scores children;
    /// Child i descends from `parent_indices[i]` and, if it was crossed, `parent_indices[i ^ 1]`.
    std::span<const slot> parent_indices;
    /// False if the parents are exactly the survivors of this policy's previous call.
    bool population_modified = true;

    /// Whether child `i` is better than its parent.
    bool improves(std::size_t i) const {
        ANTIPHASE_ASSERT(i < children.size() && i < parent_indices.size());
        return children.grades()[i] < parents.grades()[parent_indices[i]];
    }

    /// The grade of individual `i`, where the parents are indexed first and the children follow.
    grade grade_of(std::size_t i) const {
        ANTIPHASE_ASSERT(i < parents.size() + children.size());
        return i < parents.size() ? parents.grades()[i] : children.grades()[i - parents.size()];
    }
};

/// The output of a survival policy: a list of moves that can be applied to any column of a
/// population. It starts from either the parents or the children, so that both steady-state and
/// generational survival copy only the individuals that change.
class succession {
public:
    /// A copy from one generation into the other.
    using move = detail::individual_move;

    /// Allocates the list. Recording more moves than this throws `invalid_setting`.
    /// @param max_moves the maximum number of moves per step
    void reserve(std::size_t max_moves) { moves_.ensure_capacity(max_moves); }

    /// Starts a step in which the parents survive, except those passed to `replace`.
    void keep_parents() { clear_moves(false); }
    /// Replaces a parent by a child, after `keep_parents`.
    /// @param parent an index into `contest::parents`
    /// @param child an index into `contest::children`
    /// @throws invalid_setting if the reserved number of moves is exceeded
    void replace(std::size_t parent, std::size_t child) {
        ANTIPHASE_ASSERT(!keeps_children_);
        add_move(child, parent);
    }

    /// Keeps the first `parent_count` individuals of a complete ranking.
    /// @param ranking a permutation of the indices of `contest::grade_of`, best first
    /// @param parent_count the population size
    /// @throws invalid_setting if the reserved number of moves is exceeded
    void keep_first(std::span<const slot> ranking, std::size_t parent_count) {
        ANTIPHASE_ASSERT(parent_count <= ranking.size());
        keep_parents();
        const slot* discarded = ranking.data() + parent_count;
        for (const slot survivor : ranking.first(parent_count)) {
            if (survivor >= parent_count) {
                for (;; ++discarded) {
                    ANTIPHASE_ASSERT(discarded != ranking.data() + ranking.size());
                    if (*discarded < parent_count) {
                        break;
                    }
                }
                replace(*discarded++, survivor - parent_count);
            }
        }
    }

    /// Starts a step in which all the children survive. `spare` must then fill the remainder of the
    /// population with parents, which precede the children.
    void keep_children() { clear_moves(true); }
    /// Keeps a parent, after `keep_children`.
    /// @param parent an index into `contest::parents`
    /// @throws invalid_setting if the reserved number of moves is exceeded
    void spare(std::size_t parent) {
        ANTIPHASE_ASSERT(keeps_children_);
        add_move(parent, move_count_);
    }

    /// Validates the moves that a survival policy recorded.
    /// @param candidates the input of the policy
    /// @throws invalid_setting if an index is out of range, or the population size would change
    void check_moves(const contest& candidates) const {
        const std::size_t parent_count = candidates.parents.size();
        const std::size_t child_count = candidates.children.size();
        if (keeps_children_ && move_count_ + child_count != parent_count) [[unlikely]] {
            detail::throw_error(
                "a survival kept {} children and {} parents, but the population size is {}",
                child_count, move_count_, parent_count);
        }
        for (const move& entry : std::span{moves_.data(), move_count_}) {
            check_index("parent", keeps_children_ ? entry.from : entry.to, parent_count);
            if (!keeps_children_) {
                check_index("child", entry.from, child_count);
            }
        }
    }

    /// Reports which individuals of the next population are children.
    /// @param flags one output element per individual
    void mark_children(std::span<bool> flags) const {
        std::fill(flags.begin(), flags.end(), keeps_children_);
        for (const move& entry : std::span{moves_.data(), move_count_}) {
            ANTIPHASE_ASSERT(entry.to < flags.size());
            flags[entry.to] = !keeps_children_;
        }
    }

    /// Describes the moves to a selection, after `apply`.
    /// @param grades those of the next population
    /// @param revision the revision of the next population
    detail::population_changes get_changes(const grade* grades, std::uint64_t revision) const {
        return {keeps_children_ ? nullptr : grades, revision, {moves_.data(), move_count_}};
    }

    /// Applies the moves to one column, which has `copy(to, source, from)`.
    /// @param parents holds the next population afterwards
    /// @param children may be swapped with `parents`
    /// @param first_child the row of child 0 in `children`
    template <std::movable Column>
    void apply(Column& parents, Column& children, std::size_t first_child) const {
        Column& target = keeps_children_ ? children : parents;
        const Column& source = keeps_children_ ? parents : children;
        for (const move& entry : std::span{moves_.data(), move_count_}) {
            target.copy(entry.to, source, (keeps_children_ ? 0 : first_child) + entry.from);
        }
        if (keeps_children_) {
            std::swap(parents, children);
        }
    }

private:
    static void check_index(const char* role, slot index, std::size_t size) {
        if (index >= size) [[unlikely]] {
            detail::throw_error("a survival used {} index {}, but it must be from 0 to {}", role,
                                index, size - 1);
        }
    }

    void clear_moves(bool keeps_children) {
        keeps_children_ = keeps_children;
        move_count_ = 0;
    }

    void add_move(std::size_t from, std::size_t to) {
        ANTIPHASE_ASSERT(from <= UINT32_MAX && to <= UINT32_MAX);
        if (move_count_ == moves_.size()) {
            detail::throw_error("a survival made more than {} moves, one for each parent or child",
                                move_count_);
        }
        moves_[move_count_++] = {static_cast<slot>(from), static_cast<slot>(to)};
    }

    bool keeps_children_ = false;
    detail::buffer<move> moves_;
    std::size_t move_count_ = 0;
};

/// `children(population_size)` returns the number of children per step, and `survive(contest,
/// succession, random)` records the survivors. Optional members:
/// - `reserve(population_size)` is called before the first step.
/// - `most_moves()` bounds the number of moves per step, which saves memory.
/// - `generation_size(population_size)` returns the number of children that count as one
/// generation; the default is one step.
template <class S>
concept survival_policy =
    std::copy_constructible<S> &&
    requires(S& policy, const contest& candidates, succession& survivors, rng& random) {
        { policy.children(std::size_t{}) } -> std::same_as<std::size_t>;
        policy.survive(candidates, survivors, random);
    };

}  // namespace antiphase
