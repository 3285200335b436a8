#pragma once

#include "compare/request.hpp"
#include "settings/experiment_context.hpp"

#include <string>
#include <variant>

namespace lab {

using problem_variant =
    std::variant<any_problem<ga::bits>, any_problem<gray_reals>, any_problem<binary_reals>,
                 any_problem<ga::reals>, any_problem<ga::permutations>>;

/// Returns a built-in problem such as `rastrigin:10`, or reads the file `name`.
problem_variant load_problem(const std::string& name, const compare_request& request);

}  // namespace lab
