#pragma once

#include <antiphase/algorithms/local_search/univariate_search.hpp>
#include <antiphase/algorithms/numeric/request_set.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace antiphase::detail {

/// For a cost that is a sum of functions of one variable each: a global search along every axis.
/// It first tests that, by exchanging random variables between two points, which must keep the sum
/// of their costs. It ends as soon as a result contradicts it.
class coordinate_search {
public:
    /// @param start a point that has a cost
    ANTIPHASE_COLD coordinate_search(numeric_context& context, const evaluated_point& start)
        : current_{start} {
        context.domain.draw_point(other_, context.random);
        begin_test(context);
    }

    bool has_converged() const { return stage_ == stage::finished; }

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, numeric_trial& trial) {
        if (has_converged() || !requests_.issue(context, trial.label)) {
            return false;
        }
        const std::size_t index = trial.label.index;
        trial.x = current_.x;
        if (stage_ == stage::probe) {
            trial.x[variables_[index]] = values_[index];
        }
        for (std::size_t i = 0; stage_ == stage::combine && i < trial.x.size(); ++i) {
            trial.x[i] = lines_[i].get_best().x;
        }
        if (stage_ == stage::test) {
            // The first point has `variables_` from the other, the second the rest, the third all.
            trial.x = index == 0 ? current_.x : other_;
            for (std::size_t k = 0; index < 2 && k < variables_.size(); ++k) {
                trial.x[variables_[k]] = (index == 0 ? other_ : current_.x)[variables_[k]];
            }
        }
        context.domain.confine(trial.x, context.random);
        return true;
    }

    ANTIPHASE_NOINLINE void observe(numeric_context& context, const numeric_trial& trial) {
        if (has_converged() || !requests_.accept(trial.label)) {
            return;
        }
        if (!trial.has_cost || context.constraint_count > 0) {
            stage_ = stage::finished;
        } else if (stage_ == stage::combine) {
            observe_combination(context, trial);
        } else if (costs_[trial.label.index] = trial.cost; requests_.is_complete()) {
            stage_ == stage::test ? finish_test(context) : finish_probes(context);
        }
    }

    void serialize(serializer auto& archive) {
        const std::size_t n = current_.x.size();
        archive(stage_, current_, other_, lines_, variables_, values_, costs_, requests_,
                expected_gain_, test_count_);
        archive.require(stage_ <= stage::finished && current_.x.size() == n && other_.size() == n &&
                            (variables_.empty() || std::ranges::max(variables_) < n) &&
                            (stage_ == stage::test || has_converged() || lines_.size() == n) &&
                            costs_.size() >= requests_.size() &&
                            (stage_ != stage::probe || (values_.size() == requests_.size() &&
                                                        variables_.size() == values_.size())),
                        "the coordinate search has inconsistent sizes");
    }

private:
    enum class stage : std::uint64_t { test, probe, combine, finished };

    /// One test misses a single interacting pair of variables with probability 1/2.
    static constexpr std::size_t required_tests = 2;
    /// The rounding error of a sum, relative to its terms.
    static constexpr double relative_noise = 1e-15;

    void begin_test(numeric_context& context) {
        const std::size_t n = other_.size();
        variables_.resize(n);
        for (std::size_t i = 0; i < n; ++i) {
            variables_[i] = i;
        }
        context.random.shuffle(variables_);
        variables_.resize(n / 2);
        costs_.resize(3);
        requests_.open(test_count_ == 0 ? 3 : 2);
    }

    ANTIPHASE_COLD void finish_test(numeric_context& context) {
        const strict_double error = abs(costs_[0] + costs_[1] - costs_[2] - current_.cost);
        // The tolerance admits single precision, and interactions too weak to matter.
        if (error > 1e-6 * (abs(costs_[0] - current_.cost) + abs(costs_[1] - current_.cost))) {
            stage_ = stage::finished;
        } else if (++test_count_ < required_tests) {
            begin_test(context);
        } else {
            for (const strict_double x : current_.x) {
                lines_.emplace_back(x);
            }
            begin_probes(context);
        }
    }

    void begin_probes(const numeric_context& context) {
        variables_.clear();
        values_.clear();
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (const auto x = lines_[i].choose_next(context.domain, i,
                                                     4 * relative_noise * abs(current_.cost))) {
                variables_.push_back(i);
                values_.push_back(*x);
            }
        }
        costs_.resize(values_.size());
        requests_.open(values_.size());
        stage_ = values_.empty() ? stage::finished : stage::probe;
    }

    void finish_probes(const numeric_context& context) {
        expected_gain_ = 0;
        for (std::size_t k = 0; k < variables_.size(); ++k) {
            univariate_search& line = lines_[variables_[k]];
            line.add_sample({values_[k], line.get_best().cost + (costs_[k] - current_.cost)});
            expected_gain_ += fmax(current_.cost - costs_[k], 0);
        }
        if (expected_gain_ > 0) {
            stage_ = stage::combine;
            requests_.open(1);
        } else {
            begin_probes(context);
        }
    }

    void observe_combination(const numeric_context& context, const numeric_trial& trial) {
        const strict_double tolerance = 100 * relative_noise * abs(current_.cost) * lines_.size();
        if (current_.cost - trial.cost < 0.5 * expected_gain_ - tolerance) {
            stage_ = stage::finished;
        } else {
            current_ = trial;
            begin_probes(context);
        }
    }

    stage stage_ = stage::test;
    evaluated_point current_;  // has the best value of each line, except while combining
    real_vector other_;        // the second point of the test
    std::vector<univariate_search> lines_;
    std::vector<std::size_t> variables_;  // that the requests change
    real_vector values_;
    real_vector costs_;  // of the requests
    request_set requests_;
    strict_double expected_gain_;
    std::size_t test_count_ = 0;
};

}  // namespace antiphase::detail
