#include "support/testing.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>

// The condition under which ANTIPHASE_ASSERT is enabled.
#if defined(_GLIBCXX_ASSERTIONS) || (!defined(NDEBUG) && !defined(__OPTIMIZE__))

namespace {

/// Runs `action` in a child process. Returns its standard error if it aborted, and otherwise "".
std::string get_abort_message(std::invocable auto action) {
    int pipe_ends[2];
    REQUIRE(pipe(pipe_ends) == 0);
    const pid_t child_pid = fork();
    if (child_pid == 0) {
        const rlimit no_core_dump{0, 0};
        setrlimit(RLIMIT_CORE, &no_core_dump);
        std::signal(SIGABRT, SIG_DFL);  // Catch2's handler would report a test failure
        dup2(pipe_ends[1], STDERR_FILENO);
        static_cast<void>(action());
        _exit(0);
    }
    close(pipe_ends[1]);
    std::string message;
    for (char character = 0; read(pipe_ends[0], &character, 1) == 1;) {
        message += character;
    }
    close(pipe_ends[0]);
    REQUIRE(child_pid > 0);
    int status = 0;
    REQUIRE(waitpid(child_pid, &status, 0) == child_pid);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT ? message : "";
}

}  // namespace

TEST_CASE("a violated precondition aborts and prints its condition") {
    const auto check_aborts = [](const std::string& condition, auto action) {
        const std::string message = get_abort_message(action);
        CAPTURE(condition, message);
        CHECK(message.contains("antiphase precondition failed: " + condition));
    };
    ga::bit_string genome{10};
    ga::bit_store store{4, 10};
    const ga::genome_range range{store, 0, 2};
    ga::rng random{1};

    CHECK(get_abort_message([&] { return genome[9]; }).empty());
    check_aborts("index < size_", [&] { return genome[10]; });
    check_aborts("index < size_", [&] { genome.flip(10); });
    check_aborts("first < size_ && width <= size_ - first", [&] { return genome.field(8, 3); });
    check_aborts("a.size() == b.size()", [&] { ga::hamming_distance(genome, ga::bit_string{9}); });
    check_aborts("first <= size_ && row_count <= size_ - first", [&] { return store[4]; });
    check_aborts("genome.size() == length_", [&] { store.assign(0, ga::bit_string{9}); });
    check_aborts("index < size_", [&] { return range[2]; });
    check_aborts("offset <= size_ && size <= size_ - offset", [&] { return range.subrange(1, 2); });
    check_aborts("bound > 0", [&] { return random.below(0); });
    check_aborts("bound > 0", [&] { return random.two_below(0); });
}

#endif
