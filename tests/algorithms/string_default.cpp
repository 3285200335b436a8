#include "support/driving.hpp"
#include "support/real_problems.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace {

using string_function = std::function<double(std::string_view)>;

string_function make_match_count(std::string target) {
    return [expected = std::move(target)](std::string_view text) {
        double match_count = 0;
        for (std::size_t i = 0; i < text.size(); ++i) {
            match_count += text[i] == expected[i] ? 1 : 0;
        }
        return match_count;
    };
}

}  // namespace

TEST_CASE("the default for strings matches a text in fewer evaluations than hill climbing") {
    const std::string target = "unordered letters have no gradient";
    const ga::strings space{target.size(), "abcdefghijklmnopqrstuvwxyz "};
    const auto count_evaluations = [&](const auto& algorithm) {
        return compute_median(5, [&](int seed) {
            const auto result =
                ga::maximize(algorithm, make_match_count(target),
                             {.seed = seed, .evaluations = 50'000, .target = std::ssize(target)});
            CHECK(result.best == target);
            return static_cast<double>(result.evaluations);
        });
    };
    CHECK(count_evaluations(space) < count_evaluations(ga::hill_climbing(space)) / 2);
}

TEST_CASE("the default for strings evaluates each string of a small space once") {
    for (const std::string_view alphabet : {"a", "ab", "acgt"}) {
        for (const int length : {1, 3}) {
            std::multiset<std::string> evaluated;
            const string_function record = [&](std::string_view text) {
                evaluated.emplace(text);
                return hash_fitness(text);
            };
            const auto result = ga::maximize(ga::strings{length, alphabet}, record,
                                             {.seed = 1, .evaluations = 1000});
            CHECK(result.method == "adaptive annealing on strings");
            CHECK(static_cast<double>(evaluated.size()) == std::pow(alphabet.size(), length));
            CHECK(std::ranges::adjacent_find(evaluated) == evaluated.end());
        }
    }
}

TEST_CASE("the default for strings matches most of a text under strong noise") {
    const std::string target = "badchefgabadgecafedfacedbeghad";
    const string_function count_matches = make_match_count(target);
    const auto sample = [&](std::string_view text, ga::rng& noise) {
        return count_matches(text) + 10 * noise.normal();
    };
    // A random string has 3.75 matches.
    CHECK(compute_median(5, [&](int seed) {
              return count_matches(ga::maximize(ga::strings{target.size(), "abcdefgh"}, sample,
                                                {.seed = seed, .evaluations = 20'000})
                                       .best);
          }) >= 20);
}

TEST_CASE("a move on a string has the features that it changes, and is reapplied only if it fits") {
    const ga::detail::letter_moves moves{ga::integers{6, 0, 3}};
    ga::rng random{1};
    std::vector parent{0, 1, 2, 3, 1, 1};
    for (std::uint32_t trial = 0; trial < 200; ++trial) {
        const auto step = moves.draw_move(trial % 2, parent, random);
        std::vector child = parent;
        CHECK((moves.is_valid(step) && moves.reapply_move(step, child) && child != parent));
        std::map<std::uint64_t, double> expected;
        for (std::size_t i = 0; i < parent.size(); ++i) {
            if (child[i] != parent[i]) {
                expected[4 * i + static_cast<std::size_t>(parent[i])] = -1;
                expected[4 * i + static_cast<std::size_t>(child[i])] = 1;
            }
        }
        std::map<std::uint64_t, double> actual;
        const ga::detail::feature_changes features = moves.get_features(step);
        for (const auto& [key, amount] : features.get_changes()) {
            actual[key] += amount;
        }
        CHECK(actual == expected);
        parent = child;
        CHECK((!moves.reapply_move(step, child) && child == parent));
    }
}
