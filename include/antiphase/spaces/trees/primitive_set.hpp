#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/text_formatter.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase {

/// What a node of an expression tree computes.
enum class primitive_kind : std::uint8_t {
    variable,         ///< a column of the data
    named_constant,   ///< a value that the search does not change
    random_constant,  ///< a value of the node's own, which the search changes
    symbol,           ///< defined only by the user's interpreter
    user_function,
    add,
    subtract,
    multiply,
    divide,
    square,
    sqrt,
    abs,
    exp,
    log,
    sin,
    cos,
    tanh
};

namespace detail {

inline constexpr std::size_t max_arity = 8;

struct builtin_function {
    std::string_view name;
    primitive_kind kind;
    std::size_t arity;
};

inline constexpr builtin_function builtin_functions[] = {
    {"+", primitive_kind::add, 2},         {"-", primitive_kind::subtract, 2},
    {"*", primitive_kind::multiply, 2},    {"/", primitive_kind::divide, 2},
    {"square", primitive_kind::square, 1}, {"sqrt", primitive_kind::sqrt, 1},
    {"abs", primitive_kind::abs, 1},       {"exp", primitive_kind::exp, 1},
    {"log", primitive_kind::log, 1},       {"sin", primitive_kind::sin, 1},
    {"cos", primitive_kind::cos, 1},       {"tanh", primitive_kind::tanh, 1}};

/// A user's function, applied to `row_count` rows in one indirect call.
struct column_function {
    std::shared_ptr<const void> state;
    void (*apply)(const void* state, const double* const* arguments, double* results,
                  std::size_t row_count) = nullptr;
};

template <std::size_t>
using indexed_double = double;

template <class F, std::size_t Arity>
concept callable_with_doubles = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::is_invocable_r_v<double, const F&, indexed_double<I>...>;
}(std::make_index_sequence<Arity>{});

/// Returns the least number of doubles, from 1, that `F` accepts, or 0 if there is none.
template <std::copy_constructible F, std::size_t Arity = 1>
constexpr std::size_t deduce_arity() {
    if constexpr (Arity > max_arity) {
        return 0;
    } else if constexpr (callable_with_doubles<F, Arity>) {
        return Arity;
    } else {
        return deduce_arity<F, Arity + 1>();
    }
}

template <std::copy_constructible F, std::size_t... I>
column_function make_column_function(F function, std::index_sequence<I...> /*argument_indices*/) {
    return {std::make_shared<const F>(std::move(function)),
            [](const void* state, const double* const* arguments, double* results,
               std::size_t row_count) {
                const F& call = *static_cast<const F*>(state);
                const double* const columns[] = {arguments[I]...};
                for (std::size_t row = 0; row < row_count; ++row) {
                    results[row] = static_cast<double>(call(columns[I][row]...));
                }
            }};
}

}  // namespace detail

/// A function or a terminal of expression trees.
struct primitive {
    std::string name;  ///< empty for the random constant
    primitive_kind kind;
    std::size_t arity = 0;
    std::size_t column = 0;  ///< of a variable
    double value = 0;        ///< of a named constant
    detail::column_function function{};
};

/// The functions and terminals that expression trees are made of. Each `add_` member returns a
/// modified copy, and throws `invalid_setting` for a name that is empty or already in use. The
/// symbol of a primitive is its index in the order of addition.
class [[nodiscard]] primitive_set {
public:
    /// Adds variables. The n-th variable of the set reads the n-th column of the data.
    /// @param names their names in formulas
    ANTIPHASE_COLD primitive_set add_variables(const std::vector<std::string>& names) const {
        primitive_set result = *this;
        for (const std::string& name : names) {
            result.append({name, primitive_kind::variable, 0, result.variable_count_++});
        }
        return result;
    }
    primitive_set add_variables(std::initializer_list<std::string> names) const {
        return add_variables(std::vector(names));
    }

    /// Adds built-in functions, which are vectorised and give the same bits on every platform.
    /// @param names any of + - * / square sqrt abs exp log sin cos tanh
    ANTIPHASE_COLD primitive_set add_functions(const std::vector<std::string>& names) const {
        primitive_set result = *this;
        for (const std::string& name : names) {
            const auto* const match =
                std::ranges::find(detail::builtin_functions, name, &detail::builtin_function::name);
            if (match == std::end(detail::builtin_functions)) {
                detail::throw_error(
                    "\"{}\" is not a built-in function; those are + - * / square sqrt abs exp log "
                    "sin cos tanh, and add_function(name, function) adds another",
                    name);
            }
            result.append({name, match->kind, match->arity});
        }
        return result;
    }
    primitive_set add_functions(std::initializer_list<std::string> names) const {
        return add_functions(std::vector(names));
    }

