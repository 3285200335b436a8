#pragma once

#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// The temperature of `adaptive_annealing`: a descent, and then cycles that each start from the
/// best genome. A cycle finds its initial temperature by feedback from the acceptance rate, and
/// then cools geometrically. Feedback throughout would heat the search out of every deep optimum.
class cooling_schedule {
public:
    /// @param sweep_length the number of moves that changes each item about once
    /// @param neighbour_count about the number of distinct moves of one kind
    cooling_schedule(std::uint64_t sweep_length, std::uint64_t neighbour_count)
        : sweep_length_{sweep_length},
          neighbour_count_{std::clamp(neighbour_count, min_neighbour_count, max_neighbour_count)} {}

    bool is_descending() const { return stage_ == descent; }
    double get_temperature() const { return is_descending() ? 0 : temperature_; }

    /// Makes the first cycles short and cold, so that they refine a genome that may be very good.
    void prepare_warm_start() {
        max_cycle_length_ = neighbour_count_;
        rate_factor_ = warm_rate_factor;
    }

    /// Called before each batch. Returns whether the search should go back to its best genome.
    bool advance(const step_context& context) {
        if (result_count_ < update_period) {
            return false;
        }
        window_result_count_ += std::exchange(result_count_, 0);
        const std::uint64_t now = context.evaluations;
        const bool is_frozen = check_frozen(now);
        const std::uint64_t remaining = get_remaining_evaluations(context);
        const std::uint64_t elapsed = now - std::min(now, stage_start_);
        if (is_descending()) {
            if (std::exchange(has_improved_, false)) {
                last_improvement_ = now;
            }
            const bool is_stagnant =
                now - std::min(now, last_improvement_) > stagnant_sweeps * sweep_length_;
            const bool is_overdue =
                remaining > neighbour_count_ && elapsed > remaining / max_descent_divisor;
            return (is_stagnant || is_overdue || is_frozen) && start_cycle(now, remaining);
        }
        const std::uint64_t length = get_cycle_length(elapsed + remaining);
        if (elapsed >= length || is_frozen) {
            // After a frozen cycle, only more heat can reach new genomes.
            if (is_frozen) {
                rate_factor_ = std::min(2 * rate_factor_, max_rate_factor);
            } else if (rate_factor_ > 1) {
                rate_factor_ /= 2;
            } else if (!has_improved_) {
                rate_factor_ = std::min(2 * rate_factor_, 1.0);
            }
            max_cycle_length_ = std::min(2 * max_cycle_length_, unlimited / last_cycle_factor);
            return start_cycle(now, remaining);
        }
        const strict_double phase = strict_double{elapsed} / length;
        if (phase < calibration_fraction) {
            gain_ = fmin(max_gain, 2 / (strict_double{target_rate_} * elapsed + 1));
            return false;
        }
        if (stage_ == calibration) {
            stage_ = cooling;
            initial_temperature_ = temperature_;
        }
        temperature_ = strict_double{initial_temperature_} *
                       portable::pow(final_temperature_ratio,
                                     (phase - calibration_fraction) / (1 - calibration_fraction)) *
                       square(fmin(1, (1 - phase) / refinement_fraction));
        return phase > 1 - refinement_fraction && std::exchange(stage_, refinement) == cooling;
    }

    /// Counts a result, whether it was evaluated or cached.
    void record_result(bool is_new_best) {
        ++result_count_;
        has_improved_ |= is_new_best;
    }

    /// Starts again with a descent, because the objective has changed.
    void restart(std::uint64_t evaluations) {
        stage_ = descent;
        stage_start_ = last_improvement_ = evaluations;
        temperature_ = 0;
        rate_factor_ = std::min(rate_factor_, 1.0);
    }

    /// Calibrates the temperature. The losses have no penalty, or a tight constraint would keep the
    /// acceptance rate below its target at any temperature.
    /// @param loss finite
    /// @param max_loss the Metropolis threshold of the move
    /// @param screened_count the earlier moves whose predicted loss exceeded their threshold
    void record_move(double loss, double max_loss, std::uint64_t screened_count) {
        const bool is_accepted = loss <= max_loss;
        if (const strict_double size = abs(strict_double{loss}); is_descending() && size > 0) {
            // Tracks a low quantile of the sizes, as a first guess of the temperature.
            temperature_ = temperature_ == 0     ? size
                           : size < temperature_ ? (temperature_ + size) / 2
                                                 : strict_double{temperature_} * quantile_growth;
        } else if (stage_ == calibration) {
            // In equilibrium, the fraction of worse moves that are accepted is `target_rate_`.
            const std::uint64_t rejected_count =
                screened_count + (loss > 0 && !is_accepted ? 1 : 0);
            const strict_double heating =
                strict_double{gain_} * target_rate_ / (1 - strict_double{target_rate_});
            temperature_ = temperature_ > 0 ? strict_double{temperature_} : size;
            temperature_ = fmin(temperature_ * (1 + heating * rejected_count) *
                                    (1 - strict_double{loss > 0 && is_accepted ? gain_ : 0}),
                                max_temperature);
        }
    }

