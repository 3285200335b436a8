#include "tune/score_parser.hpp"

#include "formats/tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

namespace lab {
namespace {

constexpr std::size_t max_line_size = 1 << 20;
constexpr std::size_t max_tracked_label_count = 20;

std::string format_labels(const std::vector<std::string>& labels) {
    const auto quote_label = [](const std::string& label) { return quote_text(label); };
    return fmt::format("{}", fmt::join(labels | std::views::transform(quote_label), ", "));
}

/// Includes NaN and infinity, which are failed scores rather than other text.
bool is_numeric(std::string_view value) {
    value.remove_prefix(value.starts_with('+') ? 1 : 0);
    double number = 0;
    const char* const end = std::from_chars(value.data(), value.data() + value.size(), number).ptr;
    return !value.empty() && end == std::to_address(value.end());
}

bool is_progress_counter(const std::string& label) {
    constexpr std::string_view counters[] = {"EPOCH", "STEP", "ITER", "ITERATION", "GENERATION"};
    return std::ranges::contains(counters, to_upper(label));
}

/// Returns the words that end `prefix`, back to punctuation or to a preceding number: the label of
/// `[info] epoch 3 val loss: 0.5` is `val loss`.
std::string_view extract_label(std::string_view prefix) {
    prefix = prefix.substr(0, prefix.find_last_not_of(" \t\"'") + 1);
    // Brackets that end the label, as in `time [s]`, are part of it.
    const std::size_t bracket = prefix.ends_with(']')   ? prefix.rfind('[')
                                : prefix.ends_with(')') ? prefix.rfind('(')
                                                        : std::string_view::npos;
    const std::string_view words = prefix.substr(0, bracket);
    std::size_t begin = words.find_last_of("\t,;:=|[]{}()\"'") + 1;
    for (std::size_t i = begin, space = 0; (space = words.find(' ', i)) != std::string_view::npos;
         i = space + 1) {
        const std::string_view word = words.substr(i, space - i);
        if (has_numeric_prefix(word) || word == "-") {
            begin = space + 1;
        }
    }
    return trim_whitespace(prefix.substr(begin));
}

/// Returns the first token of `text`. A comma before a digit is part of it, so `0,5` is not 0.
std::string_view extract_value(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    std::size_t size = 0;
    while (size < text.size() && !std::string_view{" \t;|)]}"}.contains(text[size]) &&
           (text[size] != ',' || (size + 1 < text.size() && is_digit(text[size + 1])))) {
        ++size;
    }
    return text.substr(0, size);
}

}  // namespace

ambiguous_label::ambiguous_label(const std::vector<std::string>& labels)
    : std::runtime_error{fmt::format(
          "the score is ambiguous: the program's output has the labels {}; select one with --label",
          format_labels(labels))} {}

score_parser::score_parser(std::optional<std::string> label,
                           const std::vector<std::string>& extra_labels)
    : label_{std::move(label)} {
    for (const std::string& extra_label : extra_labels) {
        extra_values_.emplace(extra_label, std::nullopt);
    }
}

void score_parser::parse_output(std::string_view chunk) {
    for (const char character : chunk) {
        if (character == '\n' || character == '\r') {
            finish_output();
        } else {
            partial_line_ += character;
        }
    }
    if (partial_line_.size() > max_line_size) {
        partial_line_.replace(0, partial_line_.size() - max_line_size / 2, "...");
    }
}

void score_parser::finish_output() {
    parse_line(trim_whitespace(partial_line_));
    partial_line_.clear();
}

void score_parser::parse_line(std::string_view line) {
    if (line.empty()) {
        return;
    }
    last_line_ = line;
    if (!label_) {
        score_.reset();
    }
    if (is_numeric(line)) {
        return add_field("", line, true);
    }
    for (std::size_t delimiter = 0;
         (delimiter = line.find_first_of(":=")) != std::string_view::npos;) {
        const std::string_view label = extract_label(line.substr(0, delimiter));
        const std::string_view last_word = label.substr(label.rfind(' ') + 1);
        const bool is_time_of_day = line[delimiter] == ':' && delimiter + 1 < line.size() &&
                                    is_digit(line[delimiter + 1]) && has_numeric_prefix(last_word);
        line.remove_prefix(delimiter + 1);
        if (!is_time_of_day && !std::ranges::all_of(label, is_digit)) {
            const std::string_view value = extract_value(line.substr(0, 1000));
            add_field(label, value, value.end() == line.end());
        }
    }
}

void score_parser::add_field(std::string_view label, std::string_view value, bool ends_line) {
    const bool numeric = is_numeric(value);
    if (numeric && labels_.size() < max_tracked_label_count &&
        !std::ranges::contains(labels_, label)) {
        labels_.emplace_back(label);
    }
    if (const auto extra = extra_values_.find(label); extra != extra_values_.end()) {
        extra->second = value;
        ++score_count_;
    }
    if (label_ ? label == *label_ : numeric && ends_line) {
        score_ = {std::string{label}, std::string{value}};
        ++score_count_;
    }
}

std::expected<score_parser::score, std::string> score_parser::get_score() const {
    if (!score_) {
        return std::unexpected{
            (label_ ? "the output has no label " + quote_text(*label_)
                    : "the last output line, " + quote_text(last_line_) + ", is not a score") +
            (labels_.empty() ? "" : " (--label can select " + format_labels(labels_) + ")")};
    }
    const auto is_alternative = [&](const std::string& label) {
        return label != score_->label && !is_progress_counter(label);
    };
    if (!label_ && !score_->label.empty() && std::ranges::any_of(labels_, is_alternative)) {
        throw ambiguous_label{labels_};
    }
    if (!parse_number(score_->value)) {
        return std::unexpected{fmt::format("the score is {}, which is not a finite number",
                                           quote_text(score_->value))};
    }
    return score{score_->label, *parse_number(score_->value)};
}

std::expected<double, std::string> score_parser::get_extra_value(const std::string& label) const {
    const std::optional<std::string>& text = extra_values_.at(label);
    if (!text) {
        return std::unexpected{fmt::format("the output has no label {}, only {}", quote_text(label),
                                           format_labels(labels_))};
    }
    if (const std::optional value = parse_number(*text)) {
        return *value;
    }
    return std::unexpected{fmt::format("{} is {}, which is not a finite number", quote_text(label),
                                       quote_text(*text))};
}

}  // namespace lab
