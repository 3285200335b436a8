#include "support/testing.hpp"

#include <cstdint>
#include <utility>

namespace {

constexpr std::int64_t wide_offset = std::int64_t{1} << 62;

std::int64_t count_signed(ga::bit_view genome) { return static_cast<std::int64_t>(genome.count()); }

}  // namespace

TEST_CASE("a best that depends on the rounding of wide integers is refused") {
    const ga::run_options options{.seed = 1, .evaluations = 500};
    const auto wide = [](ga::bit_view genome) { return wide_offset + count_signed(genome); };
    CHECK_REFUSED("round to the same double", ga::maximize(ga::bits{100}, wide, options));
    CHECK_REFUSED(
        "round to the same double",
        ga::maximize(
            ga::bits{100}, [&](ga::bit_view g) { return ga::constrained{wide(g)}; }, options));
    CHECK_REFUSED(
        "round to the same double",
        ga::maximize(ga::bits{100}, wide, {.seed = 1, .evaluations = 500, .max_pending = 4}));
    CHECK_REFUSED(
        "cannot be represented exactly",
        ga::maximize(
            ga::bits{100}, [&](ga::bit_view g) { return std::pair{wide(g), 1}; }, options));
}

TEST_CASE("wide integers work as penalties, as limits, and where rounding decides nothing") {
    const auto minimize = [](auto fitness) {
        return ga::minimize(ga::bits{30}, fitness, {.seed = 1, .evaluations = 3000});
    };
    CHECK(minimize([](ga::bit_view g) { return g[0] ? count_signed(g) : INT64_MAX; }).fitness == 1);
    CHECK(minimize([](ga::bit_view g) {
              return count_signed(g) + (g[0] ? 0 : wide_offset);
          }).fitness == 1);
    CHECK(minimize([](ga::bit_view g) {
              return wide_offset + (count_signed(g) << 20);
          }).best.count() == 0);
    CHECK(ga::constrained{0}.at_most(wide_offset + 1, wide_offset).violation == 1);
    CHECK(ga::constrained{0}.equal(UINT64_MAX, UINT64_MAX - 2, 0).violation == 2);
}
