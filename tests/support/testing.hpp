#pragma once

#include <new>  // Catch2 2 uses it without including it

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <antiphase/antiphase.hpp>

#include <concepts>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>

namespace ga = antiphase;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Returns the message of the `Error` that `action` throws.
template <std::derived_from<std::exception> Error = std::invalid_argument, std::invocable Action>
std::string get_exception_message(Action action) {
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

/// Checks that the expression throws `std::invalid_argument` with `message` as a substring.
#define CHECK_REFUSED(message, ...)                                                            \
    do {                                                                                       \
        const std::string actual_message = get_exception_message([&] { return __VA_ARGS__; }); \
        INFO(actual_message);                                                                  \
        CHECK(actual_message.contains(message));                                               \
    } while (false)

/// Returns `ANTIPHASE_DATA` with a trailing slash, or an empty string if it is not set.
inline std::string get_data_directory() {
    const char* const directory = std::getenv("ANTIPHASE_DATA");
    return directory != nullptr && *directory != '\0' ? directory + std::string{"/"} : "";
}

/// Makes the program exit with the code that CTest reports as skipped, unless a test fails.
void record_skipped_test();

/// Skips the enclosing TEST_CASE if `ANTIPHASE_DATA` is not set. Each TEST_CASE whose body has this
/// macro is a separate CTest entry.
#define NEEDS_DATA()                                      \
    if (get_data_directory().empty()) {                   \
        WARN("skipped, since ANTIPHASE_DATA is not set"); \
        record_skipped_test();                            \
        return;                                           \
    }

/// The OneMax fitness function.
inline constexpr auto ones = [](ga::bit_view genome) { return genome.count(); };
