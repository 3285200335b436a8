#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lab {

/// The options of every command that runs an experiment.
struct experiment_request {
    std::optional<std::int64_t> runs;
    std::uint64_t seed = 1;
    std::int64_t threads = 0;
    std::optional<std::string> output_directory;
};

}  // namespace lab
