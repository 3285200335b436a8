#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/engine/population.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

// With one objective, `population::outcomes` can hold what a grade does not determine: the value,
// the penalty factor, the violation, the number of constraint values, and those values.
namespace antiphase::detail {

/// Returns the grade by which the search ranks an outcome, which includes its penalty.
template <one_objective Outcome>
grade get_search_grade(const Outcome& outcome, grade plain_grade, goal direction) {
    const outcome_details details = get_details(outcome);
    if (details.penalty_factor <= 0 || plain_grade == failed_grade) {
        return plain_grade;
    }
    const double factor =
        direction == goal::maximize ? -details.penalty_factor : details.penalty_factor;
    return grade_of(static_cast<double>(get_value(outcome)) + rounded(details.violation * factor),
                    direction);
}

/// A view of one individual's row. It is empty if the outcome is unknown.
class outcome_row {
public:
    static constexpr std::size_t header_size = 4;

    outcome_row() = default;

    /// The row is ignored unless it gives the individual's grade, since it may be stale.
    template <genome_store Store>
    outcome_row(const population_view<Store>& individuals, std::size_t index, goal direction) {
        value_table& table = individuals.owner->outcomes;
        if (table.width < header_size) {
            return;
        }
        values_ = {table.get_row(individuals.first + index), table.width};
        const constrained<double> outcome = get_outcome();
        const double count = values_[3];
        const bool is_valid = get_search_grade(outcome, grade_of_outcome(outcome, direction),
                                               direction) == individuals.get_grades()[index] &&
                              is_finite(count) && count >= 0 &&
                              count <= static_cast<double>(table.width - header_size);
        values_ = values_.first(is_valid ? header_size + static_cast<std::size_t>(count) : 0);
    }

    /// @param values what `get_values` returned
    explicit outcome_row(std::span<const double> values) : values_{values} {}

    bool empty() const { return values_.empty(); }
    std::span<const double> get_values() const { return values_; }

    /// These require a row that is not empty.
    double get_fitness() const { return values_[0]; }
    double get_penalty_factor() const { return values_[1]; }
    double get_violation() const { return values_[2]; }
    std::span<const double> get_constraints() const { return values_.subspan(header_size); }

    /// Returns the outcome without its constraint values.
    constrained<double> get_outcome() const {
        constrained outcome{get_fitness()};
        outcome.penalty_factor = get_penalty_factor();
        outcome.violation = get_violation();
        return outcome;
    }

private:
    std::span<const double> values_;
};

/// Makes the row of individual `index` empty, whatever grade it gets.
template <genome_store Store>
void clear_outcome(const population_view<Store>& individuals, std::size_t index) {
    if (value_table& table = individuals.owner->outcomes; table.width >= outcome_row::header_size) {
        table.get_row(individuals.first + index)[outcome_row::header_size - 1] = -1;  // the count
    }
}

/// Writes the row of individual `index`.
/// @param with_constraints whether the constraint values are stored too
template <genome_store Store, one_objective Outcome>
void store_outcome(const population_view<Store>& individuals, std::size_t index,
                   const Outcome& outcome, bool with_constraints) {
    const constraint_values* const constraints = get_constraints(outcome);
    const std::size_t count = with_constraints && constraints != nullptr ? constraints->size() : 0;
    value_table& table = individuals.owner->outcomes;
    table.ensure_width(individuals.owner->size(), outcome_row::header_size + count);
    double* next = table.get_row(individuals.first + index);
    *next++ = static_cast<double>(get_value(outcome));
    *next++ = get_details(outcome).penalty_factor;
    *next++ = get_details(outcome).violation;
    *next++ = static_cast<double>(count);
    for (std::size_t k = 0; k < count; ++k) {
        *next++ = (*constraints)[k];
    }
}

}  // namespace antiphase::detail
