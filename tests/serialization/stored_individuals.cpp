#include "support/driving.hpp"

#include <antiphase/checkpoint.hpp>

#include <string>

TEST_CASE("a stored individual without a genome is rejected") {
    const ga::custom space{[](ga::rng& random) { return std::to_string(random.below(9)); },
                           [](std::string& a, std::string& b, ga::rng&) { a.swap(b); },
                           [](std::string& text, ga::rng&) { text += 'x'; }};
    ga::detail::stored_individuals written{space};
    written.members.append_unspecified();
    const std::string bytes = ga::detail::serialize_to_bytes(written);
    ga::detail::stored_individuals loaded{space};
    CHECK(get_exception_message<ga::checkpoint_error>([&] {
              ga::detail::restore(loaded, bytes);
          }).ends_with("a stored individual has no genome"));
}
