#pragma once

#include <antiphase/algorithms/numeric/numeric_domain.hpp>
#include <antiphase/core/ranking.hpp>
#include <antiphase/engine/optimizer.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// A numeric method proposes one point at a time and observes results in any order, so that several
// methods can share a run. `numeric_optimizer` makes an optimizer of one.
namespace antiphase::detail {

/// A point of a `numeric_domain` with its result.
struct evaluated_point {
    real_vector x;
    grade rank = failed_grade;
    /// The objective, negated if it is maximised. Unlike `rank`, an infeasible point has it too.
    strict_double cost;
    real_vector constraints;  // above 0 if violated
    /// False for a failure, a value too large for arithmetic, or a violation of unknown origin.
    bool has_cost = false;
    std::vector<double> outcome;  // its `outcome_row`
    std::uint64_t id = 0;         // differs between results; 0 if there is none

    /// Returns whether the point has its cost and the value of every constraint.
    bool is_complete(std::size_t constraint_count) const {
        return has_cost && constraints.size() == constraint_count;
    }

    void serialize(serializer auto& archive) {
        archive(x, rank, cost, constraints, has_cost, outcome, id);
    }
};

/// Travels with a candidate through the engine, and tells a method what a result is for.
struct trial_label {
    std::uint64_t attempt = 0;  // of the run of a method that proposed it; 0 for none
    std::uint64_t request = 0;  // the generation or the set of requests
    std::uint64_t index = 0;    // within that
    double parameters[2] = {};  // the method's own
};

struct numeric_trial : evaluated_point {
    trial_label label;
    real_vector sample;      // `x` before `confine`, if the method needs that
    slot parent = no_index;  // the member of the population that it may share genes with

    void serialize(serializer auto& archive) {
        evaluated_point::serialize(archive);
        archive(label, sample);
    }
};

struct numeric_context {
    const numeric_domain& domain;
    const step_context& step;
    rng random;
    std::size_t constraint_count;  // the most that an evaluation has declared
    /// The candidate is the first of a batch. A method that can use more candidates than it has
    /// asked for must then propose one, and one that waits for results may assume them lost.
    bool starts_batch = false;
};

/// An algorithm that never ends. `propose` writes `x` and the label, and returns false if it needs
/// results first, which it may not if `context.starts_batch`. A *search* is one run of an algorithm
/// up to its convergence, with `propose`, `observe` and `has_converged`; methods restart searches.
template <class M>
concept numeric_method = requires(M& method, numeric_context& context, numeric_trial& trial,
                                  const evaluated_point& point) {
    { method.propose(context, trial) } -> std::same_as<bool>;
    method.observe(context, std::as_const(trial));
    { method.finish_step(context, std::size_t{}) } -> std::same_as<update_result>;
    // The flag tells whether the point may join the population, or is only information.
    method.add_external(context, point, true);
    { method.get_members() } -> std::same_as<std::span<evaluated_point>>;
    { method.get_method_name() } -> std::same_as<std::string_view>;
};

/// Returns whether two grades differ by at most 2^12 units in the last place.
constexpr bool are_nearly_equal(grade a, grade b) {
    return static_cast<std::uint64_t>(std::max(a, b)) -
               static_cast<std::uint64_t>(std::min(a, b)) <=
           std::uint64_t{1} << 12;
}

/// Returns whether `a` is better than `b` by more than rounding.
constexpr bool is_clearly_better(grade a, grade b) { return a < b && !are_nearly_equal(a, b); }

inline grade to_grade(double cost) { return grade_of(cost, goal::minimize); }

/// Returns the indices of the `count` lowest of `grades`, lowest first.
inline std::vector<slot> rank_grades(std::span<const grade> grades, std::size_t count = SIZE_MAX) {
    std::vector<slot> order(std::min(count, grades.size()));
    rank_best({grades, goal::minimize}, order);
    return order;
}

/// Rejects loaded points that do not have `dimension` variables.
template <std::ranges::range Points>
void require_dimension(serializer auto& archive, const Points& points, std::size_t dimension) {
    for (const evaluated_point& point : points) {
        archive.require(point.x.size() == dimension, "a point has another number of variables");
    }
}

/// Stores or restores vectors whose size follows from the settings.
void transfer_fixed(serializer auto& archive, std::same_as<real_vector> auto&... vectors) {
    for (real_vector* const vector : {&vectors...}) {
        const std::size_t size = vector->size();
        archive(*vector);
        archive.require(vector->size() == size, "a vector has another size");
    }
}

}  // namespace antiphase::detail
