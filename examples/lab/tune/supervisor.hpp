#pragma once

// The lab executes itself as a supervisor for each run of a tuned program. The supervisor is a
// subreaper, so the program's descendants remain its own even if they daemonize. Its standard input
// is a socket to the lab. When that socket closes, because the run is over or because the lab
// terminated for any reason, the supervisor kills all of its descendants and exits.
namespace lab {

/// The `argv[0]` that makes the lab's executable act as a supervisor.
inline constexpr const char* supervisor_name = "antiphase-supervisor";

/// The one message that a supervisor sends to the lab.
struct exit_report {
    int spawn_error = 0;  ///< the error number if the program could not be started
    int wait_status = 0;  ///< otherwise the program's status from `waitpid`
};

/// Runs the program with the null-terminated arguments `argv`.
[[noreturn]] void run_supervisor(char* const* argv);

}  // namespace lab
