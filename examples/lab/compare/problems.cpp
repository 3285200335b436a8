#include "compare/problems.hpp"

#include "formats/dimacs.hpp"
#include "formats/knapsacks.hpp"
#include "formats/tsplib.hpp"

#include <antiphase/problems.hpp>
#include <antiphase/problems/knapsack/greedy_repair.hpp>
#include <antiphase/runtime/spec.hpp>

#include <filesystem>

namespace lab {
namespace {

namespace problems = ga::problems;

/// The distance from a numerical function's optimum that counts as success.
constexpr double target_tolerance = 1e-6;

problem_variant make_numerical_problem(const std::string& name, const auto& problem,
                                       const std::string& coding) {
    const auto make_on_space = [&](const auto& space) {
        return make_problem_with_optimum(name, space, problem)
            .target(problem.optimum() + target_tolerance);
    };
    return ga::catalogue<problem_variant>{
        "coding",
        {{"gray[:BITS]",
          [&](ga::spec& spec) {
              return make_on_space(ga::gray_coded(problem.domain(), spec.number_or(20)));
          }},
         {"binary[:BITS]",
          [&](ga::spec& spec) {
              return make_on_space(ga::binary_coded(problem.domain(), spec.number_or(20)));
          }},
         {"real", [&](ga::spec&) { return make_on_space(problem.domain()); }}}}
        .parse(coding);
}

problem_variant make_problem_with_target(const std::string& name, const auto& problem) {
    return make_problem_with_optimum(name, problem.domain(), problem).target(problem.optimum());
}

problem_variant make_problem_without_optimum(const std::string& name, const auto& problem) {
    return any_problem<ga::bits>{name, problem.domain(), problem, problem.aim};
}

ga::catalogue<problem_variant> make_problem_catalogue(const std::string& coding) {
    ga::catalogue<problem_variant> catalogue{"the built-in problem", {}};
    const auto add_numerical = [&]<std::copyable Problem>(const std::string& name,
                                                          const Problem& default_problem) {
        if constexpr (std::constructible_from<Problem, ga::count>) {
            catalogue.add({name + "[:N]", [=](ga::spec& spec) {
                               return make_numerical_problem(
                                   name,
                                   Problem{spec.number_or(
                                       static_cast<double>(default_problem.domain().size()))},
                                   coding);
                           }});
        } else {
            catalogue.add({name, [=](ga::spec&) {
                               return make_numerical_problem(name, default_problem, coding);
                           }});
        }
    };
    add_numerical("sphere", problems::sphere{});
    add_numerical("rosenbrock", problems::rosenbrock{});
    add_numerical("step", problems::step{});
    add_numerical("quartic", problems::quartic{});
    add_numerical("foxholes", problems::foxholes{});
    add_numerical("rastrigin", problems::rastrigin{});
    add_numerical("schwefel", problems::schwefel{});
    add_numerical("michalewicz", problems::michalewicz{});
    add_numerical("six-hump", problems::six_hump_camel{});
    const auto add_block_problem = [&]<std::copyable Problem>(const std::string& name,
                                                              std::type_identity<Problem>,
                                                              double default_width) {
        catalogue.add({name + "[:BLOCKS[:WIDTH]]", [=](ga::spec& spec) {
                           const double block_count = spec.number_or(64 / default_width);
                           const double width = spec.number_or(default_width);
                           return make_problem_with_target(
                               width == default_width ? name
                                                      : fmt::format("{}, width {}", name, width),
                               Problem{block_count, width});
                       }});
    };
    catalogue.add({"onemax[:N]", [](ga::spec& spec) {
                       return make_problem_with_target("onemax",
                                                       problems::onemax{spec.number_or(100)});
                   }});
    catalogue.add({"leading-ones[:N]", [](ga::spec& spec) {
                       return make_problem_with_target("leading-ones",
                                                       problems::leading_ones{spec.number_or(100)});
                   }});
    add_block_problem("royal-road", std::type_identity<problems::royal_road>{}, 8);
    add_block_problem("hierarchical-royal-road",
                      std::type_identity<problems::hierarchical_royal_road>{}, 8);
    add_block_problem("trap", std::type_identity<problems::trap>{}, 4);
    catalogue.add({"ising[:SIDE]", [](ga::spec& spec) {
                       return make_problem_with_target("ising",
                                                       problems::ising_torus{spec.number_or(10)});
                   }});
    catalogue.add({"nk[:N[:K]]", [](ga::spec& spec) {
                       const double n = spec.number_or(50);
                       const double k = spec.number_or(4);
                       return make_problem_without_optimum(fmt::format("nk, k = {}", k),
                                                           problems::nk_landscape{n, k, 1});
                   }});
    return catalogue;
}

/// The fitness is the profit after greedy repair. The genome is not modified, so any algorithm
/// applies.
any_problem<ga::bits> make_knapsack_problem(const std::string& name, const knapsack_file& file) {
    const auto compute_profit =
        [file, repair = problems::greedy_repair{file.problem},
         repaired = ga::bit_string{file.problem.items()}](ga::bit_view genome) mutable {
            const ga::bit_span repaired_bits = repaired.span();
            std::ranges::copy(genome.words(), repaired_bits.words().begin());
            ga::rng unused_rng{0};
            repair(repaired_bits, unused_rng);
            return file.problem(repaired) / file.profit_scale;
        };
    return {name, file.problem.domain(), compute_profit, ga::goal::maximize};
}

problem_variant read_problem_file(const std::string& path, std::int64_t index) {
    text_reader text = text_reader::open(path);
    const std::string version =
        fmt::format("{} {}", compute_version(text.get_unread_text()), index);
    const std::string name = std::filesystem::path{path}.filename().string();
    const file_format format = detect_format(text);
    if (format == file_format::dimacs) {
        const problems::max_sat formula = read_dimacs(text);
        return any_problem<ga::bits>{name, formula.domain(), formula, formula.aim}
            .target(static_cast<double>(formula.get_total_weight()))
            .version(version);
    }
    if (format == file_format::tsplib) {
        const problems::travelling_salesman tour = read_tsplib(text).problem;
        return any_problem<ga::permutations>{name, tour.domain(), tour, tour.aim}.version(version);
    }
    return make_knapsack_problem(name, read_knapsack(text, format, index)).version(version);
}

}  // namespace

problem_variant load_problem(const std::string& name, const compare_request& request) {
    std::error_code ignored_error;
    const bool is_file = std::filesystem::is_regular_file(name, ignored_error) ||
                         name.find_first_of("./") < name.find(':');
    if (request.index != 0 && !is_file) {
        throw std::invalid_argument{"--index applies only to a knapsack file, but " + name +
                                    " is a built-in problem"};
    }
    problem_variant result = is_file ? read_problem_file(name, request.index)
                                     : make_problem_catalogue(request.coding).parse(name);
    if (request.target) {
        std::visit([&](auto& problem) { problem = problem.target(*request.target); }, result);
    }
    return result;
}

std::string get_problem_usage() { return make_problem_catalogue("").usage(); }

}  // namespace lab
