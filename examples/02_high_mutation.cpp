// The Simple GA on the eight functions of N. E. Croitoru's dissertation on high-probability
// mutation (2016). 0.05 is the fair control for 0.95: over two generations both change as many
// bits. The report is written to the directory argv[1], by default high-mutation-report.
#include <antiphase/experiment.hpp>
#include <antiphase/problems.hpp>
#include <antiphase/runtime/any_fitness.hpp>

namespace ga = antiphase;
namespace problems = antiphase::problems;

namespace {

const ga::grid rate_grid{[](const auto& space, double p_m) {
                             return ga::simple_ga(space)
                                 .population(30)
                                 .elites(6)
                                 .crossover(ga::one_point{}, 0.2)
                                 .mutation(ga::bit_flip{p_m});
                         },
                         ga::axis{"p_m", {0.01, 0.05, 0.95}}};

// One type for all the functions on a space, so that the engine is instantiated twice and not eight
// times.
template <ga::search_space Space>
auto make_problem(const char* name, const Space& space, const auto& problem) {
    return ga::test_problem{name, space, ga::any_fitness<Space>{problem}, problem.aim}.optimum(
        problem.optimum());
}

auto make_numerical_problem(const char* name, const auto& problem) {
    return make_problem(name, ga::gray_coded(problem.domain(), 20), problem);
}
auto make_binary_problem(const char* name, const auto& problem) {
    return make_problem(name, problem.domain(), problem);
}

}  // namespace

int main(int argc, char** argv) {
    ga::experiment study{
        {.runs = 101, .generations = 1000, .curves = true, .progress = ga::progress_bar{}}};
    study.add(make_numerical_problem("De Jong 1", problems::dejong1{2}), rate_grid)
        .add(make_numerical_problem("Michalewicz", problems::michalewicz{2}), rate_grid)
        .add(make_numerical_problem("Rastrigin", problems::rastrigin{2}), rate_grid)
        .add(make_numerical_problem("Rosenbrock", problems::rosenbrock{2}), rate_grid)
        .add(make_numerical_problem("Schwefel", problems::schwefel{2}), rate_grid)
        .add(make_numerical_problem("Six-Hump Camel", problems::six_hump_camel{}), rate_grid)
        .add(make_binary_problem("Royal Road", problems::hierarchical_royal_road{8, 8}), rate_grid)
        .add(make_binary_problem("Trap", problems::trap{16, 4}), rate_grid);
    const ga::experiment_results results = study.run();

    fmt::print(
        "101 runs of 1000 generations: population 30 with 6 elites, tournaments of 2, one-point "
        "crossover at 0.2.\n"
        "Over two generations p_m 0.01 changes {:.2} of the bits, and both 0.05 and 0.95 change "
        "{:.2}.\nA percentage is that of the runs that reached the best result of any run, and * "
        "marks a winner.\n\n{}\n",
        ga::effective_mutation(0.01), ga::effective_mutation(0.95),
        ga::report::overview_table(results).text());
    for (const ga::problem_results& problem : results.problems) {
        fmt::print("{}\n", ga::judge(problem).sentence);
    }
    const auto report_path = ga::write_report(results, argc > 1 ? argv[1] : "high-mutation-report",
                                              "High and low mutation rates");
    fmt::print("\nThe report is {}\n", report_path.string());
}
