#include "forecast/forecaster.hpp"
#include "lab/lab_runner.hpp"

TEST_CASE("zero weights give the persistence forecast") {
    const std::vector<lab::tag_shares> tags = lab::generate_shares();
    double expected_error = 0;
    for (const lab::tag_shares& tag : tags) {
        expected_error += std::abs(tag[9] - tag[8]);
    }
    CHECK(lab::forecaster{tags, 9, 10}(std::vector<double>(lab::forecaster::get_weight_count(4))) ==
          Approx(expected_error).epsilon(1e-5));
}

TEST_CASE("the last snapshot has no effect on training") {
    std::vector<lab::tag_shares> tags = lab::generate_shares();
    std::vector<double> weights(lab::forecaster::get_weight_count(3));
    std::ranges::generate(weights, [random = ga::rng{1}]() mutable { return random.normal(); });
    const auto compute_errors = [&] {
        return std::pair{lab::forecaster{tags, 4, 9}(weights),
                         lab::forecaster{tags, 9, 10}(weights)};
    };
    const auto before = compute_errors();
    std::ranges::for_each(tags, [](lab::tag_shares& tag) { tag[9] *= 3; });
    tags.push_back({0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5});
    CHECK(compute_errors().first == before.first);
    CHECK(compute_errors().second > before.second);
}

TEST_CASE("the baseline error on GitHub's topics matches the documented value") {
    NEEDS_DATA();
    const auto tags = lab::read_shares(get_data_directory() + "popularity/github_topics_US.csv",
                                       {"topic", {"year", "quarter"}, "num_pushers", ""});
    CHECK(tags.size() == 245);
    CHECK(std::abs(lab::forecaster{tags, 9, 10}(std::vector<double>(6)) - 0.160) < 0.0005);
}
