#pragma once

#include <antiphase/evaluation/changed_genes.hpp>
#include <antiphase/evaluation/fitness.hpp>
#include <antiphase/spaces/describe.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace antiphase::detail {

/// A fitness function that can update a parent's value, on a space whose changes can be listed.
template <class F, class Space>
concept updatable_fitness =
    fixed_length_store<typename genotype_t<Space>::store> && plain_fitness<F, Space> &&
    requires(F& fitness) { fitness.template make_updater<view_t<Space>, false>(); };

/// What the updates of one run share.
struct update_checks {
    /// The magnitude of a typical fitness, which bounds the rounding error of a sum that cancels.
    double fitness_scale = 0;
    std::atomic<std::uint64_t> full_evaluation_count = 0;
};

/// Returns `outcome` as `Value`, which is a function's outcome type.
/// @param objectives replace the value of `outcome` if there are several
template <outcome Value>
Value from_constrained(const constrained<double>& outcome,
                       [[maybe_unused]] std::span<const double> objectives = {}) {
    if constexpr (number<Value>) {
        return outcome.value;
    } else if constexpr (one_objective<Value>) {
        return outcome;
    } else if constexpr (is_constrained<Value>) {
        Value result{from_constrained<value_t<Value>>(outcome, objectives)};
        result.violation = outcome.violation;
        return result;
    } else {
        Value result{};
        if constexpr (requires { result.resize(0); }) {
            result.resize(objectives.size());
        }
        std::copy_n(objectives.begin(), std::min(objectives.size(), std::size(result)),
                    std::begin(result));
        return result;
    }
}

/// Returns whether `predicate(x, y)` holds for each objective of `a` and `b`, and their violations.
template <outcome Value, std::predicate<double, double> Predicate>
ANTIPHASE_INLINE inline bool holds_for_parts(const Value& a, const Value& b, Predicate predicate) {
    bool holds = true;
    if constexpr (one_objective<Value>) {
        holds = predicate(get_value(a), get_value(b));
    } else {
        holds = std::ranges::equal(get_value(a), get_value(b), predicate);
    }
    return holds && predicate(get_details(a).violation, get_details(b).violation);
}

/// Returns whether `x` is an integer so small that sums of such integers are exact.
ANTIPHASE_INLINE inline bool is_small_integer(double x) {
    return get_magnitude_bits(x) < get_magnitude_bits(0x1p40) &&
           x == static_cast<double>(static_cast<std::int64_t>(x));
}

/// Returns whether an updated value and a fully evaluated one differ by more than rounding.
inline bool exceeds_rounding(double updated, double full, double scale) {
    constexpr double relative_tolerance = 1e-6;  // covers updates in single precision
    constexpr double scale_tolerance = 1e-9;
    if (!is_finite(updated) || !is_finite(full)) {
        return is_finite(updated);
    }
    if (is_small_integer(updated) && is_small_integer(full) && is_small_integer(scale)) {
        return updated != full;
    }
    return std::abs(updated - full) >
           relative_tolerance * std::abs(full) + scale_tolerance * std::abs(scale);
}

/// @throws invalid_setting if `updated` and `full` differ by more than rounding
/// @param updated, full as `flatten_outcome` returns them
/// @param describe_genome, explain return the parts of the message
template <std::invocable Describe, std::invocable Explain>
void check_update(std::span<const double> updated, std::span<const double> full, double scale,
                  Describe describe_genome, Explain explain) {
    for (std::size_t k = 0; k < full.size(); ++k) {
        const double updated_part = updated.size() == full.size() ? updated[k] : quiet_nan;
        if (updated.size() != full.size() || exceeds_rounding(updated_part, full[k], scale)) {
            const std::string quantity = k + 1 == full.size() ? "the violation"
                                         : full.size() == 2   ? "the fitness"
                                                              : format_text("objective {} as", k);
            throw_error("incremental evaluation gives {} {} {}, but a full evaluation gives {}: {}",
                        quantity, updated_part, describe_genome(), full[k], explain());
        }
    }
}

/// Returns the greatest finite magnitude of `values`, or 0.
inline double get_max_magnitude(std::span<const double> values) {
    double magnitude = 0;
    for (const double value : values) {
        magnitude = is_finite(value) ? std::max(magnitude, std::abs(value)) : magnitude;
    }
    return magnitude;
}

