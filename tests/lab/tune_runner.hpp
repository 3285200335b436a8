#pragma once

#include "lab/lab_runner.hpp"

/// Tunes a Bash script, whose first argument is the parameter `n`. `launcher` precedes the lab on
/// the command line.
inline lab_output tune_script(const std::string& parameters, const std::string& script,
                              const std::string& flags, const std::string& launcher = "") {
    const temporary_file parameter_file{parameters};
    const temporary_file script_file{script};
    return run_lab(fmt::format("tune '{}' --json --seed 1 {} -- bash '{}' {{n}}",
                               parameter_file.get_path(), flags, script_file.get_path()),
                   launcher);
}

/// Runs `script` once, and returns its score as text, or the lab's standard error if it fails.
inline std::string get_script_score(const std::string& script, const std::string& flags = "",
                                    const std::string& launcher = "") {
    const lab_output output =
        tune_script("n real 0 1", script, "--evaluations 1 " + flags, launcher);
    return output.succeeded
               ? fmt::format("{}", nlohmann::json::parse(output.out)["best"].get<double>())
               : output.err;
}
