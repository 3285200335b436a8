#pragma once

#include <antiphase/algorithms/cma_es/noisy_cma.hpp>
#include <antiphase/algorithms/defaults/search_weights.hpp>
#include <antiphase/algorithms/differential_evolution/de_search.hpp>
#include <antiphase/algorithms/local_search/coordinate_search.hpp>
#include <antiphase/algorithms/local_search/neighbour_search.hpp>
#include <antiphase/algorithms/local_search/sqp_search.hpp>
#include <antiphase/algorithms/surrogate/assisted_cma.hpp>
#include <antiphase/algorithms/surrogate/surrogate_search.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace antiphase::detail {

/// What the settings of a new attempt depend on.
struct attempt_plan {
    const evaluated_point& best;
    bool starts_at_best;
    std::uint64_t attempt_count;  // of this kind so far
    strict_double evaluations;    // that it can expect of the remaining budget
};

/// The running attempt of each kind of search in the numeric portfolio, and the settings of each.
struct portfolio_searches {
    surrogate_model model;
    std::optional<surrogate_search> surrogate;
    std::optional<assisted_cma> global_cma;
    std::optional<assisted_cma> local_cma;
    std::optional<sqp_search> descent;
    std::optional<neighbour_search> neighbours;
    std::optional<de_search> evolution;
    std::optional<coordinate_search> coordinates;
    std::optional<noisy_cma> noisy;
    strict_double relative_noise;  // 0 until a descent has found the function smooth

    ANTIPHASE_COLD void start(search_kind kind, numeric_context& context,
                              const attempt_plan& plan) {
        const numeric_domain& domain = context.domain;
        evaluated_point origin = plan.starts_at_best ? plan.best : evaluated_point{};
        if (!plan.starts_at_best && kind == by_neighbours) {
            // Iterated local search: it leaves a local optimum by a larger change.
            origin.x = plan.best.x;
            neighbour_search::change_variables(context, origin.x,
                                               2 + context.random.below(domain.size() / 2 + 1));
        } else if (!plan.starts_at_best) {
            domain.draw_point(origin.x, context.random, restart_fraction);
        }
        if (kind == by_surrogate) {
            surrogate.emplace(domain);
        } else if (kind == by_descent) {
            descent.emplace(domain, origin, relative_noise);
        } else if (kind == by_coordinates) {
            coordinates.emplace(context, origin);
        } else if (kind == by_neighbours) {
            neighbours.emplace(origin);
        } else if (kind == by_evolution) {
            start_evolution(domain, plan);
        } else {
            start_cma(kind, context, plan, origin);
        }
    }

    /// Calls `function` with the attempt of this kind, which must have been started.
    auto visit(search_kind kind, auto function) {
        switch (kind) {
            case by_global_cma:
            case by_local_cma:
                return function(kind == by_local_cma ? *local_cma : *global_cma);
            case by_descent:
                return function(*descent);
            case by_neighbours:
                return function(*neighbours);
            case by_evolution:
                return function(*evolution);
            case by_coordinates:
                return function(*coordinates);
            default:
                return function(*noisy);
        }
    }

    bool propose(search_kind kind, numeric_context& context, const evaluated_point& best,
                 numeric_trial& trial) {
        return kind == by_surrogate
                   ? surrogate->propose(context, model, best, trial)
                   : visit(kind, [&](auto& search) { return search.propose(context, trial); });
    }

    void observe(search_kind kind, numeric_context& context, const numeric_trial& trial,
                 bool may_fit_model, std::uint64_t remaining_evaluations) {
        if (kind == by_surrogate) {
            return surrogate->observe(trial);
        }
        visit(kind, [&]<std::destructible Search>(Search& search) {
            if constexpr (std::same_as<Search, assisted_cma>) {
                search.observe(context, trial, may_fit_model ? &model : nullptr);
            } else if constexpr (std::same_as<Search, noisy_cma>) {
                search.observe(context, trial, remaining_evaluations);
            } else {
                search.observe(context, trial);
            }
        });
    }

    /// Returns the number of evaluations without an improvement that is normal for a search.
    std::uint64_t get_timeout(search_kind kind, std::size_t n) const {
        switch (kind) {
            case by_global_cma:
            case by_local_cma: {
                const cma_search& search =
                    (kind == by_local_cma ? local_cma : global_cma)->get_search();
                return search.get_max_stagnation() * search.get_lambda();
            }
            case by_evolution:
                return 30 * evolution->size();  // generations
            case by_coordinates:
                return 30 * n;  // samples on each axis
            case by_surrogate:
                return 20 + 3 * n;  // a change of each variable, and some exploration
            case by_neighbours:
                return 20 + 10 * n;  // each variable in both directions at a few scales
            default:
                return UINT64_MAX;  // it ends by itself
        }
    }

