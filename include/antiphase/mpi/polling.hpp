#pragma once

#include <antiphase/detail/clock.hpp>
#include <antiphase/mpi/errors.hpp>

#include <algorithm>
#include <thread>

// MPI's blocking calls occupy a core while they wait, so long waits poll and sleep instead.
namespace antiphase::detail {

/// The delays between the polls of one wait. They add at most about 3% to its duration.
class backoff {
public:
    double get_delay_seconds() const {
        const double elapsed_seconds = get_monotonic_seconds() - start_time_;
        return elapsed_seconds < spin_seconds ? 0
                                              : std::min(elapsed_seconds / 32, max_delay_seconds);
    }

    void sleep() const {
        std::this_thread::sleep_for(std::chrono::duration<double>{get_delay_seconds()});
    }

private:
    static constexpr double spin_seconds = 1e-3;
    static constexpr double max_delay_seconds = 5e-3;

    double start_time_ = get_monotonic_seconds();
};

inline bool is_complete(MPI_Request& request) {
    int flag = 0;
    ANTIPHASE_CALL_MPI(MPI_Test, &request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
}

inline void wait_until_complete(MPI_Request& request) {
    for (const backoff delay; !is_complete(request);) {
        delay.sleep();
    }
}

/// Returns whether a message from any rank can be received, and sets `status` if so.
inline bool probe_message(MPI_Comm communicator, MPI_Status* status = MPI_STATUS_IGNORE) {
    int flag = 0;
    // Open MPI reads its transports only after a probe has found nothing.
    for (int attempt = 0; attempt < 2 && flag == 0; ++attempt) {
        ANTIPHASE_CALL_MPI(MPI_Iprobe, MPI_ANY_SOURCE, 0, communicator, &flag, status);
    }
    return flag != 0;
}

}  // namespace antiphase::detail
