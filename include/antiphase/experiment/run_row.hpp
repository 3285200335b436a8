#pragma once

#include <antiphase/core/serializer.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace antiphase {

/// An improvement of the best fitness, with the evaluation count at which it occurred.
struct curve_point {
    std::uint64_t evaluations;
    double best;
};

/// How one call of `experiment::run` used the stored row of a run.
struct run_reuse {
    bool reused = false;       ///< the row was loaded from runs.log
    std::size_t replayed = 0;  ///< the number of replays that verified the stored row
    bool stale = false;        ///< the stored row was stale, and this row supersedes it
};

/// The result of one run of an experiment.
struct run_row {
    std::uint64_t seed = 0;
    /// The best fitness, or the hypervolume of a multi-objective run. If no feasible genome was
    /// found: +infinity when minimizing and -infinity when maximizing.
    double best = 0;
    std::uint64_t evaluations = 0;
    std::uint64_t generations = 0;
    std::uint64_t failed = 0;     ///< the number of failed evaluations
    std::uint64_t solved_at = 0;  ///< the evaluation that first reached the target; 0 if none did
    double online = std::numeric_limits<double>::quiet_NaN();   ///< see `performance::online`
    double offline = std::numeric_limits<double>::quiet_NaN();  ///< see `performance::offline`
    /// Empty unless `experiment_options::curves` is set. Improvements whose evaluation counts
    /// differ by less than 1% are merged.
    std::vector<curve_point> curve{};
    std::vector<std::vector<double>> front{};  ///< as `curve`, for a multi-objective run
    std::vector<double> measured{};            ///< the values returned by the problem's probe
    /// The standard error of `best` for a noisy fitness function; otherwise NaN.
    double standard_error = std::numeric_limits<double>::quiet_NaN();
    /// The objective values of the first evaluation. Its genome depends only on the seed, so
    /// replays can compare them even if noise changes the rest of the run. Empty if runs.log lacks
    /// them.
    std::vector<double> first_objectives{};
    run_reuse reuse{};  ///< not serialized

    /// Writes or reads all fields except `reuse`.
    void serialize(serializer auto& archive) {
        serialize_required_fields(archive);
        serialize_optional_fields(archive);
    }

    /// Writes or reads the fields that every row of runs.log has.
    void serialize_required_fields(serializer auto& archive) {
        archive(seed, best, evaluations, generations, failed, solved_at, online, offline, curve,
                front, measured);
    }

    /// Writes or reads the trailing fields that a row of runs.log may omit.
    void serialize_optional_fields(serializer auto& archive) {
        archive(standard_error, first_objectives);
    }
};

}  // namespace antiphase
