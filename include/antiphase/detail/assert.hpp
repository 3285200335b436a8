#pragma once

// ANTIPHASE_ASSERT checks a precondition in debug builds: those that are unoptimised and lack
// NDEBUG, and those with _GLIBCXX_ASSERTIONS. Unlike `assert`, it costs nothing under a plain -O3.
#if defined(_GLIBCXX_ASSERTIONS) || (!defined(NDEBUG) && !defined(__OPTIMIZE__))

#include <cstdio>
#include <cstdlib>

namespace antiphase::detail {

[[noreturn]] inline void abort_on_assertion(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "%s:%d: antiphase precondition failed: %s\n", file, line, condition);
    std::abort();
}

}  // namespace antiphase::detail

#define ANTIPHASE_ASSERT(...) \
    ((__VA_ARGS__) ? void()   \
                   : ::antiphase::detail::abort_on_assertion(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define ANTIPHASE_ASSERT(...) void()
#endif
