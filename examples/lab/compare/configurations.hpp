#pragma once

#include "compare/request.hpp"

#include <antiphase/experiment/configuration.hpp>

#include <string>
#include <vector>

namespace lab {

enum class algorithm_kind {
    simple_ga,
    default_algorithm,
    hill_climbing,
    annealing,
    random_search,
    cma_es,
    differential_evolution
};

/// One configuration of a comparison or a sweep.
struct algorithm_configuration {
    antiphase::configuration_label label;
    ga_settings settings;
    algorithm_kind kind = algorithm_kind::simple_ga;
};

/// Returns a configuration for each `--config`.
std::vector<algorithm_configuration> parse_configurations(const compare_request& request);
/// Returns a configuration for each combination of the values of `--vary`.
std::vector<algorithm_configuration> expand_sweep_axes(const compare_request& request);

}  // namespace lab
