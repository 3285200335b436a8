#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/engine/gather_buffer.hpp>
#include <antiphase/engine/outcome_rows.hpp>
#include <antiphase/engine/result.hpp>
#include <antiphase/spaces/reader.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Identifies a candidate by its step and its index in that step's batch.
struct candidate_origin {
    std::uint64_t step = 0;
    std::size_t index = 0;
};

struct tracking_result {
    std::uint64_t failure_count = 0;
    bool has_improved = false;
};

struct copy_whole_genome {
    void operator()(auto& target, const auto& genome) const { target.assign(0, genome); }
};

/// For one objective: converts outcomes to grades, and keeps the best genome ever evaluated.
template <search_space Space>
class best_tracker {
    using store = typename genotype_t<Space>::store;

public:
    best_tracker(const Space& space, goal direction)
        : direction_{direction}, best_{genes_of(space).make_store(1)} {}

    goal get_direction() const { return direction_; }
    grade get_best_grade() const { return best_.grades[0]; }
    double get_best_fitness() const { return fitness_; }
    double get_best_violation() const { return violation_; }

    /// Returns the best individual, or an empty view if no evaluation has succeeded.
    population_view<store> get_best() const {
        return {best_, 0, get_best_grade() == failed_grade ? 0U : 1U};
    }

    template <std::ranges::sized_range Outcomes>
    void validate(const Outcomes& /*outcomes*/) const {
        static_assert(
            one_objective<std::ranges::range_value_t<Outcomes>>,
            "several objectives need the recipe antiphase::nsga2(space) and antiphase::goals");
    }

    /// Replaces the reported values of the best, which incremental evaluation may have rounded
    /// differently. Its grade stays, so that the run does not depend on when this is called.
    void correct_best(double fitness, double violation) {
        fitness_ = fitness;
        violation_ = violation;
    }

    /// Makes `record` store constrained outcomes, which their grades do not determine.
    void keep_outcomes() { keeps_outcomes_ = true; }

    /// Makes `record` store constrained outcomes with their constraint values.
    void keep_constraints() { keeps_constraints_ = true; }

    /// Returns the outcome of individual `index`, if it is known.
    std::optional<constrained<double>> get_outcome(const population_view<store>& individuals,
                                                   std::size_t index) const {
        const grade known_grade = individuals.get_grades()[index];
        if (!keeps_outcomes_) {
            return is_feasible(known_grade)
                       ? std::optional{constrained{fitness_of(known_grade, direction_)}}
                       : std::nullopt;
        }
        const outcome_row row{individuals, index, direction_};
        return row.empty() ? std::nullopt : std::optional{row.get_outcome()};
    }

    /// Writes the grades of `candidates`, of which the first is at `origin`.
    /// @param copy_best called as `(best_store, genome)` for a new best
    template <std::ranges::sized_range Outcomes, std::destructible CopyBest = copy_whole_genome>
    tracking_result record(const population_view<store>& candidates, const Outcomes& outcomes,
                           candidate_origin origin, CopyBest copy_best = {}) {
        using outcome_type = std::ranges::range_value_t<Outcomes>;
        const std::span<grade> grades = candidates.get_grades();
        const goal direction = direction_;
        tracking_result summary;
        grade* next_grade = grades.data();
        for (const outcome_type& outcome : outcomes) {
            *next_grade = grade_of_outcome(outcome, direction);
            summary.failure_count += *next_grade++ == failed_grade ? 1U : 0U;
        }
        const scores batch_scores{grades, direction};
        const grade lowest = batch_scores.best_grade();
        summary.has_improved = lowest < get_best_grade();
        // Of equals, the earliest in the run is kept, in whatever order their scores arrive.
        if (summary.has_improved || (lowest == get_best_grade() && origin.step == origin_.step)) {
            const std::size_t index = batch_scores.find(lowest);
            if (summary.has_improved || origin.index + index < origin_.index) {
                const outcome_type outcome =
                    *std::next(std::ranges::begin(outcomes), static_cast<std::ptrdiff_t>(index));
                const outcome_details details = get_details(outcome);
                copy_best(best_.genomes, candidates.get_genomes()[index]);
                best_.grades[0] = lowest;
                fitness_ = static_cast<double>(get_value(outcome));
                violation_ = details.violation;
                origin_ = {origin.step, origin.index + index};
                if (summary.has_improved) {
                    min_rounding_error_ = max_rounding_error_ = details.rounding_error;
                }
            }
        }
        if (lowest == get_best_grade() && is_feasible(lowest) &&
            get_magnitude_bits(fitness_) >= get_magnitude_bits(0x1p53)) [[unlikely]] {
            record_rounding_errors(outcomes, grades.data());
        }
        if constexpr (!number<outcome_type>) {
            for (std::size_t index = 0; const outcome_type& outcome : outcomes) {
                grades[index] = get_search_grade(outcome, grades[index], direction);
                if (keeps_outcomes_ || keeps_constraints_) {
                    store_outcome(candidates, index, outcome, keeps_constraints_);
                }
                ++index;
            }
        }
        return summary;
    }

    /// @throws invalid_setting if different integers were rounded to the best fitness
    ANTIPHASE_COLD result<typename Space::value> make_result(const Space& space,
                                                             const run_record& run) const {
        if (min_rounding_error_ != max_rounding_error_) {
            const auto rounded_value = static_cast<__int128_t>(fitness_);
            throw_error(
                "the fitness values {} and {} round to the same double, so the best cannot be "
                "determined; subtract an offset to keep integer fitness within 2^53",
                rounded_value + static_cast<__int128_t>(min_rounding_error_),
                rounded_value + static_cast<__int128_t>(max_rounding_error_));
        }
        return {run, decode_genome(space, best_.genomes, 0), fitness_, violation_ == 0, violation_};
    }

    void serialize(serializer auto& archive, const Space& space) {
        archive.setting("the goal to", direction_ == goal::maximize ? "maximize" : "minimize");
        archive.genomes(genes_of(space), best_.genomes);
        archive(best_.grades[0], fitness_, violation_, origin_);
        if (archive.get_format_version() > 1) {
            archive(min_rounding_error_, max_rounding_error_);
        }
    }

private:
    template <std::ranges::sized_range Outcomes>
    ANTIPHASE_COLD void record_rounding_errors(const Outcomes& outcomes, const grade* grades) {
        for (const std::ranges::range_value_t<Outcomes>& outcome : outcomes) {
            if (*grades++ == get_best_grade()) {
                const double error = get_details(outcome).rounding_error;
                min_rounding_error_ = std::min(min_rounding_error_, error);
                max_rounding_error_ = std::max(max_rounding_error_, error);
            }
        }
    }

    goal direction_;
    bool keeps_outcomes_ = false;
    bool keeps_constraints_ = false;
    mutable population<store> best_;  // mutable because a view can write
    double fitness_ = quiet_nan;
    double violation_ = 0;
    candidate_origin origin_;
    // The range of the exact integers that were rounded to `fitness_`, as offsets from it.
    double min_rounding_error_ = 0;
    double max_rounding_error_ = 0;
};

}  // namespace antiphase::detail
