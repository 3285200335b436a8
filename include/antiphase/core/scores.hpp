#pragma once

#include <antiphase/core/genome_probe.hpp>
#include <antiphase/core/grade.hpp>
#include <antiphase/core/population_changes.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/errors.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase {

namespace detail {

/// The data behind `scores` other than the grades.
struct score_context {
    std::uint64_t generation = 0;
    genome_probe genomes{};
    const double* costs = nullptr;  // one row per individual: objectives, then violation
    std::size_t objectives = 0;
    const population_changes* changes = nullptr;
};

inline constexpr score_context empty_score_context{};

}  // namespace detail

/// The view of a population that selection and survival receive: grades, without genomes. Every
/// index parameter must be less than `size()`.
class scores {
public:
    /// @param grades one per individual; it must outlive this view
    /// @param direction the goal that the grades were computed for
    /// @param context the generation, objectives and genome queries
    scores(std::span<const grade> grades, goal direction,
           const detail::score_context* context = &detail::empty_score_context)
        : grades_{grades}, direction_{direction}, context_{context} {}

    /// Returns a view of the same individuals with other grades, for a selection that wraps
    /// another.
    /// @param grades one per individual
    /// @param direction the goal that `grades` were computed for
    scores regraded(std::span<const grade> grades, goal direction) const {
        return {grades, direction, context_};
    }

    /// The number of individuals.
    std::size_t size() const { return grades_.size(); }
    /// Whether fitness is minimised or maximised.
    goal direction() const { return direction_; }
    /// The grade of each individual; lower is better.
    std::span<const grade> grades() const { return grades_; }
    /// The fitness of individual `i`; NaN if it is infeasible or its evaluation failed.
    double fitness(std::size_t i) const { return fitness_of(get_grade(i), direction_); }
    /// The constraint violation of individual `i`; 0 if it is feasible.
    double violation(std::size_t i) const { return violation_of(get_grade(i)); }
    /// The generation of the individuals; the initial population is generation 0.
    std::uint64_t generation() const { return context_->generation; }

    /// How the grades differ from their previous revision; null if that is not known, as in a view
    /// that `regraded` returns.
    const detail::population_changes* get_changes() const {
        const detail::population_changes* const changes = context_->changes;
        return changes != nullptr && changes->grades == grades_.data() ? changes : nullptr;
    }

    /// The objective values of individual `i` in a multi-objective run, negated where maximised.
    std::span<const double> objectives(std::size_t i) const {
        ANTIPHASE_ASSERT(i < size());
        return {context_->costs + i * (context_->objectives + 1), context_->objectives};
    }

    /// The number of genes of individual `i`, or `size()` of a user-defined genome.
    /// @throws invalid_setting if the genome type has no `size()`
    std::size_t length(std::size_t i) const {
        ANTIPHASE_ASSERT(i < size());
        const detail::genome_probe& genomes = context_->genomes;
        if (genomes.length == nullptr) {
            detail::throw_error(
                "this policy uses genome lengths, so the genome type must have size()");
        }
        return genomes.length(genomes, i);
    }

    /// Returns the distance between two genomes, which is in [0, 1] for built-in spaces.
    /// @param i an index into this population
    /// @param others the population of the second genome
    /// @param j an index into `others`
    /// @throws invalid_setting if the genome type defines no distance
    double distance(std::size_t i, const scores& others, std::size_t j) const {
        ANTIPHASE_ASSERT(i < size() && j < others.size());
        const detail::genome_probe& genomes = context_->genomes;
        if (genomes.distance == nullptr) {
            detail::throw_error(
                "this policy uses genome distances, so the genome type must have "
                "distance(other), or its genes must have operator==");
        }
        return genomes.distance(genomes, i, others.context_->genomes, j);
    }
    /// The distance between individuals `i` and `j` of this population.
    double distance(std::size_t i, std::size_t j) const { return distance(i, *this, j); }

    /// Whether individual `a` is strictly better than individual `b`.
    bool better(std::size_t a, std::size_t b) const { return get_grade(a) < get_grade(b); }

    /// A strict total order on indices: `better`, with ties going to the lower index.
    bool precedes(std::size_t a, std::size_t b) const {
        return get_grade(a) != get_grade(b) ? better(a, b) : a < b;
    }

    /// The lowest grade. The population must not be empty.
    grade best_grade() const {
        ANTIPHASE_ASSERT(size() > 0);
        // Two accumulators halve the length of the dependency chain.
        grade even_min = grades_.back();
        grade odd_min = even_min;
        for (std::size_t i = 0; i + 1 < size(); i += 2) {
            even_min = grades_[i] < even_min ? grades_[i] : even_min;
            odd_min = grades_[i + 1] < odd_min ? grades_[i + 1] : odd_min;
        }
        return even_min < odd_min ? even_min : odd_min;
    }

    /// The index of the best individual; the lowest such index if several tie.
    std::size_t best() const { return find(best_grade()); }

    /// Returns the lowest index whose grade is `target`.
    /// @param target a grade that occurs in the population
    std::size_t find(grade target) const {
        std::size_t i = 0;
        while (get_grade(i) != target) {
            ++i;
        }
        return i;
    }

private:
    ANTIPHASE_INLINE grade get_grade(std::size_t i) const {
        ANTIPHASE_ASSERT(i < size());
        return grades_[i];
    }

    std::span<const grade> grades_;
    goal direction_;
    const detail::score_context* context_;
};

}  // namespace antiphase
