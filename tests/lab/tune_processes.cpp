#include "lab/tune_runner.hpp"

namespace {

/// Tunes a script that starts descendants in its own process group, in another group and in another
/// session, and then runs `last_command`, where $LAB_PID is the lab. Returns what the processes
/// wrote to descriptor 9, once all have closed it.
std::string collect_descendant_output(const std::string& last_command,
                                      const std::string& flags = "") {
    const temporary_file script{R"(
        export descendant='echo; exec >/dev/null 2>&1; sleep 60 && echo survived >&9'
        { sh -c "$descendant" & (set -m; sh -c "$descendant" &); (setsid sh -c "$descendant" &) } | head -n 3
        echo started >&9
        )" + last_command};
    const temporary_file parameters{"n real 0 1"};
    const temporary_file launcher{"ulimit -c 0; export LAB_PID=$$; exec \"$@\""};
    const temporary_file collector{"setsid -w sh \"$@\" 9>&1 >/dev/null | cat"};
    return run_lab(fmt::format("tune '{}' --evaluations 1 {} -- bash '{}'", parameters.get_path(),
                               flags, script.get_path()),
                   fmt::format("sh '{}' '{}'", collector.get_path(), launcher.get_path()))
        .out;
}

}  // namespace

TEST_CASE("no descendant of a tuned program outlives the lab") {
    const std::string last_command = GENERATE(
        as<std::string>{}, "echo 1", "exit 3", "kill -KILL 0", "kill -HUP $LAB_PID; sleep 60",
        "kill -QUIT $LAB_PID; sleep 60", "kill -TERM $LAB_PID $LAB_PID; sleep 60",
        "kill -INT $LAB_PID $LAB_PID; sleep 60", "kill -KILL $LAB_PID; sleep 60",
        "kill -KILL -- -$LAB_PID; sleep 60", "kill -KILL $PPID; sleep 60");
    INFO(last_command);
    CHECK(collect_descendant_output(last_command) == "started\n");
}

TEST_CASE("no descendant of a tuned program outlives its timeout") {
    CHECK_FALSE(collect_descendant_output("sleep 60", "--timeout 1").contains("survived"));
}

TEST_CASE("a failed run is a failure whatever signal state the lab inherits") {
    const std::string launcher =
        GENERATE("", "env --ignore-signal=CHLD,TERM", "env --block-signal");
    INFO(launcher);
    CHECK(get_script_score("echo 1", "", launcher) == "1");
    // LeakSanitizer appends a warning of its own if SIGCHLD is ignored.
    CHECK(get_script_score("echo 1; echo no licence >&2; exit 3", "", launcher)
              .contains("exited with status 3; stderr: \"no licence\"\n"));
    CHECK(
        get_script_score("echo 1; kill -TERM $$", "", launcher).contains("killed by signal 15\n"));
}

TEST_CASE("a run that exceeds the timeout fails despite a score") {
    CHECK(get_script_score("echo 1; sleep 60", "--timeout 0.2").contains("exceeded the timeout"));
    CHECK(get_script_score("while sleep 0.05; do echo 1; done &",
                           "--timeout 0.2 --output-timeout 600")
              .contains("exceeded the timeout"));
}

TEST_CASE("lab tune reports a program that cannot be started") {
    const temporary_file file{"n real 0 1"};
    CHECK(run_lab("tune '" + file.get_path() + "' -- ./absent")
              .err.ends_with("antiphase: cannot run ./absent: No such file or directory\n"));
}
