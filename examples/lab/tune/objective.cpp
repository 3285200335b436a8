#include "tune/objective.hpp"

#include "formats/tokens.hpp"
#include "tune/arguments.hpp"
#include "tune/process.hpp"

#include <algorithm>
#include <stdexcept>

namespace lab {

program_objective::program_objective(const tune_request& request, antiphase::stop_request& stop)
    : request_{&request}, stop_{&stop} {
    const auto direction = request.maximize ? antiphase::goal::maximize : antiphase::goal::minimize;
    for (const std::string& text : request.objectives) {
        const objective_term term = parse_objective(text, direction);
        if (std::ranges::contains(objectives_, term.label, &objective_term::label)) {
            throw std::invalid_argument{"--objective " + quote_text(text) + " repeats a label"};
        }
        if (!objectives_.empty()) {
            extra_labels_.push_back(term.label.value_or(""));
        }
        objectives_.push_back(term);
    }
    if (objectives_.empty()) {
        objectives_.push_back({request.label, direction});
    }
    for (const std::string& text : request.constraints) {
        const std::optional term = parse_constraint(text);
        if (!term) {
            throw std::invalid_argument{
                "--constraint is " + quote_text(text) +
                ", but must be 'LABEL<=NUMBER' or 'LABEL>=NUMBER', in quotes"};
        }
        if (!objectives_[0].label) {
            throw std::invalid_argument{
                "with --constraint, --label or --objective must name the score"};
        }
        extra_labels_.push_back(term->label);
        constraints_.push_back(*term);
    }
}

program_scores program_objective::operator()(antiphase::parameter_view values) {
    try {
        return run_program(values);
    } catch (const spawn_error&) {
        abort_search();
    } catch (const ambiguous_label&) {
        abort_search();
    }
}

void program_objective::rethrow_fatal_error() const {
    if (fatal_error_) {
        std::rethrow_exception(fatal_error_);
    }
}

program_scores program_objective::run_program(antiphase::parameter_view values) {
    score_parser parser{objectives_[0].label, extra_labels_};
    const process_result result =
        run_process(build_arguments(request_->command, values), parser,
                    {request_->timeout, request_->output_timeout}, *stop_);
    const auto get_or_throw = [&](const auto& parsed) {
        if (!parsed) {
            throw std::runtime_error{
                parsed.error() + (result.last_error_line.empty()
                                      ? ""
                                      : "; stderr: " + quote_text(result.last_error_line, 200))};
        }
        return *parsed;
    };
    const score_parser::score score =
        get_or_throw(result.failure.empty() ? parser.get_score() : std::unexpected{result.failure});
    check_label_consistency(score.label);
    program_scores scores{{score.value}, {}};
    for (const std::string& label : extra_labels_) {
        const double value = get_or_throw(parser.get_extra_value(label));
        if (scores.objectives.size() < objectives_.size()) {
            scores.objectives.push_back(value);
        } else {
            scores.excesses.push_back(constraints_[scores.excesses.size()].compute_excess(value));
        }
    }
    return scores;
}

/// Rejects a search in which one run ends with `loss: 3` and another with `error: 2`. A label of
/// several words or with brackets may contain parameter values, so it is not compared.
void program_objective::check_label_consistency(const std::string& label) {
    if (label.empty() || label.find_first_of(" ([") != std::string::npos) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    if (first_label_.empty()) {
        first_label_ = label;
    } else if (label != first_label_) {
        throw ambiguous_label{{first_label_, label}};
    }
}

void program_objective::abort_search() {
    const std::scoped_lock lock{mutex_};
    if (!fatal_error_) {
        fatal_error_ = std::current_exception();
    }
    stop_->request();
    throw antiphase::cancelled{};
}

}  // namespace lab
