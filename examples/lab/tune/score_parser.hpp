#pragma once

#include <cstddef>
#include <expected>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// The output has several labels, and `--label` does not select one.
class ambiguous_label : public std::runtime_error {
public:
    explicit ambiguous_label(const std::vector<std::string>& labels);
};

/// Extracts the score from a program's standard output, incrementally and in bounded memory. A
/// field is `label: value` or `label = value`. A number alone on its line has the empty label.
class score_parser {
public:
    /// The score is the last field with `label`, or without one, the field that ends the output.
    /// The last field with each of `extra_labels` is also kept.
    explicit score_parser(std::optional<std::string> label,
                          const std::vector<std::string>& extra_labels = {});

    void parse_output(std::string_view chunk);
    /// Parses a last line that has no line terminator.
    void finish_output();

    /// The number of fields so far that could be the score, or have an extra label.
    std::size_t get_score_count() const { return score_count_; }

    struct score {
        std::string label;
        double value;
    };
    /// Returns the finite score, or the reason why there is none. Throws `ambiguous_label`.
    std::expected<score, std::string> get_score() const;

    /// Returns the finite value with one of `extra_labels`, or the reason why there is none.
    std::expected<double, std::string> get_extra_value(const std::string& label) const;

private:
    struct field {
        std::string label;
        std::string value;
    };

    void parse_line(std::string_view line);
    void add_field(std::string_view label, std::string_view value, bool ends_line);

    std::optional<std::string> label_;
    std::string partial_line_;
    std::string last_line_;
    std::optional<field> score_;
    std::map<std::string, std::optional<std::string>, std::less<>> extra_values_;
    std::size_t score_count_ = 0;
    std::vector<std::string> labels_;  // distinct, of numeric fields
};

}  // namespace lab
