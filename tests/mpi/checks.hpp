#pragma once

#include <antiphase/mpi.hpp>

#include <filesystem>
#include <source_location>
#include <stdexcept>
#include <string>

// Checks for programs that run under mpirun. A failed one does not end its rank, so that all ranks
// keep making the same collective calls.
namespace ga = antiphase;

inline int failure_count = 0;

inline int get_rank() { return ga::mpi::session::rank(); }
inline int get_rank_count() { return ga::detail::get_mpi_size(MPI_COMM_WORLD); }

inline void check(bool condition, const std::string& description,
                  std::source_location location = std::source_location::current()) {
    if (!condition) {
        ++failure_count;
        fmt::print(stderr, "{}:{}: failed on rank {}: {}\n", location.file_name(), location.line(),
                   get_rank(), description);
    }
}

inline void check_equal(const std::string& actual, const std::string& expected,
                        std::source_location location = std::source_location::current()) {
    check(actual == expected, fmt::format("expected\n{}\nfound\n{}", expected, actual), location);
}

inline int sum_over_ranks(int value) {
    ANTIPHASE_CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

/// Returns the message of the exception that `action` throws, after "remote: " for a remote one.
inline std::string get_exception_message(const std::invocable auto& action) {
    try {
        action();
    } catch (const ga::mpi::remote_error& error) {
        return std::string{"remote: "} + error.what();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

/// Returns what `get_exception_message` gives on this rank if `failing_rank` throws `message`.
inline std::string get_expected_message(int failing_rank, const std::string& message) {
    return get_rank() == failing_rank ? message
                                      : fmt::format("remote: rank {}: {}", failing_rank, message);
}

/// A directory with the same path on all ranks. Every rank must construct and destroy it.
class shared_directory {
public:
    shared_directory() {
        std::uint64_t suffix = ga::random_seed();
        ANTIPHASE_CALL_MPI(MPI_Bcast, &suffix, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
        path = std::filesystem::temp_directory_path() / fmt::format("antiphase-{}", suffix);
        std::filesystem::create_directory(path);
    }
    shared_directory(const shared_directory&) = delete;
    shared_directory& operator=(const shared_directory&) = delete;

    ~shared_directory() {
        ANTIPHASE_CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
        if (get_rank() == 0) {
            std::filesystem::remove_all(path);
        }
    }

    std::filesystem::path path;
};
