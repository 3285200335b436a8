#include "formats/dimacs.hpp"
#include "solve/run_limits.hpp"
#include "solve/solvers.hpp"

namespace lab {

solution_report solve_sat(text_reader& text, const solve_request& request) {
    const ga::problems::max_sat formula = read_dimacs(text);
    const early_stopping stopping{.target = formula.get_total_weight()};
    const auto search = [&] {
        if (request.selects_simple_ga() || request.population) {
            return run_within_limits(make_bit_string_ga(request, formula.domain(), 0), formula,
                                     request, stopping);
        }
        const auto fitness = formula.to_additive();
        return run_within_limits(ga::default_recipe(formula.domain(), fitness), fitness, request,
                                 stopping, ga::problems::max_sat::aim);
    };
    const auto result = search();
    solution_report report{fmt::format("MAX-SAT, {} variables, {} clauses", formula.domain().size(),
                                       formula.clauses()),
                           result.fitness,
                           "clauses satisfied",
                           {result.best.begin(), result.best.end()},
                           result};
    if (formula.is_weighted()) {
        const auto violations = formula.count_violations(result.best);
        report.problem =
            fmt::format("weighted {}, {} hard", report.problem, formula.get_hard_clause_count());
        report.violations = violations;
        report.best_description = fmt::format("satisfied weight, cost {}", violations.soft_weight);
        if (violations.hard_clause_count > 0) {
            report.best_description =
                fmt::format("infeasible: {} hard clauses violated", violations.hard_clause_count);
            fmt::print(stderr, "antiphase: the best assignment found is {}\n",
                       report.best_description);
        }
    }
    return report;
}

std::string get_selection_usage() { return ga::selections().usage(); }
operator_names get_bit_operator_names() {
    return {ga::crossovers<ga::bits>().usage(), ga::mutations<ga::bits>(0).usage()};
}

}  // namespace lab