    /// Returns the scale of the improvement that an attempt can still make, if it is known.
    strict_double get_cost_spread(search_kind kind) const {
        return kind == by_global_cma  ? global_cma->get_search().get_cost_spread()
               : kind == by_local_cma ? local_cma->get_search().get_cost_spread()
               : kind == by_descent   ? descent->get_cost_spread()
               : kind == by_evolution ? evolution->get_cost_spread()
                                      : strict_double{1e300};
    }

    /// @param is_running for each kind, whether it has an attempt
    void serialize(serializer auto& archive, const numeric_domain& domain, auto is_running) {
        const step_context step{rng{0}, 0, 0, goal::minimize, {}};
        numeric_context context{domain, step, step.random, 0};
        evaluated_point placeholder;
        placeholder.x.resize(domain.size());
        model.serialize(archive, domain.size());
        for (std::size_t index = by_surrogate; index < search_kind_count; ++index) {
            const auto kind = static_cast<search_kind>(index);
            if (is_running(kind) && archive.loading()) {
                start(kind, context, {placeholder, true, 0, 0});
            }
            if (is_running(kind) && kind == by_surrogate) {
                surrogate->serialize(archive, domain.size());
            } else if (is_running(kind)) {
                visit(kind, [&](auto& search) { archive(search); });
            }
        }
        archive(relative_noise);
    }

private:
    /// Restarts begin in this central part of each range, from where fewer steps hit a bound.
    static constexpr double restart_fraction = 0.8;

    /// CMA-ES starts with this sigma, from which its samples cover the box.
    static constexpr double global_sigma = 0.2;
    /// The growth of its population at each restart. Small factors spend most of the budget on
    /// populations that are too small.
    static constexpr double population_growth = 4;

    /// L-SHADE solves what the other searches cannot only with about 1,000 n trials. Later attempts
    /// get more, and the population keeps the ratio to the trials that lets it converge.
    void start_evolution(const numeric_domain& domain, const attempt_plan& plan) {
        constexpr double min_trials = 1000;       // for each variable
        constexpr double trials_per_member = 20;  // likewise
        const strict_double n = domain.size();
        const strict_double trials =
            clamp(plan.evaluations, min_trials * n,
                  1.5 * min_trials * n * (1U << std::min<std::uint64_t>(plan.attempt_count, 5)));
        const strict_double size = fmin(trials / (trials_per_member * n), get_max_population(n));
        evolution.emplace(domain, de_settings{static_cast<std::size_t>(size)});
        evolution->set_max_trials(static_cast<std::uint64_t>(trials));
    }

    /// Limits a population to 16 MB of variables.
    static strict_double get_max_population(strict_double n) { return fmax(2e6 / n, 12); }

    /// The two regimes of BIPOP-CMA-ES (Hansen, 2009): large steps with a growing population, and
    /// small steps with a population and a sigma that are drawn log-uniformly.
    void start_cma(search_kind kind, numeric_context& context, const attempt_plan& plan,
                   const evaluated_point& origin) {
        const std::size_t n = context.domain.size();
        const strict_double default_lambda = cma_constants::get_default_lambda(n);
        // A population is as large as still gives a run the generations that it needs.
        const strict_double max_lambda =
            fmax(default_lambda, fmin(plan.evaluations / (50 + 5 * n), get_max_population(n)));
        // Above 100 variables, a step keeps its length relative to a side of the box.
        strict_double sigma = global_sigma * fmin(1, 10 / sqrt(strict_double{n}));
        strict_double lambda = default_lambda;
        if (kind != by_local_cma) {
            lambda *= 2 * strict_double{portable::exp(portable::log(population_growth) *
                                                      strict_double{plan.attempt_count})};
        } else if (plan.starts_at_best) {
            sigma *= 0.25;  // the first step of its calibration
        } else {
            sigma *= portable::pow(0.01, context.random.between(0.7, 1));
            lambda *= portable::pow(clamp(0.5 * max_lambda / default_lambda, 1, 16),
                                    context.random.between(1e-9, 1));
        }
        const cma_settings settings{
            static_cast<std::size_t>(fmin(lambda + 0.5, max_lambda)), sigma,
            n <= max_full_covariance_dimension && 4 * plan.evaluations > square(n)};
        cma_search& search = kind == by_noisy_cma
                                 ? noisy.emplace(context.domain, settings).get_search()
                                 : (kind == by_local_cma ? local_cma : global_cma)
                                       .emplace(context.domain, settings)
                                       .get_search();
        search.get_distribution().set_mean(origin.x);
        if (kind == by_local_cma && plan.starts_at_best) {
            search.refine(origin);
        }
    }
};

}  // namespace antiphase::detail
