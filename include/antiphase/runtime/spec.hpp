#pragma once

#include <antiphase/detail/errors.hpp>

#include <charconv>
#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {

/// The tokens of an operator specification: a name and its arguments, separated by colons, as in
/// `tournament:2:0.75`. Case and spaces are ignored, and `_` is equivalent to `-`.
class spec {
public:
    /// @param text the specification to tokenise
    explicit spec(std::string_view text) : text_{text} {
        for (const char character : text) {
            if (character == ':') {
                tokens_.emplace_back();
            } else if (character != ' ') {
                const bool is_uppercase = character >= 'A' && character <= 'Z';
                tokens_.back() += static_cast<char>(character == '_' ? '-'
                                                    : is_uppercase   ? character - 'A' + 'a'
                                                                     : character);
            }
        }
    }

    /// Whether all tokens have been consumed.
    bool empty() const { return next_index_ == tokens_.size(); }

    /// Consumes and returns the next token; returns an empty string if there is none.
    std::string word() { return empty() ? "" : tokens_[next_index_++]; }

    /// Consumes the next token and returns it as a number.
    /// @param default_value the result if there is no token
    /// @throws invalid_setting if the token is not a number
    double number_or(double default_value) {
        if (empty()) {
            return default_value;
        }
        const std::string token = word();
        double value = 0;
        const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
        if (error != std::errc{} || end != token.data() + token.size()) {
            detail::throw_error("argument '{1}' of '{0}' must be a number", text_, token);
        }
        return value;
    }

    /// @throws invalid_setting if a token has not been consumed
    void expect_end() const {
        if (!empty()) {
            detail::throw_error("'{}' has the unexpected argument '{}'", text_,
                                tokens_[next_index_]);
        }
    }

private:
    std::string text_;
    std::vector<std::string> tokens_{""};
    std::size_t next_index_ = 0;
};

/// A registry of named factories, which constructs a `Product` from a `spec`.
template <std::move_constructible Product>
class catalogue {
public:
    /// A factory and its syntax. `make` consumes the arguments from the `spec`.
    struct entry {
        std::string usage;  ///< the name, then any arguments after `[` or `:`
        std::function<Product(spec&)> make;
    };

    /// @param kind the name of the product in error messages, such as "selection"
    /// @param entries the initial factories
    catalogue(std::string kind, std::vector<entry> entries)
        : kind_{std::move(kind)}, entries_{std::move(entries)} {}

    /// Registers a factory.
    /// @param new_entry its usage string and function
    void add(entry new_entry) { entries_.push_back(std::move(new_entry)); }

    /// Returns the usage strings of all entries, separated by commas.
    std::string usage() const {
        std::string text;
        for (const entry& candidate : entries_) {
            text += (text.empty() ? "" : ", ") + candidate.usage;
        }
        return text;
    }

    /// Constructs the product that `text` specifies.
    /// @param text a name and its arguments
    /// @throws invalid_setting if the name is unknown, or an argument is invalid or unexpected
    Product parse(std::string_view text) const {
        spec tokens{text};
        return take(tokens);
    }

    /// As `parse`, for the remaining tokens of a specification.
    /// @param tokens consumed to the end
    /// @throws invalid_setting if the name is unknown, or an argument is invalid or unexpected
    Product take(spec& tokens) const {
        const std::string name = tokens.word();
        for (const entry& candidate : entries_) {
            if (name == candidate.usage.substr(0, candidate.usage.find_first_of("[:"))) {
                Product product = candidate.make(tokens);
                tokens.expect_end();
                return product;
            }
        }
        detail::throw_error("{} is '{}', but must be one of: {}", kind_, name, usage());
    }

private:
    std::string kind_;
    std::vector<entry> entries_;
};

}  // namespace antiphase
