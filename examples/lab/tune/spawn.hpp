#pragma once

#include <sys/types.h>

#include <array>
#include <expected>

namespace lab {

/// Starts `file`, which is searched for in PATH, in a new process group with default signal
/// dispositions and no blocked signals. `descriptors` become its standard input, output and error.
/// Returns the process ID, or the error number.
std::expected<pid_t, int> spawn_process(const char* file, char* const* argv,
                                        const std::array<int, 3>& descriptors);

}  // namespace lab
