#pragma once

#include <antiphase/experiment/managed_directory.hpp>
#include <antiphase/experiment/tidy_output.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The IOHprofiler format. The keys are those of `ExperimentInfo` in IOHexperimenter's
// include/ioh/logger/analyzer.hpp, which `read_index_file__json` in IOHanalyzer's R/readFiles.R
// reads.
namespace antiphase {
namespace detail {

inline constexpr std::string_view ioh_run_header = "evaluations raw_y\n";

/// IOHanalyzer pools data by function id, so the id depends on the name alone. It is above the ids
/// of IOHprofiler's own suites and fits R's 32-bit integer.
inline std::uint64_t compute_ioh_id(const std::string& name) {
    return 1'000'000'000 + compute_hash(name) % 1'000'000'000;
}

/// The contents of a .dat file, and the "runs" array that describes it.
struct ioh_scenario {
    std::string data;
    nlohmann::ordered_json runs = nlohmann::ordered_json::array();
};

inline ioh_scenario make_ioh_scenario(const cell& cell_results) {
    ioh_scenario scenario;
    for (const run_row& run : cell_results.runs) {
        if (run.curve.empty()) {
            continue;
        }
        scenario.data += ioh_run_header;
        for (const auto& [evaluations, best] : run.curve) {
            scenario.data += format_text("{} {}\n", evaluations, best);
        }
        if (run.curve.back().evaluations < run.evaluations) {
            scenario.data += format_text("{} {}\n", run.evaluations, run.curve.back().best);
        }
        scenario.runs.push_back({{"instance", 1},
                                 {"evals", run.evaluations},
                                 {"best",
                                  {{"evals", run.curve.back().evaluations},
                                   {"y", run.curve.back().best},
                                   {"x", nlohmann::ordered_json::array()}}}});
    }
    return scenario;
}

/// The keys of an index file, except "scenarios".
inline nlohmann::ordered_json make_ioh_index(const problem_facts& problem,
                                             const std::string& configuration_name) {
    return {{"version", "0.3.5"},
            {"suite", "unknown_suite"},
            {"function_id", compute_ioh_id(problem.name)},
            {"function_name", problem.name},
            {"maximization", problem.aim == goal::maximize},
            // Values round-trip. Without this key, readers assume that they were rounded to %.10f.
            {"precision", "%.17g"},
            {"algorithm", {{"name", configuration_name}, {"info", "antiphase"}}},
            {"attributes", nlohmann::ordered_json::array({"evaluations", "raw_y"})}};
}

/// Whether `data` has one block for each element of `runs` that ends with that run's result.
inline bool matches_ioh_runs(std::string_view data, const nlohmann::ordered_json& runs) {
    auto blocks = data | std::views::split(ioh_run_header) | std::views::drop(1);
    return data.starts_with(ioh_run_header) &&
           std::ranges::equal(blocks, runs, [](const auto& block, const auto& run) {
               return std::string_view{block}.ends_with(
                   format_text("{} {}\n", run.at("evals").template get<std::uint64_t>(),
                               run.at("best").at("y").template get<double>()));
           });
}

/// Recognizes the layout without a manifest, configuration_N/IOHprofiler_fM.json: an index file
/// that this library formatted, together with the data files that still agree with it.
inline std::vector<std::string> recognize_ioh_files(const std::filesystem::path& directory) {
    std::vector<std::string> names;
    const auto recognize_index = [&](const std::filesystem::path& index_name) {
        const std::string text = read_regular_file(directory / index_name).value_or("");
        const auto index = nlohmann::ordered_json::parse(text);
        std::vector<std::string> group{index_name.string()};
        bool unmodified =
            format_json(index) + "\n" == text && index.at("algorithm").at("info") == "antiphase";
        for (const auto& scenario : index.at("scenarios")) {
            group.push_back(index_name.parent_path() / scenario.at("path").get<std::string>());
            unmodified = unmodified &&
                         matches_ioh_runs(read_regular_file(directory / group.back()).value_or(""),
                                          scenario.at("runs"));
        }
        if (unmodified) {
            names.append_range(group);
        }
    };
    for (std::size_t k = 1; is_directory(directory / format_text("configuration_{}", k)); ++k) {
        const std::filesystem::path subdirectory = format_text("configuration_{}", k);
        for (const auto& entry : std::filesystem::directory_iterator{directory / subdirectory}) {
            const std::string file_name = entry.path().filename();
            if (!file_name.starts_with("IOHprofiler_f") || !file_name.ends_with(".json")) {
                continue;
            }
            try {
                recognize_index(subdirectory / file_name);
            } catch (const nlohmann::json::exception&) {
                continue;  // a file of another structure is the user's
            }
        }
    }
    return names;
}

}  // namespace detail

/// Writes the runs' curves in the format that IOHanalyzer reads. IOHanalyzer rejects mixed goals,
/// so there is one tree per goal, `minimize/` and `maximize/`, each with a directory per
/// configuration. Runs without a curve (multi-objective, or with no feasible genome) are omitted.
/// Unmodified files from an earlier call are replaced or removed.
/// @param results The results of an experiment with `curves` set.
/// @param output_directory Created if it does not exist.
/// @throws invalid_setting If no run has a curve, or if two cells have the same ids and dimension.
/// @throws std::runtime_error If a file cannot be written, or if one that this function did not
///     write, or that was modified since, would be replaced. In that case nothing is written.
inline void write_ioh(const experiment_results& results,
                      const std::filesystem::path& output_directory) {
    detail::file_map files;
    std::map<std::string, nlohmann::ordered_json> indices;
    for (const problem_results& problem : results.problems) {
        const problem_facts& facts = problem.problem;
        const std::uint64_t function_id = detail::compute_ioh_id(facts.name);
        const std::size_t dimension = std::max<std::size_t>(1, facts.size);
        const std::string data_name =
            detail::format_text("data_f{0}/IOHprofiler_f{0}_DIM{1}.dat", function_id, dimension);
        for (const cell& cell_results : problem.cells) {
            detail::ioh_scenario scenario = detail::make_ioh_scenario(cell_results);
            if (scenario.runs.empty()) {
                continue;
            }
            // Names are arbitrary text, so paths contain only their ids.
            const std::string& configuration_name = cell_results.configuration.name;
            const std::string subdirectory = detail::format_text(
                "{}/configuration_{}/", facts.aim == goal::maximize ? "maximize" : "minimize",
                detail::compute_ioh_id(configuration_name));
            nlohmann::ordered_json& index =
                indices
                    .try_emplace(
                        detail::format_text("{}IOHprofiler_f{}.json", subdirectory, function_id),
                        detail::make_ioh_index(facts, configuration_name))
                    .first->second;
            if (index["function_name"] != facts.name ||
                !files.emplace(subdirectory + data_name, std::move(scenario.data)).second) {
                detail::throw_error(
                    "configuration {} on {} has the same IOHanalyzer ids and dimension as another "
                    "cell; rename the problem or the configuration",
                    configuration_name, problem.title);
            }
            index["scenarios"].push_back({{"dimension", dimension},
                                          {"path", data_name},
                                          {"runs", std::move(scenario.runs)}});
        }
    }
    if (files.empty()) {
        detail::throw_error(
            "IOHanalyzer's format needs curves, but no run has one: set .curves = true");
    }
    for (const auto& [name, index] : indices) {
        files[name] = detail::format_json(index) + "\n";
    }
    detail::managed_directory{output_directory, ".antiphase-ioh", detail::recognize_ioh_files}
        .write_files(files, "");
}

}  // namespace antiphase
