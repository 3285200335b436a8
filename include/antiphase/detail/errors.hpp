#pragma once

#include <antiphase/detail/compiler.hpp>

#include <fmt/format.h>

#include <concepts>
#include <stdexcept>
#include <string>

namespace antiphase {

/// Thrown for a setting or argument outside its valid range.
class invalid_setting : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// Thrown when a run has no result: nothing was evaluated, or every evaluation returned NaN.
class no_result : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

template <std::derived_from<std::exception> Error>
[[noreturn]] ANTIPHASE_COLD void throw_formatted(fmt::string_view message, fmt::format_args args) {
    throw Error{fmt::vformat(message, args)};
}

/// Throws `Error` with a formatted message. The format string is not checked at compile time, which
/// would add 10 ms of compile time per message.
template <std::derived_from<std::exception> Error = invalid_setting, std::destructible... Args>
[[noreturn]] ANTIPHASE_COLD void throw_error(const char* message, Args... args) {
    throw_formatted<Error>(message, fmt::make_format_args(args...));
}

/// Returns the message of the current exception. It must be called from a catch block.
ANTIPHASE_COLD inline std::string get_exception_text() {
    try {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

}  // namespace detail
}  // namespace antiphase
