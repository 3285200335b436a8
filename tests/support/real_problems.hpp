#pragma once

#include "support/testing.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

using real_function = std::function<double(std::span<const double>)>;
using constrained_function = std::function<ga::constrained<double>(std::span<const double>)>;

/// A sphere whose minimum, 0, is at (1, 1, ...).
inline constexpr auto shifted_sphere = [](std::span<const double> x) {
    double sum = 0;
    for (const double value : x) {
        sum += (value - 1) * (value - 1);
    }
    return sum;
};

/// Returns the median of `measure(seed)` over the seeds 1 to `seed_count`.
double compute_median(int seed_count, const auto& measure) {
    std::vector<double> values;
    for (int seed = 1; seed <= seed_count; ++seed) {
        values.push_back(static_cast<double>(measure(seed)));
    }
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// A (1 + 5) evolution strategy, as a user would write it. It has no `serialize`.
template <bool IsAsynchronous>
class user_optimizer {
    using store = ga::reals::store;

public:
    static constexpr ga::optimizer_capabilities capabilities{.is_asynchronous = IsAsynchronous};

    explicit user_optimizer(const ga::reals& space) : space_{space} {}

    void generate_candidates(const ga::step_context& context) {
        ga::rng random = context.random;
        space_.randomize(ga::genome_range{offspring_.genomes}, random);
        for (std::size_t k = 0; parent_.grades[0] != ga::failed_grade && k < 5; ++k) {
            for (std::size_t i = 0; i < space_.size(); ++i) {
                offspring_.genomes[k][i] = parent_.genomes[0][i] + 0.2 * random.normal();
            }
            space_.conform(offspring_.genomes[k]);
        }
    }

    ga::candidate_batch<store> get_candidates() { return offspring_; }

    ga::update_result update_state(const ga::step_context& context) {
        insert_individuals(context, offspring_, {});
        return {};
    }

    void insert_individuals(const ga::step_context& /*context*/,
                            const ga::population_view<store>& individuals,
                            std::span<const ga::slot> target_indices) {
        ga::insert_into(parent_, individuals, target_indices);
    }

    ga::population_view<store> get_population() { return parent_; }
    static ga::optimizer_status get_status() { return {"user's strategy"}; }

private:
    ga::reals space_;
    ga::population<store> parent_{space_.make_store(1)};
    ga::population<store> offspring_{space_.make_store(5)};
};

template <bool IsAsynchronous>
auto make_user_recipe(const ga::reals& space) {
    return ga::made_recipe{space, [space] { return user_optimizer<IsAsynchronous>{space}; }};
}
