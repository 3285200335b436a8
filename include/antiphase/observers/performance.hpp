#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/dispatch.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

namespace antiphase {

/// An observer that gives De Jong's measures of any run with one objective. Only feasible, finite
/// values count, and both are NaN until there is one.
class performance {
public:
    /// Returns the mean of all evaluations.
    double online() const {
        return finite_count_ > 0 ? sum_ / static_cast<double>(finite_count_) : not_applicable;
    }
    /// Returns the mean, over all evaluations, of the best value until then.
    double offline() const {
        return offline_count_ > 0 ? best_sum_ / static_cast<double>(offline_count_)
                                  : not_applicable;
    }

    /// A run calls this itself. With ask and tell, call it with the scores that are told.
    template <std::ranges::input_range Outcomes>
    void evaluated(const Outcomes& outcomes, goal direction) {
        record_outcomes(outcomes, direction, [](std::uint64_t /*evaluations*/, double /*best*/) {});
    }

    void operator()(const auto& run) const {
        static_assert(requires { run.best_fitness(); }, "performance needs a single objective");
    }

    void serialize(serializer auto& archive) {
        archive.setting("observer", "performance");
        archive(best_, sum_, best_sum_, finite_count_, offline_count_, evaluations_);
    }

protected:
    /// Calls `improved(evaluations so far, value)` for each new best.
    template <std::ranges::input_range Outcomes, std::invocable<std::uint64_t, double> Improved>
    void record_outcomes(const Outcomes& outcomes, goal direction, Improved on_improvement) {
        if constexpr (std::ranges::contiguous_range<Outcomes> &&
                      number<std::ranges::range_value_t<Outcomes>>) {
            if (record_finite(std::span{outcomes}, direction, on_improvement)) {
                return;
            }
        }
        for (const auto& outcome : outcomes) {
            ++evaluations_;
            evaluations_ += detail::get_extra_calls(outcome).evaluation_count;
            if (const grade outcome_grade = grade_of_outcome(outcome, direction);
                detail::is_finite_grade(outcome_grade)) {
                sum_ += static_cast<double>(detail::get_value(outcome));
                ++finite_count_;
                if (outcome_grade < best_) {
                    best_ = outcome_grade;
                    on_improvement(evaluations_, fitness_of(best_, direction));
                }
            }
            best_sum_ += finite_count_ > 0 ? fitness_of(best_, direction) : 0;
            offline_count_ += finite_count_ > 0 ? 1 : 0;
        }
    }

private:
    static constexpr double not_applicable = std::numeric_limits<double>::quiet_NaN();

    /// The fast path for a batch of finite values. Returns false, and records nothing, for any
    /// other.
    template <number T, std::size_t Extent, std::invocable<std::uint64_t, double> Improved>
    bool record_finite(std::span<const T, Extent> values, goal direction,
                       Improved& on_improvement) {
        using pair = detail::lanes<2>::doubles;
        const auto get_value = [values](std::size_t i) { return static_cast<double>(values[i]); };
        const double sign = direction == goal::maximize ? -1 : 1;
        const double previous_best = sign * fitness_of(best_, direction);
        pair sums[4] = {};
        pair minima[4] = {{previous_best, previous_best},
                          {previous_best, previous_best},
                          {previous_best, previous_best},
                          {previous_best, previous_best}};
        std::size_t i = 0;
        for (; i + 8 <= values.size(); i += 8) {
            for (std::size_t k = 0; k < 4; ++k) {
                pair next{get_value(i + 2 * k), get_value(i + 2 * k + 1)};
                sums[k] += next;
                next *= sign;
                minima[k] = minima[k] < next ? minima[k] : next;
            }
        }
        const pair total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        double sum = total[0] + total[1];
        double lowest = previous_best;
        for (const pair& minimum : minima) {
            lowest = std::min({lowest, minimum[0], minimum[1]});
        }
        for (; i < values.size(); ++i) {
            sum += get_value(i);
            lowest = std::min(lowest, sign * get_value(i));
        }
        if (finite_count_ == 0 || !detail::is_finite(sum)) {
            return false;
        }
        std::size_t run_start = 0;
        double best = previous_best;
        for (i = 0; lowest < best; ++i) {
            if (sign * get_value(i) < best) {
                best_sum_ += sign * best * static_cast<double>(i - std::exchange(run_start, i));
                best = sign * get_value(i);
                best_ = grade_of(get_value(i), direction);
                on_improvement(evaluations_ + i + 1, get_value(i));
            }
        }
        best_sum_ += sign * best * static_cast<double>(values.size() - run_start);
        sum_ += sum;
        finite_count_ += values.size();
        offline_count_ += values.size();
        evaluations_ += values.size();
        return true;
    }

    grade best_ = failed_grade;
    double sum_ = 0;
    double best_sum_ = 0;
    std::uint64_t finite_count_ = 0;
    std::uint64_t offline_count_ = 0;
    std::uint64_t evaluations_ = 0;
};

}  // namespace antiphase
