#pragma once

#include "formats/earlier_results.hpp"
#include "tune/request.hpp"

#include <antiphase/evaluation/stop_request.hpp>
#include <antiphase/spaces/parameters.hpp>

#include <exception>
#include <mutex>
#include <string>
#include <vector>

namespace lab {

/// A thread-safe fitness function that runs the program of a `tune_request`.
class program_objective {
public:
    /// Throws `std::invalid_argument` for an invalid `--objective` or `--constraint`.
    program_objective(const tune_request& request, antiphase::stop_request& stop);

    const std::vector<objective_term>& get_objectives() const { return objectives_; }
    const std::vector<constraint_term>& get_constraints() const { return constraints_; }

    /// Returns the scores, or throws `std::runtime_error` if the run failed. An error that
    /// invalidates the whole search is stored, requests a stop and throws `antiphase::cancelled`.
    program_scores operator()(antiphase::parameter_view values);

    void rethrow_fatal_error() const;

private:
    program_scores run_program(antiphase::parameter_view values);
    void check_label_consistency(const std::string& label);
    [[noreturn]] void abort_search();

    const tune_request* request_;
    antiphase::stop_request* stop_;
    std::vector<objective_term> objectives_;
    std::vector<constraint_term> constraints_;
    std::vector<std::string> extra_labels_;  // of the objectives but the first, and the constraints
    std::mutex mutex_;
    std::string first_label_;
    std::exception_ptr fatal_error_;
};

}  // namespace lab
