#pragma once

#include "settings/experiment_request.hpp"

#include <antiphase/experiment.hpp>
#include <antiphase/observers/ctrl_c.hpp>
#include <antiphase/runtime/any_fitness.hpp>
#include <antiphase/runtime/any_recipe.hpp>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace lab {

namespace ga = antiphase;

/// Type-erased, so that together with `any_recipe` the engine is instantiated once per space.
template <ga::search_space Space>
using any_problem = ga::test_problem<Space, ga::any_fitness<Space>>;

using gray_reals = ga::coded_reals<ga::coding::gray>;
using binary_reals = ga::coded_reals<ga::coding::binary>;

template <ga::search_space Space>
any_problem<Space> make_problem_with_optimum(const std::string& name, const Space& space,
                                             const auto& problem) {
    return any_problem<Space>{name, space, problem, problem.aim}.optimum(problem.optimum());
}

/// Runs a command's experiments with a progress bar, stores each run in the output directory, and
/// stops on Ctrl-C.
class experiment_context {
public:
    experiment_context(const experiment_request& request, const std::string& name)
        : request_{request},
          output_directory_{request.output_directory.value_or(name + "-report")} {}

    const std::filesystem::path& get_output_directory() const { return output_directory_; }
    std::int64_t get_run_count(std::int64_t default_count) const {
        return request_.runs.value_or(default_count);
    }

    ga::experiment_options make_options(ga::experiment_options options) const {
        options.runs = request_.runs ? ga::count{*request_.runs} : options.runs;
        options.seed = request_.seed;
        options.folder = output_directory_;
        options.threads = request_.threads;
        options.stop = &stop_;
        options.progress = ga::progress_bar{};
        return options;
    }

    ga::experiment_results run_experiment(const ga::experiment& experiment) const {
        ga::experiment_results results = experiment.run();
        throw_if_stopped();
        return results;
    }

    void throw_if_stopped() const {
        if (stop_.requested()) {
            throw std::runtime_error{"interrupted; rerun the command to resume from the runs in " +
                                     output_directory_.string()};
        }
    }

private:
    experiment_request request_;
    std::filesystem::path output_directory_;
    ga::ctrl_c stop_;
};

}  // namespace lab