    void serialize(serializer auto& archive) {
        archive(stage_, stage_start_, max_cycle_length_, last_improvement_, window_start_,
                window_result_count_, result_count_, has_improved_, rate_factor_, target_rate_,
                gain_, temperature_, initial_temperature_);
    }

private:
    enum stage : std::uint32_t { descent, calibration, cooling, refinement };

    /// The schedule is a staircase with steps of this many results, so a move needs no `pow`.
    static constexpr std::uint64_t update_period = 16;
    /// These limits give a tiny space cycles long enough to calibrate, and prevent overflow.
    static constexpr std::uint64_t min_neighbour_count = 100;
    static constexpr std::uint64_t max_neighbour_count = 1ULL << 48;
    static constexpr std::uint64_t unlimited = 1ULL << 62;
    static constexpr double max_temperature = 1e300;

    /// The descent ends after this many sweeps without an improvement, or, if the budget suffices
    /// for annealing, when it has used half of what remains.
    static constexpr std::uint64_t stagnant_sweeps = 5;
    static constexpr std::uint64_t max_descent_divisor = 2;

    /// A cycle that tries each move this many times starts at `full_rate`, at which the search
    /// leaves any local optimum. A shorter one has no time to recover from that, and starts at a
    /// rate that falls with the square root of its length.
    static constexpr std::uint64_t full_cycle_passes = 10;
    static constexpr double full_rate = 0.04;
    /// Cycles double in length, so a run that stops early has complete ones. A cycle takes the
    /// whole remaining budget if that is less than this many times its length.
    static constexpr std::uint64_t last_cycle_factor = 4;
    /// The factor on the rate doubles after each cycle without a new best, up to 1, or up to
    /// `max_rate_factor` if the cycle froze. At the maximum, most moves are accepted.
    static constexpr double warm_rate_factor = 0.125;
    static constexpr double max_rate_factor = 16;

    /// The first part of a cycle calibrates. The last part starts from the best genome again, and
    /// cools to 0, for problems whose losses span several orders of magnitude.
    static constexpr double calibration_fraction = 0.1;
    static constexpr double refinement_fraction = 0.1;
    /// From the temperature of `full_rate`, this ratio reaches one at which the search is frozen.
    static constexpr double final_temperature_ratio = 0.2;
    /// The largest relative change of the temperature for one move. The gain then falls in inverse
    /// proportion to the accepted moves, as in stochastic approximation.
    static constexpr double max_gain = 0.1;
    /// With the halving step, this growth tracks a quantile of about 3%, near `full_rate`.
    static constexpr double quantile_growth = 1.01;

    /// The search is frozen if a window of results has fewer new evaluations than its length
    /// divided by `frozen_divisor`, the others being cached.
    static constexpr std::uint64_t window_length = 512;
    static constexpr std::uint64_t frozen_divisor = 3;

    bool check_frozen(std::uint64_t now) {
        if (window_result_count_ < window_length) {
            return false;
        }
        const std::uint64_t evaluated_count = now - std::exchange(window_start_, now);
        return evaluated_count < std::exchange(window_result_count_, 0) / frozen_divisor;
    }

    /// A run that has no budget, or has exceeded it, is unlimited.
    static std::uint64_t get_remaining_evaluations(const step_context& context) {
        const auto [evaluations, generations] = context.planned_budget;
        const std::uint64_t by_generations =
            context.generation <= generations
                ? (std::min(generations - context.generation,
                            unlimited / generation_counter::default_size) +
                   1) *
                      generation_counter::default_size
                : unlimited;
        return std::min(
            {context.evaluations < evaluations ? evaluations - context.evaluations : unlimited,
             by_generations, unlimited});
    }

    std::uint64_t get_cycle_length(std::uint64_t available) const {
        return available < last_cycle_factor * max_cycle_length_ ? available : max_cycle_length_;
    }

    bool start_cycle(std::uint64_t now, std::uint64_t remaining) {
        const strict_double passes = strict_double{get_cycle_length(remaining)} / neighbour_count_;
        target_rate_ = sqrt(fmin(1, passes / full_cycle_passes)) * full_rate * rate_factor_;
        if (stage_ > calibration) {
            temperature_ = initial_temperature_;
        }
        stage_ = calibration;
        stage_start_ = now;
        gain_ = max_gain;
        has_improved_ = false;
        return true;
    }

    std::uint64_t sweep_length_;
    std::uint64_t neighbour_count_;
    std::uint64_t max_cycle_length_ = 2 * full_cycle_passes * neighbour_count_;
    stage stage_ = descent;
    // These three are in evaluations of the run.
    std::uint64_t stage_start_ = 0;
    std::uint64_t last_improvement_ = 0;
    std::uint64_t window_start_ = 0;
    std::uint64_t window_result_count_ = 0;
    std::uint64_t result_count_ = 0;  // since the last update
    bool has_improved_ = false;
    double rate_factor_ = 1;
    double target_rate_ = 0;
    double gain_ = 0;
    double temperature_ = 0;
    double initial_temperature_ = 0;
};

}  // namespace antiphase::detail
