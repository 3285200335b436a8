#pragma once

#include <antiphase/experiment/configuration.hpp>
#include <antiphase/experiment/run_row.hpp>
#include <antiphase/experiment/test_problem.hpp>

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {

namespace detail {

template <std::copyable T, std::invocable<const T&> GetName>
const T& find_by_name(const std::vector<T>& items, const char* kind, std::string_view name,
                      GetName get_name) {
    if (const auto match = std::ranges::find(items, name, get_name); match != items.end()) {
        return *match;
    }
    constexpr std::size_t max_listed_names = 12;
    std::string names;
    for (const std::string& known_name :
         items | std::views::take(max_listed_names) | std::views::transform(get_name)) {
        names += format_text("{}'{}'", names.empty() ? "" : ", ", known_name);
    }
    throw_error("there is no {} named '{}'; the names are {}{}", kind, name, names,
                items.size() > max_listed_names ? ", ..." : "");
}

}  // namespace detail

/// The runs of one configuration on one problem.
struct cell {
    configuration_label configuration;
    std::vector<run_row> runs{};

    /// Returns each run's `best`.
    std::vector<double> bests() const {
        return runs | std::views::transform(&run_row::best) | std::ranges::to<std::vector>();
    }

    /// Returns one probe value of each run.
    /// @param index The index in `run_row::measured`.
    /// @throws std::out_of_range If a run has no value at `index`.
    std::vector<double> measured(std::size_t index) const {
        const auto get_value = [&](const run_row& run) { return run.measured.at(index); };
        return runs | std::views::transform(get_value) | std::ranges::to<std::vector>();
    }
};

/// The cells of one problem.
struct problem_results {
    problem_facts problem;
    std::string title;  ///< the problem's name, with its size if another problem has the same name
    std::vector<cell> cells{};

    /// Returns a configuration's cell.
    /// @param configuration_name The `name` of its label.
    /// @throws invalid_setting If no cell has that name.
    const cell& operator[](std::string_view configuration_name) const {
        return detail::find_by_name(cells, "configuration", configuration_name,
                                    [](const cell& item) { return item.configuration.name; });
    }
};

/// The results of an experiment. Problems and cells are in the order in which they were added.
struct experiment_results {
    std::vector<problem_results> problems;
    budget run_budget;       ///< the limits of each run
    std::size_t reused = 0;  ///< the number of runs that were loaded from runs.log
    /// False if a stop request ended the experiment early. Cells and problems without a row are
    /// then omitted.
    bool complete = true;
    std::size_t replayed = 0;  ///< the number of replays executed to verify stored runs
    std::size_t stale = 0;     ///< the number of stored runs superseded because the code changed
    bool stored = false;       ///< whether the experiment used a runs.log

    /// Returns a problem's results.
    /// @param title The problem's `title`.
    /// @throws invalid_setting If no problem has that title.
    const problem_results& operator[](std::string_view title) const {
        return detail::find_by_name(problems, "problem", title, &problem_results::title);
    }

    /// Returns a sentence that states `reused`, `replayed` and `stale`.
    std::string describe_reuse() const {
        return detail::format_text(
            "Stored runs: {} reused, {} replayed for verification, {} stale{}.", reused, replayed,
            stale, stale > 0 ? " (the code has changed, so they were superseded)" : "");
    }
};

}  // namespace antiphase
