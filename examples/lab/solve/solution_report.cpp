#include "solve/solution_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace lab {

void print_text(const solution_report& report, double seconds) {
    fmt::print(
        "problem      {}\nbest         {} {}\nsolution     {}\nmethod       {}\nevaluations  {} in "
        "{:.2f} s\n"
        "generations  {}\nstopped by   {}\nseed         {}\n",
        report.problem, report.best, report.best_description, fmt::join(report.solution, " "),
        report.run.method, report.run.evaluations, seconds, report.run.generations,
        report.run.reason, report.run.seed);
}

void print_json(const solution_report& report, double seconds) {
    using json = nlohmann::ordered_json;
    const bool is_integer =
        report.best == std::floor(report.best) && std::abs(report.best) < 0x1p53;
    json fields{
        {"problem", report.problem},
        {"best", is_integer ? json(static_cast<std::int64_t>(report.best)) : json(report.best)},
        {"solution", report.solution},
        {"method", report.run.method},
        {"evaluations", report.run.evaluations},
        {"generations", report.run.generations},
        {"seconds", seconds},
        {"reason", to_string(report.run.reason)},
        {"seed", report.run.seed}};
    if (report.violations) {
        fields["cost"] = report.violations->soft_weight;
        fields["violated_hard_clauses"] = report.violations->hard_clause_count;
    }
    fmt::print("{}\n", fields.dump());
}

}  // namespace lab
