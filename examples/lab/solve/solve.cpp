#include "solve/solvers.hpp"

#include <stdexcept>

namespace lab {
namespace {

solution_report solve_file(const solve_request& request) {
    text_reader text = text_reader::open(request.file);
    const file_format format = detect_format(text);
    const bool is_formula = format == file_format::dimacs;
    const bool is_tour = format == file_format::tsplib;
    const char* const format_name = is_formula ? "a CNF formula"
                                    : is_tour  ? "a TSPLIB file"
                                               : "a knapsack";
    if (request.svg && !is_tour) {
        throw std::invalid_argument{fmt::format(
            "--svg draws the tour of a TSPLIB file, but {} is {}", request.file, format_name)};
    }
    if (request.index && (is_formula || is_tour)) {
        throw std::invalid_argument{
            fmt::format("--index selects a problem in a knapsack file, but {} is {}", request.file,
                        format_name)};
    }
    if (is_formula) {
        return solve_sat(text, request);
    }
    return is_tour ? solve_tour(text, request) : solve_knapsack(text, format, request);
}

}  // namespace

void run_solve_command(const solve_request& request) {
    const solution_report report = solve_file(request);
    (request.json ? print_json : print_text)(report, request.get_elapsed_seconds());
}

}  // namespace lab
