#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/experiment/run_row.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Decides from replays whether the current code still produces a cell's stored rows.
///
/// Round 1 replays a sample of the rows; if all match, they are valid. Otherwise further rounds add
/// replays and rows. If each row's replays are identical, the code is deterministic and has
/// changed. If not, it is noisy, and the rows are stale only if some field remains an outlier in
/// every sampled row.
class replay_verifier {
public:
    enum class status { pending, valid, stale };

    /// @param stored_rows At least one row, in file order.
    /// @param sample_size The number of rows to replay: the oldest, and then the best, which have
    ///     evaluated the genomes that determine the results.
    replay_verifier(std::vector<run_row> stored_rows, goal direction, std::size_t sample_size)
        : stored_rows_{std::move(stored_rows)},
          replays_(std::min(sample_size, stored_rows_.size())) {
        ANTIPHASE_ASSERT(!stored_rows_.empty());
        std::ranges::stable_sort(stored_rows_ | std::views::drop(1), {},
                                 [&](const run_row& row) { return grade_of(row.best, direction); });
    }

    /// Evaluates the replays of the completed round. If the result is `pending`, starts the next.
    status advance_round() {
        if (replays_.empty() || (round_ == 1 && holds_for_sample(matches_stored_row))) {
            return status::valid;
        }
        if (round_ >= 2) {
            const bool deterministic = holds_for_sample(are_replays_identical);
            if (!deterministic && !has_outlier_field()) {
                return status::valid;
            }
            if (deterministic
                    ? round_ >= min_deterministic_rounds
                    : round_ >= min_noisy_rounds && round_ * replays_.size() >= min_noisy_replays) {
                return status::stale;
            }
            if (replays_.size() < std::min(stored_rows_.size(), min_noisy_rounds)) {
                replays_.emplace_back();
            }
        }
        ++round_;
        return status::pending;
    }

    /// The index of the stored row for each replay that the current round needs.
    std::vector<std::size_t> get_pending_indices() const {
        std::vector<std::size_t> indices;
        for (std::size_t i = 0; i < replays_.size(); ++i) {
            indices.insert(indices.end(), round_ - replays_[i].size(), i);
        }
        return indices;
    }

    void add_replay(std::size_t row_index, run_row replay) {
        ANTIPHASE_ASSERT(row_index < replays_.size());
        replays_[row_index].push_back(std::move(replay));
        ++stored_rows_[row_index].reuse.replayed;
    }

    std::vector<run_row>& get_stored_rows() { return stored_rows_; }

private:
    // Under discrete noise, two replays are too often identical by coincidence.
    static constexpr std::size_t min_deterministic_rounds = 3;
    // If noise affects a field with probability p, a stored value is an outlier among k replays
    // with probability p (1 - p)^k at most: 0.082 for k = 4, and 5e-5 for four rows together.
    static constexpr std::size_t min_noisy_rounds = 4;
    static constexpr std::size_t min_noisy_replays = 16;

    /// Fields of a row that are compared alike.
    struct field_group {
        std::vector<double> (*get_values)(const run_row&);
        double relative_tolerance;  // covers rounding errors
        bool optional;              // a stored row may lack it
        bool aligned;               // an index denotes the same quantity in every noisy replay
    };

    static std::vector<double> get_scalars(const run_row& row) {
        return {row.best,
                static_cast<double>(row.evaluations),
                static_cast<double>(row.generations),
                static_cast<double>(row.failed),
                static_cast<double>(row.solved_at),
                static_cast<double>(row.measured.size())};
    }
    static std::vector<double> get_means(const run_row& row) { return {row.online, row.offline}; }
    static std::vector<double> get_measured(const run_row& row) { return row.measured; }
    static std::vector<double> get_first_objectives(const run_row& row) {
        return row.first_objectives;
    }
    static std::vector<double> get_curve_and_front(const run_row& row) {
        auto values = row.front | std::views::join | std::ranges::to<std::vector>();
        for (const auto& [evaluations, best] : row.curve) {
            values.insert(values.end(), {static_cast<double>(evaluations), best});
        }
        return values;
    }

    static constexpr std::array<field_group, 5> field_groups{{
        {get_scalars, 2e-15, false, true},
        {get_means, 1e-11, false, true},
        {get_measured, 2e-15, false, true},
        {get_first_objectives, 2e-15, true, true},
        {get_curve_and_front, 2e-15, false, false},
    }};

    static bool are_close(double a, double b, double relative_tolerance) {
        if (!is_finite(a) || !is_finite(b)) {
            return grade_of(a, goal::minimize) == grade_of(b, goal::minimize);
        }
        return std::abs(a - b) <= relative_tolerance * std::abs(a);
    }

    static bool are_rows_equal(const run_row& a, const run_row& b, bool exact) {
        return std::ranges::all_of(field_groups, [&](const field_group& group) {
            const std::vector<double> expected = group.get_values(a);
            return (group.optional && expected.empty()) ||
                   std::ranges::equal(expected, group.get_values(b), [&](double x, double y) {
                       return are_close(x, y, exact ? 0 : group.relative_tolerance);
                   });
        });
    }

    static bool matches_stored_row(const run_row& stored, const std::vector<run_row>& replays) {
        return are_rows_equal(stored, replays[0], false);
    }

    static bool are_replays_identical(const run_row& /*stored*/,
                                      const std::vector<run_row>& replays) {
        return std::ranges::all_of(replays | std::views::drop(1), [&](const run_row& replay) {
            return are_rows_equal(replays[0], replay, true);
        });
    }

    /// Whether the stored value lies outside the replays' range by more than the range's width.
    static bool is_outlier(const run_row& stored, const std::vector<run_row>& replays,
                           const field_group& group, std::size_t field_index) {
        const std::vector<double> stored_values = group.get_values(stored);
        if (field_index >= stored_values.size()) {
            return false;
        }
        const double value = stored_values[field_index];
        std::vector<double> finite_values;
        for (const run_row& replay : replays) {
            const std::vector<double> values = group.get_values(replay);
            if (field_index >= values.size()) {
                continue;
            }
            if (are_close(value, values[field_index], group.relative_tolerance)) {
                return false;
            }
            if (is_finite(values[field_index])) {
                finite_values.push_back(values[field_index]);
            }
        }
        if (finite_values.empty() || !is_finite(value)) {
            return true;
        }
        const auto [low, high] = std::ranges::minmax(finite_values);
        return value < low - (high - low) || value > high + (high - low);
    }

    bool holds_for_sample(
        const std::predicate<const run_row&, const std::vector<run_row>&> auto& predicate) const {
        return std::ranges::all_of(std::views::iota(0UZ, replays_.size()), [&](std::size_t i) {
            return predicate(stored_rows_[i], replays_[i]);
        });
    }

    bool has_outlier_field() const {
        for (const field_group& group : field_groups) {
            const std::size_t field_count =
                group.aligned ? group.get_values(stored_rows_[0]).size() : 0;
            for (std::size_t k = 0; k < field_count; ++k) {
                if (holds_for_sample(
                        [&](const run_row& stored, const std::vector<run_row>& replays) {
                            return is_outlier(stored, replays, group, k);
                        })) {
                    return true;
                }
            }
        }
        return false;
    }

    std::vector<run_row> stored_rows_;
    std::vector<std::vector<run_row>> replays_;  // of the first `replays_.size()` stored rows
    std::size_t round_ = 0;  // also the number of replays of each sampled row after this round
};

}  // namespace antiphase::detail
