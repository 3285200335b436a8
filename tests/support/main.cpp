#include <new>  // Catch2 2 uses it without including it

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

namespace {

constexpr int skip_exit_code = 77;  // SKIP_RETURN_CODE in cmake/register_tests.cmake
bool test_was_skipped = false;

}  // namespace

void record_skipped_test() { test_was_skipped = true; }

int main(int argc, char** argv) {
    // Catch2 2 returns the number of failed assertions, which could equal skip_exit_code.
    if (Catch::Session{}.run(argc, argv) != 0) {
        return EXIT_FAILURE;
    }
    return test_was_skipped ? skip_exit_code : EXIT_SUCCESS;
}
