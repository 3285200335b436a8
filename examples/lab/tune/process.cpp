#include "tune/process.hpp"

#include "tune/spawn.hpp"
#include "tune/supervisor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

namespace lab {
namespace {

constexpr std::size_t pipe_buffer_size = 1 << 16;
constexpr int poll_interval_ms = 20;
/// The wait in seconds for filters such as `tee` to flush output that cannot affect the score.
constexpr double flush_timeout = 0.25;
/// The wait in seconds for the lab's own signal after a stop signal has ended the program. A batch
/// scheduler signals the processes of a job one at a time, in any order.
constexpr double stop_signal_timeout = 1;

/// Returns whether a signal that also stops the lab ended a process. A shell reports signal N of
/// its child as exit status 128 + N.
bool is_ended_by_stop_signal(int status) {
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}

/// A pipe or a socket pair that the lab reads from. A child process inherits the other end.
class input_channel {
public:
    enum class kind { pipe, socket };

    explicit input_channel(kind type) {
        if ((type == kind::pipe
                 ? ::pipe2(descriptors_, O_CLOEXEC)
                 : ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, descriptors_)) != 0) {
            throw std::system_error{errno, std::generic_category(), "cannot create a pipe"};
        }
        ::fcntl(descriptors_[0], F_SETFL, O_NONBLOCK);
    }
    input_channel(const input_channel&) = delete;
    input_channel& operator=(const input_channel&) = delete;
    ~input_channel() {
        close_read_end();
        close_child_end();
    }

    int get_child_end() const { return descriptors_[1]; }
    void close_child_end() { ::close(std::exchange(descriptors_[1], -1)); }
    void close_read_end() { ::close(std::exchange(descriptors_[0], -1)); }
    bool is_open() const { return descriptors_[0] >= 0; }
    pollfd get_poll_request() const { return {descriptors_[0], POLLIN, 0}; }

    /// Reads once without blocking, and closes the channel at the end of the input.
    std::string read_available() {
        char buffer[pipe_buffer_size];
        const ssize_t size = ::read(descriptors_[0], buffer, sizeof buffer);
        if (size == 0) {
            close_read_end();
        }
        return {buffer, static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
    }

private:
    int descriptors_[2] = {-1, -1};
};

/// A program under a supervisor. The destructor waits until all of its processes are killed.
class supervised_process {
public:
    explicit supervised_process(std::vector<std::string>& arguments) {
        std::string name = supervisor_name;
        std::vector<char*> argv{name.data()};
        for (std::string& argument : arguments) {
            argv.push_back(argument.data());
        }
        argv.push_back(nullptr);
        const auto pid =
            spawn_process("/proc/self/exe", argv.data(),
                          {control.get_child_end(), out.get_child_end(), err.get_child_end()});
        if (!pid) {
            throw std::system_error{pid.error(), std::generic_category(),
                                    "cannot start the supervisor process"};
        }
        supervisor_pid_ = *pid;
        for (input_channel* channel : {&out, &err, &control}) {
            channel->close_child_end();
        }
    }
    supervised_process(const supervised_process&) = delete;
    supervised_process& operator=(const supervised_process&) = delete;
    ~supervised_process() {
        control.close_read_end();
        while (::waitpid(supervisor_pid_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    void wait_for_input() const {
        pollfd events[] = {out.get_poll_request(), err.get_poll_request(),
                           control.get_poll_request()};
        ::poll(events, 3, poll_interval_ms);
    }

    /// Returns nothing while the program runs, then an empty text for success or the failure.
    std::optional<std::string> read_exit_status(const std::string& program_name) {
        const std::string message = control.read_available();
        if (message.size() < sizeof(exit_report)) {
            may_precede_stop_ = !control.is_open();
            return control.is_open() ? std::nullopt
                                     : std::optional{"the supervisor process was killed"};
        }
        exit_report report;
        std::memcpy(static_cast<void*>(&report), message.data(), sizeof report);
        const auto [error, status] = report;
        if (error != 0) {
            std::string cause = fmt::format("cannot run {}: {}", program_name,
                                            std::generic_category().message(error));
            if (error != EAGAIN && error != ENOMEM) {
                throw spawn_error{cause};
            }
            return cause;
        }
        may_precede_stop_ = is_ended_by_stop_signal(status);
        if (WIFSIGNALED(status)) {
            return fmt::format("the program was killed by signal {}", WTERMSIG(status));
        }
        return status == 0 ? ""
                           : fmt::format("the program exited with status {}", WEXITSTATUS(status));
    }

    /// Returns whether the failure may be due to a signal that has yet to reach the lab.
    bool may_precede_stop() const { return may_precede_stop_; }

    input_channel out{input_channel::kind::pipe};
    input_channel err{input_channel::kind::pipe};
    input_channel control{input_channel::kind::socket};

private:
    pid_t supervisor_pid_ = 0;
    bool may_precede_stop_ = false;
};

void warn_of_open_output(double output_timeout) {
    static std::once_flag warned;
    std::call_once(warned, [&] {
        fmt::print(stderr,
                   "antiphase: the program has exited, but a background process keeps its standard "
                   "output open. Such a process is killed {} s after the last score, or at "
                   "--timeout if there is none. If it prints the score, raise --output-timeout; "
                   "otherwise redirect its output.\n",
                   output_timeout);
    });
}

std::string get_last_line(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    return std::string{text.substr(text.find_last_of("\r\n") + 1)};
}

}  // namespace

process_result run_process(std::vector<std::string> arguments, score_parser& parser,
                           const process_timeouts& timeouts, const antiphase::stop_request& stop) {
    const auto start_time = std::chrono::steady_clock::now();
    supervised_process process{arguments};
    std::string error_tail;
    std::optional<std::string> exit_failure;
    double exit_time = 0;
    double last_event_time = 0;  // of the program's exit or the last score, whichever is later
    for (;;) {
        process.wait_for_input();
        const double now =
            std::chrono::duration<double>{std::chrono::steady_clock::now() - start_time}.count();
        if (!exit_failure) {
            exit_failure = process.read_exit_status(arguments[0]);
            exit_time = now;
            last_event_time = now;
        }
        const std::size_t previous_score_count = parser.get_score_count();
        parser.parse_output(process.out.read_available());
        if (parser.get_score_count() > previous_score_count) {
            last_event_time = now;
        }
        error_tail += process.err.read_available();
        error_tail.erase(0, error_tail.size() - std::min(error_tail.size(), pipe_buffer_size));

        // The signal that stops the lab may also have reached the program and truncated its work.
        if (stop.requested()) {
            throw antiphase::cancelled{};
        }
        const double idle_time = now - last_event_time;
        if (process.may_precede_stop() && now - exit_time < stop_signal_timeout) {
            continue;
        }
        const bool has_score = parser.get_score_count() > 0;
        if (exit_failure && (!exit_failure->empty() || !process.out.is_open())) {
            if (!process.err.is_open() || idle_time >= flush_timeout || now > timeouts.run) {
                break;
            }
        } else if ((has_score ? last_event_time : now) > timeouts.run) {
            exit_failure =
                fmt::format("{} exceeded the timeout of {} s",
                            exit_failure ? "a background process" : "the program", timeouts.run);
            break;
        } else if (exit_failure && idle_time >= timeouts.output) {
            warn_of_open_output(timeouts.output);
            if (has_score) {
                break;
            }
        }
    }
    parser.finish_output();
    return {*exit_failure, get_last_line(error_tail)};
}

}  // namespace lab
