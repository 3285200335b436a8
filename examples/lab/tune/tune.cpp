#include "formats/parameter_file.hpp"
#include "settings/stop_signals.hpp"
#include "tune/objective.hpp"
#include "tune/observers.hpp"
#include "tune/request.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/report/run_report.hpp>
#include <antiphase/watch.hpp>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>

namespace lab {
namespace {

namespace ga = antiphase;

/// The population of a multi-objective search, which is small because runs are few.
constexpr std::size_t pareto_population = 24;

std::string dump_json(const nlohmann::ordered_json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Converts scores to what a fitness function returns.
template <std::copyable Value>
ga::constrained<Value> make_outcome(const program_scores& scores) {
    ga::constrained<Value> outcome;
    if constexpr (std::same_as<Value, double>) {
        outcome.value = scores.objectives[0];
    } else {
        outcome.value = scores.objectives;
    }
    for (const double excess : scores.excesses) {
        outcome.at_most(excess, 0);
    }
    return outcome;
}

ga::run_options make_run_options(const tune_request& request, const ga::stop_request& stop) {
    const std::uint64_t jobs = ga::count{request.jobs}.checked("jobs", 0, 256);
    const bool has_several_jobs = (jobs > 0 ? jobs : std::thread::hardware_concurrency()) > 1;
    return {.seed = request.seed,
            .evaluations = request.evaluations || request.seconds ? request.evaluations : 200,
            .target = request.target,
            .time = request.seconds,
            .threads = jobs,
            .stop = &stop,
            .max_pending = request.max_pending,
            .ordering = has_several_jobs && !request.max_pending ? ga::result_order::completion
                                                                 : ga::result_order::identifier};
}

ga::trial_names make_trial_names(const program_objective& program) {
    ga::trial_names names;
    for (const objective_term& objective : program.get_objectives()) {
        const std::string label = objective.label.value_or("");
        names.objectives.push_back(label.empty() ? "objective" : label);
    }
    for (const constraint_term& constraint : program.get_constraints()) {
        names.constraints.push_back(constraint.format_text());
    }
    return names;
}

template <std::copyable Value>
auto read_observations(const tune_request& request, const ga::parameters& space,
                       const program_objective& program) {
    std::vector<std::pair<ga::parameter_set, ga::constrained<Value>>> observations;
    for (const std::string& path : request.results) {
        if (path == request.log && !std::filesystem::exists(path)) {
            continue;  // the first of several commands that share one log
        }
        const earlier_results results =
            read_earlier_results(text_reader::open(path), space, program.get_objectives(),
                                 program.get_constraints(), request.decimal_mark);
        fmt::print(stderr, "antiphase: {}", results.summary);
        for (const auto& [values, scores] : results.rows) {
            observations.emplace_back(values, make_outcome<Value>(scores));
        }
    }
    return observations;
}

/// Replaces the library's advice for a changed fitness function, which is C++, with the flags.
std::string describe_checkpoint_error(std::string_view message, const tune_request& request,
                                      const std::string& last_failure) {
    const std::size_t advice_index = message.rfind(". To continue from its genomes");
    if (advice_index == std::string_view::npos && !message.contains("the command") &&
        !message.contains("the timeout") && !message.contains("the objectives and constraints")) {
        return std::string{message};
    }
    return fmt::format(
        "{}{}. The file is unchanged. To resume it, restore the program and its flags{}. To start "
        "a new search from its best parameter values, pass --start-from {} and another "
        "--checkpoint path",
        message.substr(0, advice_index),
        last_failure.empty() ? "" : " (last failure: " + last_failure + ")",
        advice_index == std::string_view::npos ? "" : ", including --label",
        request.checkpoint.value_or("FILE"));
}

/// Renames the members of the library's JSON to those of `lab solve`.
std::string build_json(const std::string& result_json, const ga::trial_names& names,
                       bool is_noisy) {
    auto source = nlohmann::ordered_json::parse(result_json);
    nlohmann::ordered_json json;
    if (source.contains("front")) {
        for (const auto& point : source["front"]) {
            nlohmann::ordered_json objectives;
            for (std::size_t k = 0; k < names.objectives.size(); ++k) {
                objectives[names.objectives[k]] = point["objectives"][k];
            }
            json["front"].push_back({{"objectives", objectives}, {"solution", point["genome"]}});
        }
    } else {
        json = {{"best", source["fitness"].get<double>()}, {"solution", source["best"]}};
    }
    for (const char* key : {"evaluations", "failed", "retries", "resumed",
                            "verification_evaluations", "method", "reason", "seed"}) {
        json[key] = source[key];
    }
    if (!names.constraints.empty()) {
        json["feasible"] = source["feasible"];
        json["violation"] = source["violation"];
    }
    if (is_noisy) {
        json["standard_error"] = source["standard_error"];
    }
    return dump_json(json);
}

/// Runs the search, and prints its result.
template <ga::recipe Recipe, ga::direction_type Direction>
void run_search(Recipe recipe, const Direction& direction, const tune_request& request,
                program_objective& program, const ga::stop_request& stop) {
    using value =
        std::conditional_t<std::same_as<Direction, ga::goal>, double, std::vector<double>>;
    const ga::guarded fitness{std::function{[&](ga::parameter_view values) {
                                  return make_outcome<value>(program(values));
                              }},
                              ga::on_failure::worst, request.retries};
    const ga::trial_names names = make_trial_names(program);
    search_record record{{}, dump_json(request.command), request.timeout, ""};
    if (names.objectives.size() > 1 || !names.constraints.empty()) {
        record.terms = dump_json({names.objectives, names.constraints});
    }
    search_files files;
    if (request.checkpoint) {
        files.checkpoint.emplace(*request.checkpoint, 10);
    }
    if (request.log) {
        files.log.emplace(*request.log, names);
    }
    try {
        if (request.start_from) {
            recipe = recipe.start_from(ga::load_genomes(recipe, *request.start_from));
        }
        const auto observations = read_observations<value>(request, recipe.space(), program);
        // The files precede the progress line, whose terminal or pipe a signal may have closed.
        const auto result =
            ga::optimize(ga::with_observations(recipe, observations), direction, fitness,
                         make_run_options(request, stop), record, files, ga::progress_line{});
        if (result.evaluations == result.resumed) {
            program.rethrow_fatal_error();  // from verification, so the result is unverified
        }
        if (result.failed > 0 && !fitness.last_error().empty()) {
            fmt::print(stderr, "antiphase: {} of {} runs failed; last failure: {}\n", result.failed,
                       result.evaluations, fitness.last_error());
        }
        fmt::print("{}\n", request.json ? build_json(ga::format_json(result), names, request.noisy)
                                        : to_string(result));
        if (request.report) {
            fmt::print(stderr, "antiphase: the report is {}\n",
                       ga::write_run_report(*request.report, record, result, names).string());
        }
    } catch (const ga::no_result&) {
        program.rethrow_fatal_error();
        throw;
    } catch (const ga::checkpoint_error& error) {
        program.rethrow_fatal_error();
        throw std::runtime_error{
            describe_checkpoint_error(error.what(), request, fitness.last_error())};
    }
    program.rethrow_fatal_error();
}

void validate_request(const tune_request& request) {
    if (!(request.timeout > 0)) {
        throw std::invalid_argument{
            fmt::format("--timeout is {}, but must be positive", request.timeout)};
    }
    if (!(request.output_timeout > 0)) {
        throw std::invalid_argument{
            fmt::format("--output-timeout is {}, but must be positive", request.output_timeout)};
    }
    if (request.objectives.size() > 1 && (request.noisy || request.target)) {
        throw std::invalid_argument{fmt::format("{} needs one objective, but there are {}",
                                                request.noisy ? "--noisy" : "--target",
                                                request.objectives.size())};
    }
    if (std::error_code ignored_error;
        request.start_from && request.checkpoint &&
        std::filesystem::equivalent(*request.start_from, *request.checkpoint, ignored_error)) {
        throw std::invalid_argument{
            fmt::format("--start-from and --checkpoint are both {}, but a new search needs another "
                        "--checkpoint path",
                        *request.checkpoint)};
    }
}

}  // namespace

void run_tune_command(const tune_request& request) {
    validate_request(request);
    const ga::parameters space =
        read_parameters(text_reader::open(request.file), request.decimal_mark);
    fmt::print(stderr, "antiphase: the parameter space is\n{}", format_parameters(space));
    ga::stop_request& stop = install_stop_handlers();
    program_objective program{request, stop};
    if (request.report) {
        std::filesystem::create_directories(*request.report);  // fails before any run
    }
    std::vector<ga::goal> directions(program.get_objectives().size());
    std::ranges::transform(program.get_objectives(), directions.begin(),
                           &objective_term::direction);
    if (directions.size() > 1) {
        run_search(ga::default_front_recipe(space).population(pareto_population),
                   ga::goals{directions}, request, program, stop);
    } else if (request.noisy) {
        run_search(ga::default_recipe<ga::noise::present>(space), directions[0], request, program,
                   stop);
    } else {
        run_search(ga::default_recipe(space), directions[0], request, program, stop);
    }
}

}  // namespace lab
