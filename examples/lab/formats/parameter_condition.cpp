#include "formats/parameter_condition.hpp"

#include "formats/quoted_fields.hpp"
#include "formats/text_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace lab {

std::vector<condition_term> parse_condition(std::string_view text) {
    std::vector<condition_term> terms;
    const std::string masked = to_upper(mask_quoted_text(text));
    for (std::size_t first = 0, end = 0; first < text.size(); first = end + 5) {
        end = std::min(masked.find(" AND ", first), text.size());
        const std::string_view term = text.substr(first, end - first);
        const std::size_t equals = term.find('=');
        const bool is_negated =
            equals != std::string_view::npos && term.substr(0, equals).ends_with('!');
        condition_term parsed{
            std::string{trim_separators(term.substr(0, equals - (is_negated ? 1 : 0)))},
            {"true"},
            is_negated};
        if (equals != std::string_view::npos) {
            const std::string_view options =
                term.substr(std::min(term.find_first_not_of('=', equals), term.size()));
            // Only a bar or a comma separates options, so one may contain spaces.
            const std::string masked_options = mask_quoted_text(options);
            const bool has_commas = masked_options.contains(',') && !masked_options.contains('|');
            parsed.options.clear();
            csv_reader{options, has_commas ? ',' : '|'}.read_row(parsed.options);
        }
        if (parsed.parent.empty() || parsed.parent.find_first_of(" <>") != std::string::npos ||
            parsed.options.empty()) {
            throw std::invalid_argument{
                fmt::format("the condition is {}, but must be like solver=cg|lbfgs, solver!=cg or "
                            "scaled=true, with and between several",
                            quote_text(text))};
        }
        terms.push_back(std::move(parsed));
    }
    return terms;
}

}  // namespace lab
