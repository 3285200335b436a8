#pragma once

#include <antiphase/spaces/trees/formula_printer.hpp>

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// Parses the notation of `to_string(expression_tree)` by precedence climbing.
class formula_parser {
public:
    formula_parser(const primitive_set& primitives, std::string_view text)
        : primitives_{&primitives}, text_{text} {}

    /// Returns the nodes in prefix order, without their `size` and `depth`.
    ANTIPHASE_COLD std::vector<tree_node> parse_nodes() && {
        parse_expression(1, 0);
        if (peek_character(); offset_ < text_.size()) {
            throw_syntax_error("expected an operator or the end");
        }
        return std::move(nodes_);
    }

private:
    ANTIPHASE_COLD void parse_expression(int min_precedence, std::size_t nesting) {
        if (nesting > 2 * max_tree_depth || nodes_.size() > max_tree_size) {
            throw_syntax_error("it exceeds 65535 nodes or a depth of 1000");
        }
        const auto first = static_cast<std::ptrdiff_t>(nodes_.size());
        parse_operand(nesting);
        while (std::string_view{"+-*/"}.contains(peek_character())) {
            const std::size_t symbol = find_symbol(text_.substr(offset_, 1));
            const int precedence = get_precedence((*primitives_)[symbol]);
            if (precedence < min_precedence || precedence == atom_precedence) {
                return;
            }
            ++offset_;
            nodes_.insert(nodes_.begin() + first, make_node(*primitives_, symbol));
            parse_expression(precedence + 1, nesting + 1);
        }
    }

    ANTIPHASE_COLD void parse_operand(std::size_t nesting) {
        const char first = peek_character();
        if (first == '(') {
            ++offset_;
            parse_expression(1, nesting + 1);
            return expect_character(')', "");
        }
        if (is_decimal_digit(first) || first == '-' || first == '.') {
            return parse_number();
        }
        const std::size_t symbol = parse_name();
        const primitive& entry = (*primitives_)[symbol];
        nodes_.push_back(make_node(*primitives_, symbol));
        const std::string reason = format_text(", since {} has arity {}", entry.name, entry.arity);
        for (std::size_t k = 0; k < entry.arity; ++k) {
            expect_character(k == 0 ? '(' : ',', reason);
            parse_expression(1, nesting + 1);
        }
        if (entry.arity > 0) {
            expect_character(')', reason);
        }
    }

    ANTIPHASE_COLD void parse_number() {
        double value = 0;
        const char* const first = text_.data() + offset_;
        const auto [end, error] = std::from_chars(first, text_.data() + text_.size(), value);
        if (error != std::errc{} || !is_finite(value)) {
            throw_syntax_error("expected a finite number; a minus sign negates only numbers");
        }
        const std::string_view number{first, end};
        const std::optional named = primitives_->find_symbol(number);
        const std::optional random = primitives_->get_constant_symbol();
        if (named && (*primitives_)[*named].kind == primitive_kind::named_constant &&
            (!random || std::ranges::all_of(number, is_decimal_digit))) {
            nodes_.push_back(make_node(*primitives_, *named));
        } else if (random) {
            nodes_.push_back(make_node(*primitives_, *random, value));
        } else {
            throw_syntax_error("a number needs add_random_constants, or a constant of that name");
        }
        offset_ += number.size();
    }

    ANTIPHASE_COLD std::size_t parse_name() {
        const std::size_t quote_size = peek_character() == '`' ? 1 : 0;
        const std::size_t first = offset_ + quote_size;
        std::size_t end = first;
        while (end < text_.size() &&
               (quote_size > 0 ? text_[end] != '`' : is_name_character(text_[end]))) {
            ++end;
        }
        if (end == first || end + quote_size > text_.size()) {
            throw_syntax_error(quote_size > 0 ? "expected a name and a closing `"
                                              : "expected a name, a number or (");
        }
        const std::size_t symbol = find_symbol(text_.substr(first, end - first));
        offset_ = end + quote_size;
        return symbol;
    }

    std::size_t find_symbol(std::string_view name) const {
        const std::optional symbol = primitives_->find_symbol(name);
        if (!symbol) {
            throw_syntax_error(format_text("the primitive set has no \"{}\"", name));
        }
        return *symbol;
    }

    /// Skips whitespace. Returns the next character, or 0 at the end.
    char peek_character() {
        offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
        return offset_ < text_.size() ? text_[offset_] : '\0';
    }

    void expect_character(char expected, std::string_view reason) {
        if (peek_character() != expected) {
            throw_syntax_error(format_text("expected '{}'{}", expected, reason));
        }
        ++offset_;
    }

    [[noreturn]] void throw_syntax_error(std::string_view cause) const {
        constexpr std::size_t max_quoted_size = 200;
        throw_error("the formula \"{}\" is invalid at offset {}: {}",
                    text_.substr(0, max_quoted_size), offset_, cause);
    }

    const primitive_set* primitives_;
    std::string_view text_;
    std::size_t offset_ = 0;
    std::vector<tree_node> nodes_;
};

}  // namespace antiphase::detail
