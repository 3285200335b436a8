#pragma once

#include <antiphase/observers/trial_table.hpp>
#include <antiphase/report/regression_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace antiphase {

/// How much one objective depends on each parameter, within the region that a run has sampled.
struct parameter_importance {
    /// One for each parameter. They sum to 1, or are all 0 if there are fewer than 10 trials with a
    /// value, or the model predicts nothing.
    std::vector<double> fractions;
    /// The fraction of the variance of the ranks that the model predicts out of sample.
    double r_squared = 0;
};

namespace detail {

/// Returns at most `max_count` evenly spaced trials among those that have the objective.
inline std::vector<const trial*> select_trials(const trial_table& table, std::size_t objective,
                                               std::size_t max_count) {
    std::vector<const trial*> valid;
    for (const trial& row : table.get_trials()) {
        if (objective < row.objectives.size()) {
            valid.push_back(&row);
        }
    }
    std::vector<const trial*> selected(std::min(valid.size(), max_count));
    for (std::size_t i = 0; i < selected.size(); ++i) {
        selected[i] = valid[i * valid.size() / selected.size()];
    }
    return selected;
}

/// The targets are centred ranks, so outliers do not decide. An inactive value is replaced by a
/// random active one, so that it does not take the credit for its parent.
inline training_set make_training_set(const trial_table& table, std::size_t objective,
                                      rng& random) {
    training_set data;
    for (const trial* const row : select_trials(table, objective, 1000)) {
        data.rows.push_back(row->parameters);
        data.targets.push_back(row->objectives[objective]);
    }
    std::vector<double> sorted = data.targets;
    std::ranges::sort(sorted);
    for (double& target : data.targets) {
        const auto ties = std::ranges::equal_range(sorted, target);
        target =
            static_cast<double>((ties.begin() - sorted.begin()) - (sorted.end() - ties.end())) /
            static_cast<double>(sorted.size());
    }
    for (const parameter& column : table.get_parameters()) {
        const std::size_t feature = data.is_categorical.size();
        data.is_categorical.push_back(column.kind() == gene_kind::label);
        std::vector<double> active;
        for (const std::vector<double>& row : data.rows) {
            if (!is_nan(row[feature])) {
                active.push_back(row[feature]);
            }
        }
        for (std::vector<double>& row : data.rows) {
            if (is_nan(row[feature])) {
                row[feature] = active.empty() ? 0 : active[random.below(active.size())];
            }
        }
    }
    return data;
}

}  // namespace detail

/// Returns the out-of-bag permutation importance in a random forest that predicts the rank of an
/// objective from up to 1,000 trials. It includes interactions. The same trials give the same
/// result.
/// @param table the trials; those that failed are omitted
/// @param objective the index of the objective
inline parameter_importance compute_importance(const trial_table& table,
                                               std::size_t objective = 0) {
    constexpr std::size_t tree_count = 64;
    constexpr std::size_t min_trial_count = 10;
    rng random{0};
    detail::training_set data = detail::make_training_set(table, objective, random);
    const std::size_t row_count = data.rows.size();
    parameter_importance result{std::vector<double>(data.is_categorical.size())};
    if (row_count < min_trial_count || result.fractions.empty()) {
        return result;
    }
    const auto square = [](double x) { return x * x; };
    std::vector<double> increases(result.fractions.size());
    std::vector<double> residual_sums(row_count);
    std::vector<double> residual_counts(row_count);
    for (std::size_t k = 0; k < tree_count; ++k) {
        std::vector<std::size_t> sample(row_count);
        std::vector<bool> is_in_bag(row_count);
        for (std::size_t& index : sample) {
            index = random.below(row_count);
            is_in_bag[index] = true;
        }
        const detail::regression_tree tree{data, std::move(sample), random};
        for (std::size_t i = 0; i < row_count; ++i) {
            if (is_in_bag[i]) {
                continue;
            }
            std::vector<double> row = data.rows[i];
            const double residual = tree.predict_target(row) - data.targets[i];
            residual_sums[i] += residual;
            ++residual_counts[i];
            for (std::size_t feature = 0; feature < row.size(); ++feature) {
                row[feature] = data.rows[random.below(row_count)][feature];
                increases[feature] +=
                    square(tree.predict_target(row) - data.targets[i]) - square(residual);
                row[feature] = data.rows[i][feature];
            }
        }
    }
    double error = 0;
    double variance = 0;
    for (std::size_t i = 0; i < row_count; ++i) {
        error += square(residual_sums[i] / std::max(1.0, residual_counts[i]));
        variance += square(data.targets[i]);
    }
    double total = 0;
    for (double& increase : increases) {
        increase = std::max(0.0, increase);
        total += increase;
    }
    if (error < variance && total > 0) {
        result.r_squared = 1 - error / variance;
        std::ranges::transform(increases, result.fractions.begin(),
                               [total](double increase) { return increase / total; });
    }
    return result;
}

}  // namespace antiphase
