#pragma once

#include <antiphase/spaces/parameters.hpp>

#include <string>
#include <vector>

namespace lab {

/// Returns `command` with each `{name}` replaced by its value in `values`, and with `--name=value`
/// appended for each parameter that has no placeholder.
std::vector<std::string> build_arguments(const std::vector<std::string>& command,
                                         antiphase::parameter_view values);

}  // namespace lab
