// Tunes the training of a small regression model: conditional parameters, a constraint, a log of
// trials and a report. A second search, with wider bounds, starts from the first one's results.
#include <antiphase/report/run_report.hpp>
#include <antiphase/trials.hpp>

#include <cmath>
#include <filesystem>
#include <vector>

namespace ga = antiphase;

namespace {

ga::parameters make_space(int max_feature_count) {
    // clang-format off
    return ga::parameters{}
        .log_real("rate", 1e-4, 1)
        .log_integer("features", 2, max_feature_count)
        .integer("epochs", 5, 40).step(5)
        .choice("solver", {"sgd", "momentum", "rmsprop"})
        .real("beta", 0.5, 0.99).active_if("solver", {"momentum", "rmsprop"});
    // clang-format on
}

/// Fits a cosine series to 60 noisy samples. Returns the validation error, with a limit on the
/// cost.
ga::constrained<double> train_model(ga::parameter_view p) {
    const auto compute_target = [](double x) { return std::abs(x - 1) + std::sin(5 * x); };
    std::vector<double> weights(static_cast<std::size_t>(p.integer("features")));
    std::vector<double> averages(weights.size());
    const auto predict = [&](double x) {
        double sum = 0;
        for (std::size_t k = 0; k < weights.size(); ++k) {
            sum += weights[k] * std::cos(static_cast<double>(k) * x);
        }
        return sum;
    };
    const std::string& solver = p.choice("solver");
    const double beta = p.is_active("beta") ? p["beta"] : 0;
    const double rate = p["rate"];
    for (int epoch = 0; epoch < p.integer("epochs"); ++epoch) {
        ga::rng data{1};
        for (int sample = 0; sample < 60; ++sample) {
            const double x = data.between(0.0, 3.14);
            const double error = predict(x) - compute_target(x) - 0.1 * data.normal();
            for (std::size_t k = 0; k < weights.size(); ++k) {
                const double gradient = error * std::cos(static_cast<double>(k) * x);
                const bool is_scaled = solver == "rmsprop";
                averages[k] =
                    std::lerp(is_scaled ? gradient * gradient : gradient, averages[k], beta);
                weights[k] -=
                    rate * (is_scaled ? gradient / std::sqrt(averages[k] + 1e-8) : averages[k]);
            }
        }
    }
    double loss = 0;
    for (int i = 0; i < 100; ++i) {
        loss += std::pow(predict(0.0314 * i) - compute_target(0.0314 * i), 2) / 100;
    }
    return ga::constrained{loss}.at_most(p["features"] * p["epochs"], 400);
}

}  // namespace

int main() {
    const std::filesystem::path directory = "hyperparameters-report";
    std::filesystem::create_directories(directory);
    const ga::trial_names names{.objectives = {"loss"}, .constraints = {"cost"}};
    const ga::trial_log log{directory / "log.csv", names};
    const auto search = [&](const ga::parameters& space, const ga::trial_table& earlier,
                            ga::trial_table& trials) {
        // Four evaluations run at once. The seed and `max_pending` fix the search.
        return ga::minimize(
            ga::with_observations(space, earlier.get_observations(space)), train_model,
            {.seed = 1, .evaluations = 80, .threads = 4, .max_pending = 8}, log, trials);
    };
    ga::trial_table narrow_trials;
    fmt::print("With up to 6 features:\n{}\n\n", search(make_space(6), {}, narrow_trials));
    ga::trial_table wide_trials;
    const auto result = search(make_space(64), narrow_trials, wide_trials);
    fmt::print("With up to 64:\n{}\n\n{}\n", result, ga::format_json(result));
    fmt::print("The report is {}\n",
               ga::write_run_report(directory, wide_trials, result, names).string());
}
