#include "support/testing.hpp"

#include <antiphase/watch.hpp>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <initializer_list>
#include <string>

namespace {

/// Raises the signals in a child process that has a `ctrl_c`, and returns its wait status. It exits
/// with 1 if a stop was requested.
int raise_in_child(std::initializer_list<int> signals, bool ignores_hangup = false) {
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGHUP, ignores_hangup ? SIG_IGN : SIG_DFL);
        const ga::ctrl_c stop;
        for (const int number : signals) {
            raise(number);
        }
        _exit(stop.requested() ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

struct hook_recorder {
    std::string* calls;

    void begin(const auto& /*run*/) const { *calls += "begin "; }
    void operator()(const auto& /*run*/) const { *calls += "generation "; }
    void end(const auto& /*run*/) const { *calls += "end"; }
};

}  // namespace

TEST_CASE("repeated termination signals request a stop, and only a second Ctrl-C kills") {
    for (const int number : {SIGTERM, SIGHUP, SIGQUIT}) {
        const int status = raise_in_child({number, number, SIGINT, number});
        CHECK((WIFEXITED(status) && WEXITSTATUS(status) == 1));
    }
    const int status = raise_in_child({SIGINT, SIGINT});
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
    CHECK(raise_in_child({SIGHUP}, true) == 0);
}

TEST_CASE("begin and end hooks that take only the engine are called") {
    std::string calls;
    ga::maximize(ga::simple_ga(ga::bits{8}), ones, {.generations = 1}, hook_recorder{&calls});
    CHECK(calls == "begin generation generation end");
}
