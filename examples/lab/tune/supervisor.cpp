#include "tune/supervisor.hpp"

#include "formats/tokens.hpp"
#include "tune/spawn.hpp"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace lab {
namespace {

constexpr int lab_socket = STDIN_FILENO;

/// Scans /proc, because /proc/PID/task/TID/children is an optional kernel feature.
std::vector<pid_t> list_children() {
    std::vector<pid_t> children;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
        const std::optional pid = parse_number<pid_t>(entry.path().filename().string());
        std::string status;
        if (!pid || !std::getline(std::ifstream{entry.path() / "stat"}, status, '\0')) {
            continue;
        }
        // The format is "PID (NAME) STATE PPID ...", where NAME may contain any character.
        char state = 0;
        pid_t parent_pid = 0;
        std::istringstream{status.substr(status.rfind(')') + 1)} >> state >> parent_pid;
        if (parent_pid == ::getpid()) {
            children.push_back(*pid);
        }
    }
    return children;
}

/// Kills one level of the process tree per iteration: the children of a killed process are
/// reparented to this one. Only unreaped children are signalled, so no ID can have been reused.
void kill_descendants() {
    while (::waitpid(-1, nullptr, WNOHANG) >= 0) {
        std::vector<pid_t> killed;
        for (const pid_t child : list_children()) {
            ::kill(-child, SIGKILL);
            if (::kill(child, SIGKILL) == 0) {
                killed.push_back(child);
            }
        }
        if (killed.empty()) {  // any that remain belong to another user
            return;
        }
        for (const pid_t child : killed) {
            ::waitpid(child, nullptr, 0);
        }
    }
}

void send_report(const exit_report& report) {
    ::send(lab_socket, &report, sizeof report, MSG_NOSIGNAL);
}

/// Lets the lab see the end of the output once the program's processes have closed it.
void close_output() {
    ::close(STDOUT_FILENO);
    ::close(STDERR_FILENO);
}

/// Starts the program and reports its exit. Returns when the lab's socket closes.
void supervise_program(char* const* argv, pid_t lab_pid, const sigset_t& blocked_signals) {
    const int signal_descriptor = ::signalfd(-1, &blocked_signals, SFD_CLOEXEC | SFD_NONBLOCK);
    const int null_descriptor = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (signal_descriptor < 0 || null_descriptor < 0) {
        return send_report({.spawn_error = errno});
    }
    const auto program =
        spawn_process(argv[0], argv, {null_descriptor, STDOUT_FILENO, STDERR_FILENO});
    if (!program) {
        return send_report({.spawn_error = program.error()});
    }
    close_output();
    pollfd events[] = {{lab_socket, POLLIN, 0}, {signal_descriptor, POLLIN, 0}};
    while (::poll(events, 2, -1) < 0 || events[0].revents == 0) {
        for (signalfd_siginfo info{}; ::read(signal_descriptor, &info, sizeof info) > 0;) {
            // A signal that the program sends to its parent is addressed to the lab.
            if (info.ssi_code == SI_USER &&
                ::getpgid(static_cast<pid_t>(info.ssi_pid)) == *program) {
                ::kill(lab_pid, static_cast<int>(info.ssi_signo));
            }
        }
        int status = 0;
        for (pid_t child = 0; (child = ::waitpid(-1, &status, WNOHANG)) > 0;) {
            if (child == *program) {
                send_report({.wait_status = status});
            }
        }
    }
}

}  // namespace

void run_supervisor(char* const* argv) {
    sigset_t signals;
    sigfillset(&signals);
    ::sigprocmask(SIG_SETMASK, &signals, nullptr);
    ::prctl(PR_SET_NAME, "supervisor");
    const pid_t lab_pid = ::getppid();

    // Two nested subreapers, so that if either one receives SIGKILL the other still cleans up.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (const pid_t inner_pid = ::fork(); inner_pid < 0) {
        send_report({.spawn_error = errno});
    } else if (inner_pid == 0) {
        ::prctl(PR_SET_CHILD_SUBREAPER, 1);
        supervise_program(argv, lab_pid, signals);
    } else {
        close_output();
        ::waitpid(inner_pid, nullptr, 0);
    }
    kill_descendants();
    ::_exit(0);
}

}  // namespace lab
