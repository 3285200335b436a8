#pragma once

#include <antiphase/detail/errors.hpp>
#include <antiphase/evaluation/stop_request.hpp>

#include <signal.h>

#include <atomic>
#include <cstddef>
#include <iterator>
#include <stdexcept>

namespace antiphase {

/// While it exists, SIGINT, SIGTERM, SIGHUP and SIGQUIT are stop requests: pass its address as
/// `.stop`. Only a second Ctrl-C ends the program, because `timeout` and Slurm repeat SIGTERM. An
/// ignored SIGHUP, as under `nohup`, stays ignored.
class ctrl_c : public stop_request {
public:
    /// @throws std::logic_error if another `ctrl_c` exists
    ctrl_c() {
        if (ctrl_c* expected = nullptr; !instance.compare_exchange_strong(expected, this)) {
            detail::throw_error<std::logic_error>(
                "there is a ctrl_c already, and runs must share it");
        }
        for (std::size_t i = 0; i < std::size(signals); ++i) {
            ::sigaction(signals[i], nullptr, &previous_actions_[i]);
            if (signals[i] != SIGHUP || previous_actions_[i].sa_handler != SIG_IGN) {
                struct sigaction action{};
                action.sa_handler = handle_signal;
                action.sa_flags =
                    static_cast<int>(SA_RESTART | (signals[i] == SIGINT ? SA_RESETHAND : 0));
                ::sigaction(signals[i], &action, nullptr);
            }
        }
    }

    ctrl_c(const ctrl_c&) = delete;
    ctrl_c& operator=(const ctrl_c&) = delete;

    ~ctrl_c() {
        for (std::size_t i = 0; i < std::size(signals); ++i) {
            ::sigaction(signals[i], &previous_actions_[i], nullptr);
        }
        instance = nullptr;
    }

private:
    static constexpr int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

    static void handle_signal(int /*signal*/) {
        if (ctrl_c* const stop = instance) {
            stop->request();
        }
    }

    static inline std::atomic<ctrl_c*> instance = nullptr;
    struct sigaction previous_actions_[std::size(signals)]{};
};

}  // namespace antiphase
