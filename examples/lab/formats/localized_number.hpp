#pragma once

#include <optional>
#include <string>

namespace lab {

/// Parses a finite number as a spreadsheet formats it, with `decimal_mark` as the decimal mark:
/// with digit grouping, a currency or percent sign, or parentheses for a negative value.
std::optional<double> parse_localized_number(const std::string& cell, char decimal_mark);

}  // namespace lab