/// Computes a child's value from its parent's, unless a full evaluation is cheaper, is due as a
/// check, or is needed for accuracy. The choice depends only on the two genomes and on the number
/// of the evaluation, so it is the same on any thread and after a checkpoint.
template <search_space Space, updatable_fitness<Space> F, bool FollowsOneGenome>
class checked_updater {
    using genome = std::remove_cvref_t<view_t<Space>>;

public:
    using value = outcome_t<F, Space>;

    checked_updater(F& fitness, std::size_t gene_count)
        : fitness_{&fitness},
          updater_{fitness.template make_updater<genome, FollowsOneGenome>()},
          max_changes_{updater_.get_max_changes(gene_count)},
          check_period_mask_{std::bit_ceil(std::max<std::uint64_t>(1 << 16, 16 * gene_count)) - 1} {
    }

    std::size_t get_max_changes() const { return max_changes_; }
    void start_moves(genome start) { updater_.start_moves(start); }
    ANTIPHASE_INLINE void prefetch(std::size_t gene) const { updater_.prefetch(gene); }
    void accept_move() { updater_.accept_move(); }

    /// @param number of this evaluation in the run
    ANTIPHASE_INLINE value evaluate(genome parent, const value& parent_value, genome child,
                                    std::span<const std::uint32_t> changed, std::uint64_t number,
                                    update_checks& checks) {
        if (changed.empty() || changed.size() > max_changes_ || !is_finite_outcome(parent_value))
            [[unlikely]] {
            updater_.skip_update(parent, child, changed);
            return changed.empty() && is_finite_outcome(parent_value) ? parent_value
                                                                      : evaluate_fully(child);
        }
        value updated = updater_.update(parent, parent_value, child, changed);
        if (is_check_due(number) ||
            !holds_for_parts(parent_value, updated, [](double a, double b) ANTIPHASE_INLINE {
                return is_accurate(a, b);
            })) [[unlikely]] {
            return verify(parent, parent_value, child, changed, updated, checks);
        }
        return updated;
    }

private:
    static bool is_finite_outcome(const value& outcome) {
        return holds_for_parts(outcome, outcome,
                               [](double x, double /*same*/) { return is_finite(x); });
    }

    /// An update keeps the rounding error of the largest value that it went through. It is
    /// therefore replaced whenever the magnitude falls below a power of 16, unless it is exact.
    ANTIPHASE_INLINE static bool is_accurate(double previous, double updated) {
        return (get_magnitude_bits(updated) >> 54 >= get_magnitude_bits(previous) >> 54 &&
                is_finite(updated)) ||
               (is_small_integer(previous) && is_small_integer(updated));
    }

    /// The first 16 evaluations are checked, then 8 for each doubling, then 2, and a fixed fraction
    /// that costs less than one term for each evaluation.
    ANTIPHASE_INLINE bool is_check_due(std::uint64_t number) const {
        const int significant_bits = std::bit_width(number) - std::countr_zero(number);
        return significant_bits <= (number < 4096 ? 4 : 2) || (number & check_period_mask_) == 0;
    }

    ANTIPHASE_NOINLINE value evaluate_fully(genome child) const { return (*fitness_)(child); }

    ANTIPHASE_COLD value verify(genome parent, const value& parent_value, genome child,
                                std::span<const std::uint32_t> changed, const value& updated,
                                update_checks& checks) const {
        ++checks.full_evaluation_count;
        const value full = evaluate_fully(child);
        // The error of an update that cancels is relative to the parent's value.
        const double scale = std::max(std::abs(checks.fitness_scale),
                                      get_max_magnitude(flatten_outcome(parent_value)));
        check_update(
            flatten_outcome(updated), flatten_outcome(full), scale,
            [&] {
                return "after a change of the genes " +
                       describe(changed.first(std::min<std::size_t>(changed.size(), 20)));
            },
            [&] { return updater_.explain_mismatch(parent, child); });
        return full;
    }

    F* fitness_;
    decltype(std::declval<F&>().template make_updater<genome, FollowsOneGenome>()) updater_;
    std::size_t max_changes_;
    std::uint64_t check_period_mask_;
};

}  // namespace antiphase::detail
