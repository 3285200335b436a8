// The lab: a command-line interface to antiphase for problem files and external programs.
#include "compare/request.hpp"
#include "solve/request.hpp"
#include "stats/request.hpp"
#include "study/request.hpp"
#include "tune/request.hpp"
#include "tune/supervisor.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <new>
#include <string_view>

namespace {

void add_decimal_option(CLI::App& command, std::string& decimal_mark) {
    command.add_option("--decimal", decimal_mark, "The decimal mark, if the file is ambiguous")
        ->check(CLI::IsMember({".", ","}));
}

void add_ga_options(CLI::App& command, lab::ga_settings& settings) {
    const lab::operator_names bits = lab::get_bit_operator_names();
    const lab::operator_names tours = lab::get_tour_operator_names();
    CLI::App& group = *command.add_option_group("Simple GA");
    group.add_option("--population", settings.population, "Number of individuals");
    group.add_option("--elites", settings.elites,
                     "Number of best individuals that survive unchanged");
    group.add_option("--selection", settings.selection, lab::get_selection_usage());
    group.add_option("--crossover", settings.crossover,
                     fmt::format("Bits: {}\nTours: {}", bits.crossovers, tours.crossovers));
    group.add_option("--mutation", settings.mutation,
                     fmt::format("Bits: {}\nTours: {}", bits.mutations, tours.mutations));
    group.add_option("--p-cx", settings.p_cx, "Crossover probability per pair");
    group.add_option("--p-m", settings.p_m, "Mutation probability per gene, or per tour");
}

void add_solve_command(CLI::App& lab, lab::solve_request& request) {
    CLI::App& solve = *lab.add_subcommand(
        "solve", "Optimise the problem in a DIMACS CNF, WCNF, TSPLIB or knapsack file");
    solve.add_option("FILE", request.file, "The problem file")->required();
    solve.add_option("--index", request.index, "Zero-based index of the knapsack in the file");
    solve.add_option("--svg", request.svg, "Write the tour to this SVG file");
    solve.add_flag("--json", request.json, "Print the result as one JSON object");
    solve.add_option("--seed", request.seed, "Random seed; generated and reported if omitted")
        ->check(CLI::NonNegativeNumber);
    solve.add_option("--seconds", request.seconds, "Time limit; 10 if no limit is given");
    solve.add_option("--generations", request.generations, "Limit on generations");
    solve.add_option("--evaluations", request.evaluations, "Limit on evaluations");
    solve.add_option("--threads", request.threads,
                     "Number of evaluation threads; 0 for one per core");
    add_ga_options(solve, request);
    solve.callback([&request] { lab::run_solve_command(request); });
}

void add_tune_command(CLI::App& lab, lab::tune_request& request) {
    CLI::App& tune = *lab.add_subcommand(
        "tune", "Optimise the parameters of a program: tune FILE -- PROGRAM ARGS...");
    tune.add_option("FILE", request.file, "A line for each parameter, such as: rate log 1e-6 1")
        ->required();
    tune.add_option("PROGRAM", request.command,
                    "{name} is replaced by a value, and other parameters are appended as "
                    "--name=value; the last output line is the score")
        ->required();
    tune.add_option_function<std::string>(
        "--label",
        [&request](const std::string& label) {
            request.label = label.substr(0, label.find_last_not_of(":= ") + 1);
        },
        "The label of the score in the output, such as loss for 'loss: 0.25'");
    tune.add_option("--objective", request.objectives,
                    "Once for each objective: its label, as LABEL, LABEL:min or LABEL:max")
        ->allow_extra_args(false)
        ->excludes("--label");
    tune.add_option("--constraint", request.constraints,
                    "Once for each constraint on a labelled number: 'LABEL<=X' or 'LABEL>=X'")
        ->allow_extra_args(false);
    add_decimal_option(tune, request.decimal_mark);
    tune.add_flag("--maximize", request.maximize, "A higher score is better");
    tune.add_flag("--noisy", request.noisy, "The same parameter values can give different scores");
    tune.add_flag("--json", request.json, "Print the result as one JSON object");
    tune.add_option("--seed", request.seed, "Random seed; generated and reported if omitted")
        ->check(CLI::NonNegativeNumber);
    tune.add_option("--evaluations", request.evaluations,
                    "Limit on runs; 200 if no limit is given");
    tune.add_option("--seconds", request.seconds, "No run starts after this time");
    tune.add_option("--target", request.target, "Stop when this score is reached");
    tune.add_option("--jobs", request.jobs, "Number of concurrent runs; one per core by default");
    tune.add_option(
        "--max-pending", request.max_pending,
        "Use results in a fixed order, with this many pending, so that the seed fixes the search");
    tune.add_option("--timeout", request.timeout, "Seconds after which a run is killed")
        ->capture_default_str();
    tune.add_option(
            "--output-timeout", request.output_timeout,
            "Seconds to wait for a further score from background processes after the program exits")
        ->capture_default_str();
    tune.add_option("--retries", request.retries, "Maximum number of retries of a failed run");
    tune.add_option("--checkpoint", request.checkpoint, "Save to this file, and resume from it");
    tune.add_option("--start-from", request.start_from,
                    "Start a new search from the best parameter values in this checkpoint");
    tune.add_option("--results", request.results,
                    "A CSV file of earlier results, such as a log; may be repeated")
        ->allow_extra_args(false);
    tune.add_option("--log", request.log, "Append each run to this CSV or .jsonl file");
    tune.add_option("--report", request.report, "Write a report to this directory");
    tune.callback([&request] { lab::run_tune_command(request); });
}

void add_experiment_options(CLI::App& command, lab::experiment_request& request) {
    command.add_option("--runs", request.runs, "Runs of each configuration");
    command.add_option("--seed", request.seed, "Base seed, from which each run's seed is derived")
        ->check(CLI::NonNegativeNumber)
        ->capture_default_str();
    command.add_option("--threads", request.threads, "Number of threads; one per core by default");
    command.add_option("--out", request.output_directory,
                       "Output directory for the report and the stored runs; an interrupted "
                       "command resumes from it");
}

CLI::App& add_experiment_command(CLI::App& lab, const char* name, const char* description,
                                 lab::compare_request& request) {
    CLI::App& command = *lab.add_subcommand(name, description);
    command
        .add_option("PROBLEM", request.problems,
                    "A file as for solve, or: " + lab::get_problem_usage())
        ->required();
    command.add_option("--evaluations", request.evaluations,
                       "Each run's budget; 20,000 if none is given");
    command.add_option("--generations", request.generations,
                       "Limit on generations, which gives larger populations more evaluations");
    command.add_option("--target", request.target, "A fitness that counts as success");
    command
        .add_option("--coding", request.coding,
                    "For numerical problems: gray[:BITS], binary[:BITS], real")
        ->capture_default_str();
    command.add_option("--index", request.index, "Zero-based index of the knapsack in a file");
    command.add_flag("--json", request.json, "Print the runs as JSON");
    command.add_flag("--ioh", request.ioh, "Also write the runs for IOHanalyzer");
    add_experiment_options(command, request);
    add_ga_options(command, request.common);
    return command;
}

void add_compare_and_sweep_commands(CLI::App& lab, lab::compare_request& request) {
    CLI::App& compare = add_experiment_command(
        lab, "compare", "Compare configurations over many runs, and write a report", request);
    compare
        .add_option("--config", request.configurations,
                    "Repeatable: settings, as in 'p_m=0.95 elites=6', or one of " +
                        lab::get_algorithm_usage())
        ->allow_extra_args(false);
    compare.callback([&request] { lab::run_compare_command(request); });

    CLI::App& sweep = add_experiment_command(
        lab, "sweep", "Compare every combination of some settings, and write a report", request);
    sweep
        .add_option("--vary", request.axes,
                    "One per setting: p_m=0:1:0.05, or selection=rank,tournament:4")
        ->allow_extra_args(false);
    sweep.callback([&request] { lab::run_sweep_command(request); });
}

void add_stats_command(CLI::App& lab, lab::stats_request& request) {
    CLI::App& stats = *lab.add_subcommand("stats", "Test whether the groups in a CSV file differ");
    stats.add_option("FILE", request.file, "A row for each observation")->required();
    stats.add_option("--group", request.group, "The column of group names")->required();
    stats.add_option("--value", request.value, "The column of numbers")->required();
    add_decimal_option(stats, request.decimal_mark);
    stats.add_flag("--json", request.json, "Print the result as one JSON object");
    stats.callback([&request] { lab::run_stats_command(request); });
}

void add_study_command(CLI::App& lab, lab::study_request& request) {
    CLI::App& study =
        *lab.add_subcommand("study", "Reproduce a published study, and write a report");
    study.add_option("NAME", request.name)
        ->required()
        ->check(CLI::IsMember(lab::get_study_names()));
    study.add_option("FILE,--file", request.file,
                     "For neuroevolution a CSV file, and for tsp-tuning a TSPLIB file");
    study.add_flag("--full", request.full, "Run the full size, which takes minutes");
    add_experiment_options(study, request);
    CLI::App& columns = *study.add_option_group("Columns of the CSV file");
    columns.add_option("--tag", request.columns.tag, "The column of tag names")
        ->capture_default_str();
    columns
        .add_option("--time", request.columns.time,
                    "The time columns, coarsest first, as in year,quarter")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->capture_default_str();
    columns
        .add_option("--count,--share", request.columns.count, "The column of counts or fractions")
        ->capture_default_str();
    add_decimal_option(columns, request.columns.decimal_mark);
    study.callback([&request] { lab::run_study_command(request); });
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::string_view{argv[0]} == lab::supervisor_name) {
        lab::run_supervisor(argv + 1);
    }
    CLI::App lab{"Solves problem files, tunes programs and compares algorithms", "antiphase"};
    lab.require_subcommand(1);
    lab::solve_request solve_request;
    add_solve_command(lab, solve_request);
    lab::tune_request tune_request;
    add_tune_command(lab, tune_request);
    lab::compare_request compare_request;
    add_compare_and_sweep_commands(lab, compare_request);
    lab::stats_request stats_request;
    add_stats_command(lab, stats_request);
    lab::study_request study_request;
    add_study_command(lab, study_request);
    try {
        lab.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return lab.exit(error);
    } catch (const std::bad_alloc&) {
        fmt::print(stderr, "antiphase: out of memory; reduce the problem size or --population\n");
        return 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "antiphase: {}\n", error.what());
        return 1;
    }
    if (std::fflush(stdout) != 0) {
        std::perror("antiphase: cannot write the result to standard output");
        return 1;
    }
}
