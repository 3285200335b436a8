#pragma once

// <thread> declares the clocks and durations, and compiles much faster than <chrono>.
#include <ctime>
#include <thread>

namespace antiphase::detail {

/// Returns the time of the monotonic clock in seconds.
inline double get_monotonic_seconds() {
    return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}
        .count();
}

/// As `get_monotonic_seconds`, but several times faster, with a resolution of one scheduler tick.
inline double get_coarse_seconds() {
#ifdef CLOCK_MONOTONIC_COARSE
    timespec timestamp{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &timestamp);
    return static_cast<double>(timestamp.tv_sec) + 1e-9 * static_cast<double>(timestamp.tv_nsec);
#else
    return get_monotonic_seconds();
#endif
}

}  // namespace antiphase::detail
