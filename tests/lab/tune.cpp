#include "lab/tune_runner.hpp"

TEST_CASE("lab tune finds the optimum despite crashes, timeouts and invalid output") {
    const lab_output output = tune_script("n integer 1 12\nkind choice a \"$(exit 1); {n}\"", R"sh(
        case $1 in 1) kill -9 $$;; 2) exec sleep 60;; 3) echo -9; echo error 42; exit;; 4) echo -9; exit 1;; 5) echo nan; exit;; esac
        sleep 60 >/dev/null 2>&1 &
        echo starting
        if [ "$2" = '--kind=$(exit 1); {n}' ]; then echo "loss = $(( ($1 - 8) * ($1 - 8) ))"; else echo 50; fi)sh",
                                          "--timeout 1 --jobs 4");
    INFO(output.err);
    const nlohmann::json result = nlohmann::json::parse(output.out);
    CHECK(result["best"] == 0);
    CHECK(result["solution"].dump() == R"({"kind":"$(exit 1); {n}","n":8})");
    CHECK(
        (result["evaluations"] == 24 && result["failed"] == 10 && result["reason"] == "exhausted"));
}

TEST_CASE("lab tune prints the parsed space") {
    CHECK(tune_script("n,integer,1,2\nsolver,choice,cg,trust region", "echo 1", "")
              .err.contains("n integer 1 2\nsolver choice \"cg\" \"trust region\"\n"));
}

TEST_CASE("after SIGINT, lab tune reports its best result and resumes from its checkpoint") {
    const temporary_file file{"n real 0 1\nm real 0 1"};
    const temporary_file call_log{""};
    const temporary_file program{fmt::format(
        "echo >> '{0}'; if [ $(wc -l < '{0}') = 11 ]; then kill -INT $PPID; sleep 60; fi; echo $1",
        call_log.get_path())};
    const temporary_file checkpoint_file{""};
    std::filesystem::remove(checkpoint_file.get_path());
    const auto run_tune = [&](const std::string& flags, const char* extra_argument = "") {
        return run_lab(fmt::format(
            "tune '{}' --json --seed 1 --jobs 1 --evaluations 30 {} -- sh '{}' {{n}} {}",
            file.get_path(), flags, program.get_path(), extra_argument));
    };
    const std::string checkpoint_flag = "--checkpoint '" + checkpoint_file.get_path() + "'";
    const nlohmann::json stopped = nlohmann::json::parse(run_tune(checkpoint_flag).out);
    CHECK(
        (stopped["reason"] == "request" && stopped["evaluations"] == 10 && stopped["failed"] == 0));
    CHECK(run_tune(checkpoint_flag, "other").err.find("the command") != std::string::npos);
    write_file(call_log.get_path(), std::string(11, '\n'));  // discards the verification calls
    nlohmann::json resumed = nlohmann::json::parse(run_tune(checkpoint_flag).out);
    CHECK((resumed["resumed"] == 10 && resumed["verification_evaluations"] == 2));
    CHECK(std::ssize(call_log.get_text()) == 31 + 2);
    resumed["resumed"] = resumed["verification_evaluations"] = 0;
    CHECK(resumed == nlohmann::json::parse(run_tune("").out));
}
