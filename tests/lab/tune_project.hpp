#pragma once

#include "lab/lab_runner.hpp"

/// A parameter file, a script and a checkpoint that several `lab tune` commands share. The script
/// gets the parameter `n` as $1, the number of its call as $CALL and the lab's ID as $LAB_PID.
class tune_project {
public:
    tune_project(const std::string& parameters, const std::string& script) {
        write_file(directory_ / "parameters", parameters);
        write_file(directory_ / "launcher", "ulimit -c 0; export LAB_PID=$$; exec \"$@\"");
        write_script(script);
    }

    void write_script(const std::string& script) const {
        write_file(get_path("script"),
                   fmt::format("#!/bin/bash\necho >> '{0}'; CALL=$(wc -l < '{0}')\n{1}\n",
                               get_path("calls"), script));
        std::filesystem::permissions(get_path("script"), std::filesystem::perms::owner_all);
    }

    std::string get_path(const std::string& name) const { return directory_ / name; }
    std::size_t get_call_count() const { return read_file(get_path("calls")).size(); }

    /// Returns the arguments of the lab, with the checkpoint file `checkpoint_name`.
    std::string format_arguments(const std::string& flags,
                                 const std::string& checkpoint_name = "run") const {
        return fmt::format("tune '{}' --seed 1 --jobs 1 --checkpoint '{}' {} -- '{}' {{n}}",
                           get_path("parameters"), get_path(checkpoint_name), flags,
                           get_path("script"));
    }

    /// Runs the lab as the leader of its own process group, with default signal actions.
    lab_output run_tune(const std::string& flags,
                        const std::string& checkpoint_name = "run") const {
        return run_lab(format_arguments(flags, checkpoint_name),
                       fmt::format("env --default-signal setsid -w sh '{}'", get_path("launcher")));
    }

    /// As `run_tune`, for a command that must succeed.
    nlohmann::json tune_as_json(const std::string& flags,
                                const std::string& checkpoint_name = "run") const {
        const lab_output output = run_tune("--json " + flags, checkpoint_name);
        INFO(output.err);
        REQUIRE(output.succeeded);
        return nlohmann::json::parse(output.out);
    }

private:
    temporary_directory directory_;
};
