#include "lab/tune_project.hpp"

TEST_CASE("lab tune rejects the checkpoint of an edited script, and can start from its genomes") {
    const tune_project project{"n integer 1 1000000", "echo $1"};
    const int best = project.tune_as_json("--evaluations 4")["best"];
    const std::string stored_bytes = read_file(project.get_path("run"));

    project.write_script("echo $(($1 + 7))");
    const lab_output rejected = project.run_tune("--evaluations 9");
    INFO(rejected.err);
    CHECK((!rejected.succeeded && rejected.out.empty()));
    CHECK(rejected.err.contains(fmt::format("stored fitness is {} now gives {}.", best, best + 7)));
    CHECK(rejected.err.contains("--start-from " + project.get_path("run")));
    CHECK_FALSE(rejected.err.contains("antiphase::"));

    const std::string start_flag = "--start-from '" + project.get_path("run") + "'";
    CHECK(project.run_tune(start_flag).err.contains("needs another --checkpoint path"));
    const nlohmann::json restarted = project.tune_as_json(start_flag + " --evaluations 1", "new");
    CHECK((restarted["best"] == best + 7 && restarted["resumed"] == 0));
    CHECK(project.tune_as_json(start_flag + " --evaluations 3", "new")["resumed"] == 1);
    CHECK(read_file(project.get_path("run")) == stored_bytes);
}

TEST_CASE("lab tune rejects a checkpoint of another --label or another --timeout") {
    const tune_project project{"n real 0 1", "echo loss: 3; echo elapsed: 8"};
    project.tune_as_json("--evaluations 2 --label loss");
    const std::string stored_bytes = read_file(project.get_path("run"));
    CHECK(project.run_tune("--label elapsed").err.contains("stored fitness is 3 now gives 8"));
    CHECK(project.run_tune("--label absent").err.contains("now gives a failure (last failure: "));
    const std::string message = project.run_tune("--label loss --timeout 9").err;
    CHECK((message.contains("the timeout 9") && message.contains("--start-from")));
    CHECK(read_file(project.get_path("run")) == stored_bytes);
}

TEST_CASE("lab tune starts again if a script that always failed has been repaired") {
    const tune_project project{"n integer 1 4", "exit 1"};
    CHECK_FALSE(project.run_tune("--evaluations 4").succeeded);
    REQUIRE(std::filesystem::exists(project.get_path("run")));
    project.write_script("echo $1");
    const nlohmann::json result = project.tune_as_json("--evaluations 4");
    CHECK((result["best"] == 1 && result["failed"] == 0 && result["resumed"] == 0));
}

TEST_CASE("lab tune retries stored failures once the script has been repaired") {
    const tune_project project{"n integer 1 6", "[ $1 -gt 2 ] && echo $1"};
    CHECK(project.tune_as_json("")["best"] == 3);
    project.write_script("echo $1");
    const nlohmann::json result = project.tune_as_json("");
    INFO(result.dump());
    CHECK((result["best"] == 1 && result["resumed"] == 6 && result["evaluations"] == 8));
}

TEST_CASE("lab tune reports resumed and verification evaluations") {
    const tune_project project{"n real 0 1", "echo $1"};
    const nlohmann::json first = project.tune_as_json("--evaluations 3");
    CHECK((first["resumed"] == 0 && first["verification_evaluations"] == 0));
    CHECK_FALSE(first.contains("standard_error"));
    const nlohmann::json second = project.tune_as_json("--evaluations 5");
    CHECK((second["resumed"] == 3 && second["verification_evaluations"] == 2));
    CHECK(project.get_call_count() == 5 + 2);
    const std::string text = project.run_tune("--evaluations 6").out;
    CHECK(text.contains("6 (0 failed, 5 from the checkpoint)\nverified by  2 more evaluations"));
}

TEST_CASE("lab tune --noisy reports the mean of new runs with its standard error") {
    const tune_project project{"n real 0 1", "echo $((CALL % 2 * 10))"};
    const nlohmann::json result = project.tune_as_json("--noisy --evaluations 60");
    INFO(result.dump());
    CHECK(result["best"].get<double>() == Approx(5).margin(2));
    CHECK(result["standard_error"].get<double>() > 0);
    CHECK(project.run_tune("--noisy --evaluations 60").out.contains("(standard error "));
}

TEST_CASE("a fatal error during verification is reported in place of the stored result") {
    const tune_project project{"n real 0 1", "echo loss: 1"};
    project.tune_as_json("--evaluations 2");
    const auto check_fatal_error = [&](const char* expected) {
        const lab_output output = project.run_tune("--evaluations 4");
        INFO(output.err);
        CHECK((!output.succeeded && output.out.empty() && output.err.contains(expected)));
    };
    project.write_script("echo loss: 1; echo elapsed: 2");
    check_fatal_error("elapsed");
    std::filesystem::remove(project.get_path("script"));
    check_fatal_error("cannot run");
    project.write_script("echo loss: 1");
    CHECK(project.tune_as_json("--evaluations 4")["resumed"] == 2);
}

TEST_CASE("a second lab tune on the same checkpoint is rejected") {
    const tune_project project{"n real 0 1", ""};
    project.write_script(fmt::format("[ $CALL = 2 ] && '{}' {} 2>'{}'; echo 1", LAB_PROGRAM,
                                     project.format_arguments("--evaluations 1"),
                                     project.get_path("errors")));
    CHECK(project.tune_as_json("--evaluations 3")["evaluations"] == 3);
    CHECK(read_file(project.get_path("errors")).contains("another run is writing to it"));
    CHECK(project.get_call_count() == 3);
}

TEST_CASE("after a stop signal, lab tune saves and reports, and the killed run is no failure") {
    const std::string command = GENERATE(
        as<std::string>{}, "kill -TERM $LAB_PID; kill -TERM $LAB_PID",
        "kill -TERM $LAB_PID; kill -TERM -- -$LAB_PID",  // as `timeout` does
        "kill -HUP $LAB_PID", "kill -QUIT -- -$LAB_PID", "kill -TERM $LAB_PID $$",
        // The lab's signal is sent only after the program has died of its own.
        "(while kill -0 $$; do :; done; kill -TERM $LAB_PID) >/dev/null 2>&1 & kill -TERM $$");
    INFO(command);
    const tune_project project{"n real 0 1",
                               "if [ $CALL = 4 ]; then " + command + "; sleep 60; fi; echo $1"};
    const nlohmann::json stopped = project.tune_as_json("--evaluations 6");
    CHECK(
        (stopped["reason"] == "request" && stopped["evaluations"] == 3 && stopped["failed"] == 0));
    const nlohmann::json resumed = project.tune_as_json("--evaluations 6");
    CHECK((resumed["resumed"] == 3 && resumed["evaluations"] == 6 && resumed["failed"] == 0));
}
