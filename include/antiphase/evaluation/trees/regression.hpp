#pragma once

#include <antiphase/evaluation/evaluator.hpp>
#include <antiphase/evaluation/trees/constant_fitter.hpp>
#include <antiphase/spaces/trees/expression_trees.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace antiphase {
namespace detail {

/// The error of a tree as it is, alone or with its size.
template <bool HasSizeObjective>
struct regression_function {
    using value = std::conditional_t<HasSizeObjective, std::array<double, 2>, double>;

    regression_data data;

    static value make_outcome(double error, [[maybe_unused]] const expression_tree& tree) {
        if constexpr (HasSizeObjective) {
            return {error, static_cast<double>(tree.size())};
        } else {
            return error;
        }
    }

    value operator()(const expression_tree& tree) const {
        return make_outcome(data.compute_error(tree), tree);
    }
};

/// One thread's evaluator, which fits the constants of each new tree.
template <bool HasSizeObjective>
class regression_evaluator {
    using function = regression_function<HasSizeObjective>;
    using job_type = evaluation_job<expression_trees::store>;

public:
    using value = typename function::value;
    using outcome = counted_outcome<value>;

    regression_evaluator(const regression_data& data, std::size_t max_steps)
        : data_{&data}, max_steps_{max_steps} {}

    void evaluate_block(const job_type& job, batch_part& remaining, outcome* outcomes) {
        evaluate_first_genome(*this, job, remaining, outcomes);
    }

    std::optional<value> evaluate_genome(const job_type& job,
                                         genome_range<expression_trees::store> genome,
                                         rng& /*random*/, call_counter& calls) {
        if (job.direction == goal::maximize && !HasSizeObjective) {
            throw_error("regression_error is maximised, but an error must be minimised");
        }
        const std::uint64_t max_passes =
            job.max_calls - std::min(calls.evaluation_count, job.max_calls - 1);
        ++calls.evaluation_count;
        ++calls.failure_count;  // stays counted if a user's function throws
        const auto [error, pass_count] = fitter_.fit_constants(
            *data_, genome[0], job.uses_local_search ? max_steps_ : 0, max_passes);
        calls.evaluation_count += pass_count - 1;
        calls.failure_count -= is_nan(error) ? 0U : 1U;
        return function::make_outcome(error, genome[0]);
    }

private:
    const regression_data* data_;
    std::size_t max_steps_;
    constant_fitter fitter_;
};

/// The fitness function of symbolic regression. A run fits the random constants of each new tree by
/// least squares and keeps them, and counts each pass over the data as an evaluation.
template <bool HasSizeObjective>
class regression_fitness {
public:
    /// @param inputs a column for each variable
    /// @param targets the value that a tree should have on each row
    /// @param max_fitting_steps the most Levenberg-Marquardt steps for one tree; 0 disables fitting
    /// @throws invalid_setting if there is not one finite target for each row
    regression_fitness(data_set inputs, const std::vector<double>& targets,
                       count max_fitting_steps = 10)
        : function_{{std::move(inputs), targets}},
          max_steps_{max_fitting_steps.checked("max_fitting_steps", 0, 1000)} {}

    /// Evaluates `tree` without changing it.
    auto operator()(const expression_tree& tree) const { return function_(tree); }

    /// Returns `tree` with its random constants fitted.
    expression_tree fit_constants(expression_tree tree) const {
        constant_fitter{}.fit_constants(function_.data, tree, max_steps_, UINT64_MAX);
        return tree;
    }

    const auto& get_wrapped_fitness() const { return function_; }

    regression_evaluator<HasSizeObjective> make_evaluator(const expression_trees& /*space*/) const {
        return {function_.data, max_steps_};
    }

private:
    regression_function<HasSizeObjective> function_;
    std::size_t max_steps_;
};

}  // namespace detail

/// The mean squared error of a tree on a data set. It is NaN, a failed evaluation, if the tree is
/// not finite on every row, and 0 if its square root is under 1e-13 of the targets' quadratic mean.
using regression_error = detail::regression_fitness<false>;

/// Two objectives: `regression_error`, and the number of nodes.
using regression_error_and_size = detail::regression_fitness<true>;

}  // namespace antiphase
