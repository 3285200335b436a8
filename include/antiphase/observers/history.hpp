#pragma once

#include <antiphase/detail/posix_file.hpp>
#include <antiphase/engine/engine.hpp>
#include <antiphase/observers/csv_cell.hpp>
#include <antiphase/observers/tracked_operator.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace antiphase {

/// An observer that records every generation of one run. A value that does not apply is NaN.
class history {
public:
    struct row {
        std::uint64_t generation;
        std::uint64_t evaluations;
        double best_ever;
        double best;
        double mean;
        double sd;
        double diversity;  ///< the mean distance between genomes; beyond 32, of a sample of pairs
        double length;     ///< the mean number of genes
        /// For each of `operators()`, the fraction of the children that it changed that are better
        /// than their parent.
        std::vector<double> success;

        void serialize(serializer auto& archive) {
            archive(generation, evaluations, best_ever, best, mean, sd, diversity, length, success);
        }
    };

    history() = default;

    /// Also adds a row after every `evaluation_interval` evaluations, which has only `generation`
    /// (the one in progress), `evaluations` and `best_ever`.
    /// @throws invalid_setting unless `evaluation_interval` is at least 1
    explicit history(count evaluation_interval)
        : interval_{evaluation_interval.checked("history interval", 1)} {}

    const std::vector<row>& rows() const { return rows_; }
    const std::vector<std::string>& operators() const { return names_; }

    /// Returns `op` wrapped so that it has the column `name`; for instance for a part of a
    /// `one_of`.
    template <std::copy_constructible Operator>
    detail::tracked_operator<Operator> track(const std::string& name, Operator op) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
        if (index == names_.size()) {
            names_.push_back(name);
            counters_.push_back(std::make_shared<detail::success_counter>());
        }
        return {std::move(op), counters_[index]};
    }

    /// Tracks a GA's crossover and mutation, without changing its run. `minimize` and `maximize` do
    /// this themselves; call it for a recipe that goes into islands, restarts or an engine.
    template <recipe Recipe>
    auto attach(const Recipe& description)
        requires requires { description.crossover(), description.mutation(); }
    {
        const auto with_crossover =
            description.crossover(track("crossover", description.crossover()));
        return with_crossover.mutation(track("mutation", description.mutation()));
    }

    template <recipe Recipe, direction_type Direction>
    void begin(const engine<Recipe, Direction>& run) {
        evaluations_ = run.evaluations();
        best_grade_ = run.best_grade();
        next_generation_ = run.get_core().counters.generations;
    }

    template <outcome Outcome>
    void evaluated(std::span<const Outcome> outcomes, [[maybe_unused]] goal direction) {
        for (std::size_t i = 0; interval_ > 0 && i < outcomes.size(); ++i) {
            const std::uint64_t previous = evaluations_;
            evaluations_ += 1 + detail::get_extra_calls(outcomes[i]).evaluation_count;
            double best_ever = not_applicable;
            if constexpr (one_objective<Outcome>) {
                best_grade_ = std::min(best_grade_, grade_of_outcome(outcomes[i], direction));
                best_ever = fitness_of(best_grade_, direction);
            }
            if (evaluations_ / interval_ > previous / interval_) {
                rows_.push_back({next_generation_, evaluations_, best_ever, not_applicable,
                                 not_applicable, not_applicable, not_applicable, not_applicable,
                                 std::vector(names_.size(), not_applicable)});
            }
        }
    }

    template <recipe Recipe, direction_type Direction>
    void operator()(const engine<Recipe, Direction>& run) {
        row new_row{run.generation(), run.evaluations(), not_applicable,
                    not_applicable,   not_applicable,    not_applicable,
                    not_applicable,   not_applicable,    {}};
        if constexpr (std::same_as<Direction, goal>) {
            const statistics individuals = run.statistics();
            new_row.best_ever = is_feasible(run.best_grade()) ? run.best_fitness() : not_applicable;
            new_row.best = individuals.best;
            new_row.mean = individuals.mean;
            new_row.sd = individuals.sd;
        }
        const auto genomes = run.genotypes();
        if constexpr (requires { genes_of(run.space()).distance(genomes[0], genomes[0]); }) {
            new_row.diversity = compute_diversity(run.scores());
        }
        if constexpr (requires { genomes[0].size(); }) {
            std::size_t gene_count = 0;
            for (const auto& genome : genomes) {
                gene_count += genome.size();
            }
            new_row.length = divide_counts(gene_count, genomes.size());
        }
        for (const auto& counter : counters_) {
            new_row.success.push_back(divide_counts(counter->improved, counter->changed));
            *counter = {};
        }
        // The row of a generation replaces that of its last evaluation.
        if (interval_ > 0 && !rows_.empty() && rows_.back().generation == new_row.generation &&
            rows_.back().evaluations == new_row.evaluations) {
            rows_.pop_back();
        }
        next_generation_ = new_row.generation + 1;
        rows_.push_back(std::move(new_row));
    }

    /// Returns the rows as CSV text with a header.
    std::string csv() const {
        std::string text = "generation,evaluations,best_ever,best,mean,sd,diversity,length";
        for (const std::string& name : names_) {
            text += "," + detail::csv_cell(name + "_success");
        }
        for (const row& stored_row : rows_) {
            text += detail::format_text("\n{},{}", stored_row.generation, stored_row.evaluations);
            std::vector values{stored_row.best_ever, stored_row.best,      stored_row.mean,
                               stored_row.sd,        stored_row.diversity, stored_row.length};
            values.insert(values.end(), stored_row.success.begin(), stored_row.success.end());
            for (const double value : values) {
                text += "," + detail::csv_cell(value);
            }
        }
        return text + "\n";
    }

    /// Replaces the file atomically.
    /// @throws std::runtime_error if it cannot be written
    void write_csv(const std::filesystem::path& path) const {
        detail::replace_file<std::runtime_error>(path, {csv()});
    }

    void serialize(serializer auto& archive) {
        archive.setting("a history with the operators", names_);
        archive(rows_);
        for (const auto& counter : counters_) {
            archive(*counter);
        }
    }

private:
    static constexpr double not_applicable = std::numeric_limits<double>::quiet_NaN();

    static double divide_counts(std::uint64_t numerator, std::uint64_t denominator) {
        return denominator == 0 ? not_applicable
                                : static_cast<double>(numerator) / static_cast<double>(denominator);
    }

    /// Over all pairs of up to 32 genomes; beyond that, over at least 512 pairs drawn at random.
    static double compute_diversity(const scores& individuals) {
        const std::size_t n = individuals.size();
        const std::size_t pair_count = n <= 32 ? n * (n - 1) / 2 : std::max<std::size_t>(n, 512);
        rng random{n};
        double sum = 0;
        for (std::size_t k = 0; k < pair_count; ++k) {
            const std::size_t offset = 1 + (n <= 32 ? k / n : random.below(n - 1));
            sum += individuals.distance(k % n, (k + offset) % n);
        }
        return pair_count == 0 ? 0 : sum / static_cast<double>(pair_count);
    }

    std::uint64_t interval_ = 0;  // 0 for no rows within generations
    std::uint64_t evaluations_ = 0;
    std::uint64_t next_generation_ = 0;
    grade best_grade_ = failed_grade;
    std::vector<row> rows_;
    std::vector<std::string> names_;
    std::vector<std::shared_ptr<detail::success_counter>> counters_;
};

}  // namespace antiphase
