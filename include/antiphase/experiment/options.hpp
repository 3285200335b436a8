#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/evaluation/stop_request.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace antiphase {

/// The settings of an `experiment`. At least one of `evaluations` and `generations` is required.
struct experiment_options {
    count runs = 31;                     ///< per configuration and problem
    std::optional<count> evaluations{};  ///< the evaluation limit of each run
    std::optional<count> generations{};  ///< the generation limit of each run
    std::uint64_t seed = 1;              ///< each run's seed is derived from it
    bool curves = false;                 ///< record each run's improvements or its Pareto front
    /// The directory of runs.log, in which rows are stored for reuse. If empty, none are stored.
    std::filesystem::path folder{};
    count threads = 0;                   ///< 0 for one per core
    const stop_request* stop = nullptr;  ///< ends the experiment early when requested
    /// Called after each run, never concurrently, with the number of completed runs and the number
    /// to execute. Reused runs and replays are not counted.
    std::function<void(std::size_t, std::size_t)> progress{};
    /// The number of stored runs per cell that are replayed to detect changed code before the
    /// cell's rows are reused. 0 reuses them without verification.
    count replays = 2;
};

}  // namespace antiphase