    /// Adds a user-defined function.
    /// @param name its name in formulas; a binary function named + - * or / is printed infix
    /// @param function takes 1 to 8 doubles; it is called as const, possibly on several threads
    template <std::copy_constructible F>
    primitive_set add_function(const std::string& name, F function) const {
        constexpr std::size_t arity = detail::deduce_arity<F>();
        static_assert(arity > 0,
                      "a function of a tree must be callable as const with 1 to 8 doubles, and "
                      "return a number");
        primitive_set result = *this;
        if constexpr (arity > 0) {
            result.append({name, primitive_kind::user_function, arity, 0, 0,
                           detail::make_column_function(std::move(function),
                                                        std::make_index_sequence<arity>{})});
        }
        return result;
    }

    /// Adds a function or terminal that only the user's own interpreter defines.
    /// @param name its name in formulas
    /// @param arity its number of children, from 0 to 8
    ANTIPHASE_COLD primitive_set add_symbol(const std::string& name, count arity) const {
        primitive_set result = *this;
        result.append({name, primitive_kind::symbol, arity.checked("arity", 0, detail::max_arity)});
        return result;
    }

    /// Adds a constant that the search does not change.
    /// @param name its name in formulas, which may be a number such as "1"
    /// @param value a finite number
    ANTIPHASE_COLD primitive_set add_constant(const std::string& name, double value) const {
        primitive_set result = *this;
        result.append({name, primitive_kind::named_constant, 0, 0,
                       detail::check_finite("the value of a constant", value)});
        return result;
    }

    /// Adds the terminal whose every node has a value of its own (an ephemeral random constant).
    /// @param low, high new values are uniform on this range; refined values may leave it
    /// @throws invalid_setting unless -1e300 <= `low` < `high` <= 1e300, or on a second call
    ANTIPHASE_COLD primitive_set add_random_constants(double low, double high) const {
        if (constant_symbol_) {
            detail::throw_error("add_random_constants is called twice, but a set has one range");
        }
        primitive_set result = *this;
        result.constant_low_ =
            detail::check_range("the low of random constants", low, -1e300, 1e300);
        result.constant_high_ =
            detail::check_range("the high of random constants", high, low, 1e300);
        if (low == high) {
            detail::throw_error(
                "the low and high of random constants are both {}; use add_constant for one value",
                low);
        }
        result.constant_symbol_ = size();
        result.append({"", primitive_kind::random_constant});
        return result;
    }

    std::size_t size() const { return primitives_.size(); }

    /// @param symbol less than `size()`
    const primitive& operator[](std::size_t symbol) const { return primitives_[symbol]; }

    /// Returns the symbol of the primitive called `name`, if there is one.
    ANTIPHASE_NOINLINE std::optional<std::size_t> find_symbol(std::string_view name) const {
        for (std::size_t symbol = 0; symbol < size(); ++symbol) {
            if (primitives_[symbol].name == name) {
                return symbol;
            }
        }
        return std::nullopt;
    }

    std::size_t get_variable_count() const { return variable_count_; }

    /// Returns the symbol of the random constant, if the set has it.
    std::optional<std::size_t> get_constant_symbol() const { return constant_symbol_; }

    /// Returns the range of new random constants.
    std::pair<double, double> get_constant_range() const { return {constant_low_, constant_high_}; }

    /// Records the primitives as settings. A user's function is known only by name and arity.
    void serialize(serializer auto& archive) const {
        for (const primitive& entry : primitives_) {
            archive.setting("primitive", describe_primitive(entry));
        }
    }

private:
    ANTIPHASE_COLD void append(primitive entry) {
        if (entry.name.empty() && entry.kind != primitive_kind::random_constant) {
            detail::throw_error("the name of primitive {} is empty", size());
        }
        if (entry.name.contains('`')) {
            detail::throw_error("the name \"{}\" contains `, which quotes names in formulas",
                                entry.name);
        }
        if (find_symbol(entry.name)) {
            detail::throw_error("two primitives are named \"{}\"", entry.name);
        }
        count{size() + 1}.checked("the number of primitives", 1, UINT16_MAX);
        primitives_.push_back(std::move(entry));
    }

    ANTIPHASE_COLD std::string describe_primitive(const primitive& entry) const {
        switch (entry.kind) {
            case primitive_kind::variable:
                return "variable " + entry.name;
            case primitive_kind::named_constant:
                return detail::format_text("{} = {}", entry.name, entry.value);
            case primitive_kind::random_constant:
                return detail::format_text("constants in [{}, {}]", constant_low_, constant_high_);
            default:
                return detail::format_text(
                    "{}{} of arity {}",
                    entry.kind > primitive_kind::user_function ? "built-in " : "", entry.name,
                    entry.arity);
        }
    }

    std::vector<primitive> primitives_;
    std::size_t variable_count_ = 0;
    std::optional<std::size_t> constant_symbol_;
    double constant_low_ = 0;
    double constant_high_ = 0;
};

}  // namespace antiphase
