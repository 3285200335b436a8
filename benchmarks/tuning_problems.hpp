#pragma once

#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

// Mixed and conditional problems to be minimised. Each has one value and no separate constraints,
// so that any tuner can run it.
namespace tuning {

namespace ga = antiphase;
using point = ga::parameter_view;

struct problem {
    std::string name;
    ga::parameters space;
    std::function<double(point)> evaluate;
};

inline double square(double x) { return x * x; }

/// Samples of a smooth function of three inputs with different scales; the first 40 are for
/// training.
inline std::vector<std::array<double, 4>> make_data() {
    ga::rng random{1};
    std::vector<std::array<double, 4>> rows(80);
    for (auto& [a, b, c, y] : rows) {
        a = random.normal();
        b = 4 * random.normal();
        c = 0.2 * random.normal();
        y = std::sin(a) + 0.2 * b + 3 * c * a + 0.1 * random.normal();
    }
    return rows;
}

inline double validate_neighbours(point p) {
    static const auto rows = make_data();
    double error = 0;
    for (const auto& query : std::span{rows}.subspan(40)) {
        std::vector<std::pair<double, double>> neighbours(40);
        for (std::size_t k = 0; k < 40; ++k) {
            for (std::size_t i = 0; i < 3; ++i) {
                const double difference = std::abs(query[i] - rows[k][i]) * p.values()[i];
                neighbours[k].first += p.choice("metric") == "l1" ? difference : square(difference);
            }
            neighbours[k].second = rows[k][3];
        }
        std::ranges::sort(neighbours);
        neighbours.resize(static_cast<std::size_t>(p.integer("k")));
        double sum = 0;
        double weight_sum = 0;
        for (const auto& [distance, y] : neighbours) {
            const double weight =
                p.boolean("weighted") ? std::pow(distance + 1e-9, -p["power"]) : 1;
            sum += weight * y;
            weight_sum += weight;
        }
        error += square(sum / weight_sum - query[3]) / 40;
    }
    return error;
}

/// Trains a model with one weight for each product of two inputs by stochastic gradient descent.
inline double validate_training(point p) {
    static const auto rows = make_data();
    const auto get_feature = [](const auto& row, std::size_t i) {
        return (i / 4 == 3 ? 1 : row[i / 4]) * (i % 4 == 3 ? 1 : row[i % 4]);
    };
    std::array<double, 16> weights{};
    std::array<double, 16> moments{};
    const auto compute_residual = [&](const auto& row) {
        double sum = -row[3];
        for (std::size_t i = 0; i < 16; ++i) {
            sum += weights[i] * get_feature(row, i);
        }
        return sum;
    };
    const bool is_sgd = p.choice("solver") == "sgd";
    const double memory = is_sgd ? p["momentum"] : p["rho"];
    for (std::size_t step = 0; step < 40 * static_cast<std::size_t>(p.integer("epochs")); ++step) {
        const double rate = p["rate"] / (1 + p["decay"] * static_cast<double>(step));
        const double residual =
            std::clamp(compute_residual(rows[step % 40]), -p["clip"], p["clip"]);
        for (std::size_t i = 0; i < 16; ++i) {
            const double g = residual * get_feature(rows[step % 40], i);
            moments[i] = memory * moments[i] + (is_sgd ? g : (1 - memory) * g * g);
            weights[i] -= rate * (is_sgd ? moments[i] : g / std::sqrt(moments[i] + 1e-9));
        }
    }
    double error = 0;
    for (const auto& row : std::span{rows}.subspan(40)) {
        error += square(compute_residual(row)) / 40;
    }
    return std::min(error, 1e6);
}

/// The time-weighted error of a controller on a plant of third order, with a limited actuator.
inline double simulate_controller(point p) {
    std::array<double, 3> state{};
    double integral = 0;
    double filtered = 0;
    double cost = 0;
    double command = 0;
    for (int step = 0; step < 600; ++step) {
        const double error = 1 - state[2];
        const double slope = (state[2] - filtered) / p["filter"];
        filtered += 0.05 * slope;
        if (step % p.integer("period") == 0) {
            command = p["kp"] * error + p["ki"] * integral -
                      (p.boolean("derivative") ? p["kd"] * slope : 0);
        }
        integral += p.boolean("anti_windup") && std::abs(command) > 2 ? 0 : 0.05 * error;
        for (double input = std::clamp(command, -2.0, 2.0); double& value : state) {
            input = value += 0.05 * (input - value);
        }
        cost += 0.0025 * step * std::abs(error);
    }
    return cost + 2.0 / p["period"];
}

/// The daily cost of a reordering policy under one sequence of random demands.
inline double simulate_inventory(point p) {
    ga::rng random{2};
    const bool is_express = p.choice("shipping") == "express";
    std::array<double, 6> arrivals{};
    double stock = 50;
    double position = 50;
    double cost = 0;
    for (std::size_t day = 0; day < 400; ++day) {
        const double demand = 10 * random.exponential();
        stock += std::exchange(arrivals[day % 6], 0) - demand;
        position -= demand;
        if (day % static_cast<std::size_t>(p.integer("review")) == 0 && position < p["reorder"]) {
            const double amount =
                p.choice("policy") == "batch" ? p["batch"] : p["reorder"] + p["margin"] - position;
            arrivals[(day + (is_express ? 2 : 5)) % 6] += amount;
            position += amount;
            cost += is_express ? 130 : 60;
        }
        cost += stock > 0 ? 0.3 * stock : -5 * stock;
    }
    return cost / 400 + 3 / p["review"];
}

/// Sandgren's pressure vessel, whose plates come in sixteenths, with a penalty for its constraints.
inline double design_vessel(point p) {
    const double shell = p["shell"] / 16;
    const double head = p["head"] / 16;
    const double r = p["radius"];
    const double length = p["length"];
    const double volume = std::numbers::pi * r * r * (length + 4 * r / 3);
    const double violation = std::max(0.0193 * r - shell, 0.0) + std::max(0.00954 * r - head, 0.0) +
                             std::max(1 - volume / 1'296'000, 0.0);
    return 0.6224 * shell * r * length + 1.7781 * head * r * r +
           shell * shell * (3.1661 * length + 19.84 * r) + 1e5 * violation;
}

/// A sum of two of three classic functions, which two choices select.
inline double add_chosen_functions(point p) {
    const double x = p["x"];
    const double y = p["y"];
    const std::array values{
        (100 * square(y - x * x) + square(x - 1)) / 300,
        ((4 - 2.1 * x * x + x * x * x * x / 3) * x * x + x * y + (4 * y * y - 4) * y * y) / 10,
        (square(1.5 - x + x * y) + square(2.25 - x + x * y * y) +
         square(2.625 - x + x * y * y * y)) /
            50};
    return values[static_cast<std::size_t>(p["first"])] +
           values[std::min<std::size_t>(static_cast<std::size_t>(p["second"]), 2)];
}

inline ga::parameters add_reals(ga::parameters space, int count, double low, double high) {
    for (int i = 0; i < count; ++i) {
        space = space.real(fmt::format("x{}", i), low, high);
    }
    return space;
}

/// Four reals, two integers and two choices, whose options are the same grid in a scrambled order.
inline problem discretize(std::string name,
                          std::function<double(std::span<const double>)> function) {
    const std::vector<std::string> options{"a", "b", "c", "d", "e"};
    return {std::move(name),
            add_reals({}, 4, -3, 5)
                .integer("i", -6, 10)
                .integer("j", -6, 10)
                .choice("c", options)
                .choice("d", options),
            [function = std::move(function)](point p) {
                const auto v = p.values();
                return function(std::array{v[0], v[4] / 2, v[1], std::fmod(2 * v[6] + 3, 5) - 2,
                                           v[2], v[5] / 2, v[3], std::fmod(3 * v[7] + 1, 5) - 2});
            }};
}

inline std::vector<problem> make_problems() {
    const ga::parameters none;
    const auto sum_terms = [](auto term) {
        return [term](std::span<const double> x) {
            double sum = 0;
            for (std::size_t i = 0; i < x.size(); ++i) {
                sum += term(x[i], x[(i + 1) % x.size()]);
            }
            return sum;
        };
    };
    return {
        {"nearest neighbours",
         none.log_real("a", 0.01, 10)
             .log_real("b", 0.01, 10)
             .log_real("c", 0.01, 10)
             .integer("k", 1, 30)
             .choice("metric", {"l1", "l2"})
             .boolean("weighted")
             .real("power", 0.2, 4)
             .active_if("weighted", true),
         validate_neighbours},
        {"gradient descent",
         none.log_real("rate", 1e-6, 1)
             .log_real("decay", 1e-5, 1)
             .log_real("clip", 0.01, 100)
             .integer("epochs", 1, 20)
             .choice("solver", {"sgd", "rmsprop"})
             .real("momentum", 0, 0.99)
             .active_if("solver", "sgd")
             .real("rho", 0.5, 0.999)
             .active_if("solver", "rmsprop"),
         validate_training},
        {"PID controller",
         none.log_real("kp", 0.01, 100)
             .log_real("ki", 0.001, 10)
             .integer("period", 1, 20)
             .boolean("anti_windup")
             .boolean("derivative")
             .log_real("kd", 0.01, 100)
             .active_if("derivative", true)
             .log_real("filter", 0.05, 5)
             .active_if("derivative", true),
         simulate_controller},
        {"inventory",
         none.integer("reorder", 0, 300)
             .integer("review", 1, 14)
             .choice("shipping", {"ground", "express"})
             .choice("policy", {"batch", "level"})
             .integer("batch", 10, 400)
             .active_if("policy", "batch")
             .integer("margin", 0, 300)
             .active_if("policy", "level"),
         simulate_inventory},
        {"pressure vessel",
         none.integer("shell", 1, 99)
             .integer("head", 1, 99)
             .real("radius", 10, 200)
             .real("length", 10, 200),
         design_vessel},
        {"gear train",
         none.integer("a", 12, 60).integer("b", 12, 60).integer("c", 12, 60).integer("d", 12, 60),
         [](point p) { return std::abs(1 / 6.931 - p["a"] * p["b"] / (p["c"] * p["d"])); }},
        {"chosen functions",
         none.real("x", -2, 2)
             .real("y", -2, 2)
             .choice("first", {"a", "b", "c"})
             .choice("second", {"a", "b", "c", "d", "e"}),
         add_chosen_functions},
        {"decision tree",
         none.boolean("root")
             .boolean("left")
             .active_if("root", false)
             .boolean("right")
             .active_if("root", true)
             .real("a", -1, 2)
             .active_if("left", false)
             .real("b", -2, 1)
             .active_if("left", true)
             .real("c", -1, 3)
             .active_if("right", false)
             .real("d", -3, 1)
             .active_if("right", true)
             .real("r", 0, 1)
             .active_if("root", false)
             .real("s", 0, 1)
             .active_if("root", true),
         [](point p) {
             return p.boolean("root") ? p["s"] + (p.boolean("right") ? square(p["d"]) + 0.1
                                                                     : square(p["c"]) + 0.3)
                                      : p["r"] + (p.boolean("left") ? square(p["b"]) + 0.2
                                                                    : square(p["a"]) + 0.4);
         }},
        discretize("mixed Rastrigin", sum_terms([](double x, double /*next*/) {
                       return x * x + 10 - 10 * std::cos(2 * std::numbers::pi * x);
                   })),
        discretize("mixed Styblinski-Tang", sum_terms([](double x, double /*next*/) {
                       return (x * x * x * x - 16 * x * x + 5 * x) / 2;
                   })),
        discretize("mixed Schaffer", sum_terms([](double x, double next) {
                       const double r = std::hypot(x, next);
                       return std::sqrt(r) * (1 + square(std::sin(50 * std::pow(r, 0.2))));
                   })),
        discretize("mixed Dixon-Price", sum_terms([](double x, double next) {
                       return square(2 * next * next - x - 1) + 0.1 * square(x - 1);
                   }))};
}

}  // namespace tuning
