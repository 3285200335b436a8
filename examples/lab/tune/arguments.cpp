#include "tune/arguments.hpp"

#include <string_view>

namespace lab {

std::vector<std::string> build_arguments(const std::vector<std::string>& command,
                                         antiphase::parameter_view values) {
    const auto& schema = values.schema();
    const auto format_value = [&](std::size_t i) {
        return schema[i].format_value(values.values()[i]);
    };
    std::vector<bool> substituted(schema.size());
    std::vector<std::string> arguments;
    for (std::string_view pattern : command) {
        std::string& argument = arguments.emplace_back();
        // A single pass, so that braces in a substituted value are not expanded.
        while (!pattern.empty()) {
            std::size_t i = pattern.starts_with('{') ? 0 : schema.size();
            while (i < schema.size() && !pattern.starts_with("{" + schema[i].name + "}")) {
                ++i;
            }
            const bool is_placeholder = i < schema.size();
            argument += is_placeholder ? format_value(i) : std::string{pattern[0]};
            pattern.remove_prefix(is_placeholder ? schema[i].name.size() + 2 : 1);
            if (is_placeholder) {
                substituted[i] = true;
            }
        }
    }
    for (std::size_t i = 0; i < schema.size(); ++i) {
        if (!substituted[i] && schema[i].is_active(values.values())) {
            arguments.push_back("--" + schema[i].name + "=" + format_value(i));
        }
    }
    return arguments;
}

}  // namespace lab
