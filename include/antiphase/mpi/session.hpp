#pragma once

#include <antiphase/mpi/polling.hpp>

#include <cstdlib>
#include <exception>
#include <stdexcept>

namespace antiphase {
namespace detail {

inline bool is_mpi_initialized() {
    int flag = 0;
    ANTIPHASE_CALL_MPI(MPI_Initialized, &flag);
    return flag != 0;
}

inline bool is_mpi_finalized() {
    int flag = 0;
    ANTIPHASE_CALL_MPI(MPI_Finalized, &flag);
    return flag != 0;
}

/// @throws std::logic_error unless MPI is initialized and not finalized
inline void check_mpi_active() {
    if (!is_mpi_initialized() || is_mpi_finalized()) {
        throw_error<std::logic_error>(
            "MPI is {}; keep one antiphase::mpi::session for as long as the program uses MPI",
            is_mpi_finalized() ? "already finalized" : "not initialized");
    }
}

inline int get_thread_level() {
    int level = MPI_THREAD_SINGLE;
    ANTIPHASE_CALL_MPI(MPI_Query_thread, &level);
    return level;
}

inline int get_mpi_rank(MPI_Comm communicator) {
    int rank = 0;
    ANTIPHASE_CALL_MPI(MPI_Comm_rank, communicator, &rank);
    return rank;
}

inline int get_mpi_size(MPI_Comm communicator) {
    int size = 0;
    ANTIPHASE_CALL_MPI(MPI_Comm_size, communicator, &size);
    return size;
}

/// The session's duplicate of `MPI_COMM_WORLD`, or null if no session has initialized MPI. A rank
/// that enters a collective call of the library sends a token on it to the next rank of that call.
/// A token that reaches a session's destructor therefore proves a deadlock.
inline MPI_Comm token_communicator = MPI_COMM_NULL;

/// Returns the rank in `MPI_COMM_WORLD` of the rank `offset` after this one in `communicator`.
inline int get_neighbour_world_rank(MPI_Comm communicator, int offset) {
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Group world_group = MPI_GROUP_NULL;
    ANTIPHASE_CALL_MPI(MPI_Comm_group, communicator, &group);
    ANTIPHASE_CALL_MPI(MPI_Comm_group, MPI_COMM_WORLD, &world_group);
    const int size = get_mpi_size(communicator);
    const int rank = (get_mpi_rank(communicator) + size + offset) % size;
    int world_rank = MPI_UNDEFINED;
    ANTIPHASE_CALL_MPI(MPI_Group_translate_ranks, group, 1, &rank, world_group, &world_rank);
    ANTIPHASE_CALL_MPI(MPI_Group_free, &group);
    ANTIPHASE_CALL_MPI(MPI_Group_free, &world_group);
    return world_rank == MPI_UNDEFINED ? MPI_PROC_NULL : world_rank;
}

/// Begins a collective call: returns a duplicate of `communicator` whose errors are return codes.
inline MPI_Comm duplicate_communicator(MPI_Comm communicator) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (token_communicator != MPI_COMM_NULL) {
        ANTIPHASE_CALL_MPI(MPI_Isend, nullptr, 0, MPI_BYTE,
                           get_neighbour_world_rank(communicator, 1), 0, token_communicator,
                           &requests[0]);
        ANTIPHASE_CALL_MPI(MPI_Irecv, nullptr, 0, MPI_BYTE,
                           get_neighbour_world_rank(communicator, -1), 0, token_communicator,
                           &requests[1]);
    }
    MPI_Comm duplicate = MPI_COMM_NULL;
    ANTIPHASE_CALL_MPI(MPI_Comm_idup, communicator, &duplicate, &requests[2]);
    for (MPI_Request& request : requests) {
        wait_until_complete(request);
    }
    ANTIPHASE_CALL_MPI(MPI_Comm_set_errhandler, duplicate, MPI_ERRORS_RETURN);
    return duplicate;
}

}  // namespace detail

namespace mpi {

/// Initializes and finalizes MPI, unless the program has already initialized it.
class session {
public:
    /// @throws std::logic_error if MPI has been finalized, since it cannot be initialized again
    session() : is_owner_{!detail::is_mpi_initialized()} {
        if (is_owner_) {
            int thread_level = 0;  // checked by the calls that use threads
            ANTIPHASE_CALL_MPI(MPI_Init_thread, nullptr, nullptr, MPI_THREAD_FUNNELED,
                               &thread_level);
            detail::token_communicator = detail::duplicate_communicator(MPI_COMM_WORLD);
        }
        detail::check_mpi_active();
    }

    session(const session&) = delete;
    session& operator=(const session&) = delete;

    /// Waits for the other ranks, and aborts the job if one of them waits for this rank in a call
    /// of the library. If an exception destroys the session, the job is aborted when the process
    /// exits, so that the handler can print the message first.
    ~session() {
        if (!is_owner_ || detail::is_mpi_finalized()) {
            return;
        }
        if (std::uncaught_exceptions() == initial_exception_count_) {
            wait_for_other_ranks();
            ANTIPHASE_CALL_MPI(MPI_Comm_free, &detail::token_communicator);
            detail::check_mpi_result(MPI_Finalize(), "MPI_Finalize");
        } else if (std::atexit(abort_after_exception) != 0) {
            abort_after_exception();
        }
    }

    /// Returns this process's rank in `MPI_COMM_WORLD`.
    /// @throws std::logic_error if MPI is not initialized
    static int rank() {
        detail::check_mpi_active();
        return detail::get_mpi_rank(MPI_COMM_WORLD);
    }

    operator MPI_Comm() const { return MPI_COMM_WORLD; }

private:
    static void abort_after_exception() {
        if (!detail::is_mpi_finalized()) {
            detail::abort_job(
                detail::format_text("an exception destroyed the session of rank {}", rank()));
        }
    }

    static void wait_for_other_ranks() {
        MPI_Request barrier = MPI_REQUEST_NULL;
        ANTIPHASE_CALL_MPI(MPI_Ibarrier, detail::token_communicator, &barrier);
        for (const detail::backoff delay; !detail::is_complete(barrier); delay.sleep()) {
            if (MPI_Status status; detail::probe_message(detail::token_communicator, &status)) {
                detail::abort_job(detail::format_text(
                    "rank {} has ended its session, but rank {} waits for it in a call that every "
                    "rank must make",
                    rank(), status.MPI_SOURCE));
            }
        }
    }

    bool is_owner_;
    int initial_exception_count_ = std::uncaught_exceptions();
};

}  // namespace mpi
}  // namespace antiphase
