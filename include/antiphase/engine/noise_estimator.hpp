#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/core/ranking.hpp>
#include <antiphase/core/sample_moments.hpp>
#include <antiphase/engine/batch_progress.hpp>
#include <antiphase/engine/gather_buffer.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// The statistics of repeated evaluations of one genome.
struct noisy_samples {
    sample_moments values;
    sample_moments violations;  // of the infeasible evaluations

    void add(double value, double violation) {
        if (!is_nan(value) && !is_nan(violation)) {
            values.add(value);
            if (violation > 0) {
                violations.add(violation);
            }
        }
    }

    /// A genome is feasible if more than half of its evaluations were.
    double get_violation() const {
        return 2 * violations.get_count() < values.get_count() ? 0 : violations.get_mean();
    }

    grade get_grade(goal direction) const {
        return values.get_count() == 0
                   ? failed_grade
                   : grade_of_outcome(constrained{values.get_mean(), get_violation()}, direction);
    }
};

/// Returns how many of a noisy run's `evaluation_count` evaluations go to its result: a tenth, but
/// at least the two that a standard error needs, and no more than gives an error of 5% of the
/// noise.
inline std::uint64_t get_estimation_budget(std::uint64_t evaluation_count) {
    return evaluation_count < 4 ? 0 : std::clamp<std::uint64_t>(evaluation_count / 10, 2, 1600);
}

/// Chooses the result of a noisy run. The finalists are the best single samples and the best of the
/// population. Successive halving (Karnin, Koren and Somekh, 2013) selects one, and evaluations
/// that had no part in that selection then estimate its fitness without bias.
template <genotype_space Genes>
class noise_estimator {
    using store = typename Genes::store;
    using view = population_view<store>;

public:
    noise_estimator(const Genes& genes, goal direction)
        : direction_{direction}, best_samples_{genes}, finalists_{genes}, batch_{genes} {}

    /// Keeps the best `max_finalists / 2` of all evaluated candidates.
    ANTIPHASE_NOINLINE void record_samples(const view& candidates) {
        for (std::size_t i = 0; i < candidates.size; ++i) {
            if (candidates.get_grades()[i] >= admission_grade_ ||
                contains_genome(best_samples_.get_view(), candidates, i)) {
                continue;
            }
            if (best_samples_.size() < max_finalists / 2) {
                best_samples_.append(candidates, i);
            } else {
                best_samples_.get_view().copy(find_worst_sample(), candidates, i);
                admission_grade_ = best_samples_.get_view().get_grades()[find_worst_sample()];
            }
        }
    }

    /// Starts an estimation that makes `evaluation_count` evaluations, if there is a finalist.
    ANTIPHASE_COLD void start(const view& population, std::uint64_t evaluation_count) {
        // The previous winner, if there is one, stays first.
        finalists_.remove_if([](std::size_t row) { return row > 0; });
        const std::uint64_t unbiased_count = std::min(
            evaluation_count, std::max({evaluation_count / 4, std::uint64_t{2},
                                        std::min<std::uint64_t>(evaluation_count / 2, 8)}));
        selection_budget_ = evaluation_count - unbiased_count;
        std::size_t finalist_count = max_finalists;
        while (finalist_count * get_round_count(finalist_count) > selection_budget_) {
            --finalist_count;
        }
        add_finalists(best_samples_.get_view(), (finalist_count + 1) / 2);
        add_finalists(population, finalist_count);
        add_finalists(best_samples_.get_view(), finalist_count);
        samples_ = buffer<noisy_samples>{finalists_.size()};
        remaining_budget_ = finalists_.size() > 0 ? evaluation_count : 0;
        if (is_running()) {
            estimate_ = {};
            start_round();
        }
    }

    bool is_running() const { return remaining_budget_ > 0; }
    std::uint64_t get_round() const { return round_; }
    view get_batch() const { return batch_.get_view(); }
    batch_progress& get_progress() { return progress_; }

    /// Records the outcome of one row of the batch, which the caller has marked as scored.
    void record(std::size_t row, double value, double violation, std::uint64_t call_count) {
        row_outcomes_[row] = {value, violation};
        round_call_count_ += call_count;
    }

    /// Must be called when all rows have their outcomes.
    ANTIPHASE_COLD void finish_round() {
        if (finalists_.size() == 1) {
            estimate_ = get_estimate();
            remaining_budget_ = 0;
        } else {
            eliminate_worse_half();
            selection_budget_ -= std::min(selection_budget_, round_call_count_);
            remaining_budget_ -= std::min(remaining_budget_, round_call_count_);
        }
        progress_.close();
        if (is_running()) {
            start_round();
        }
    }

    /// Returns the samples of `get_winner()`. Until the last round has two, they are those of the
    /// selection so far. They are empty before the first round has finished.
    noisy_samples get_estimate() const {
        noisy_samples samples;
        for (std::size_t row = 0; is_running() && finalists_.size() == 1 && row < batch_.size();
             ++row) {
            if (progress_.is_scored(row)) {
                samples.add(row_outcomes_[row].value, row_outcomes_[row].violation);
            }
        }
        return samples.values.get_count() < 2 && estimate_.values.get_count() > 0 ? estimate_
                                                                                  : samples;
    }

    view get_winner() const { return finalists_.get_view().get_subview(0, 1); }

    void serialize(serializer auto& archive) {
        archive(best_samples_, admission_grade_, finalists_, samples_, batch_, row_outcomes_,
                progress_, estimate_, round_, round_call_count_, selection_budget_,
                remaining_budget_);
    }

private:
    static constexpr std::size_t max_finalists = 64;

    struct row_outcome {
        double value;
        double violation;
    };

    static std::size_t get_round_count(std::size_t finalist_count) {
        return static_cast<std::size_t>(std::bit_width(finalist_count - 1));
    }

    std::size_t find_worst_sample() const {
        const std::span<const grade> grades = best_samples_.get_view().get_grades();
        return static_cast<std::size_t>(std::ranges::max_element(grades) - grades.begin());
    }

    /// Adds the best new individuals of `source` until there are `max_count` finalists.
    void add_finalists(const view& source, std::size_t max_count) {
        buffer<slot> order{source.size};
        rank_best({source.get_grades(), direction_}, order);
        for (const slot index : order) {
            if (finalists_.size() < max_count && source.get_grades()[index] != failed_grade &&
                !contains_genome(finalists_.get_view(), source, index)) {
                finalists_.append(source, index);
            }
        }
    }

    /// Row r of the batch is finalist `r % finalists_.size()`.
    void start_round() {
        const std::size_t count = finalists_.size();
        const std::uint64_t row_count = std::min(
            remaining_budget_,
            count == 1 ? remaining_budget_
                       : count * std::max<std::uint64_t>(
                                     1, selection_budget_ / (count * get_round_count(count))));
        batch_.reset(row_count);
        for (std::size_t row = 0; row < row_count; ++row) {
            batch_.append(finalists_.get_view(), row % count);
        }
        row_outcomes_.ensure_capacity(row_count);
        progress_.open(row_count);
        round_call_count_ = 0;
        ++round_;
    }

    void eliminate_worse_half() {
        const gather_buffer<Genes> finalists = finalists_;
        const std::size_t count = finalists.size();
        buffer<noisy_samples> samples = samples_;
        buffer<grade> grades{count};
        for (std::size_t k = 0; k < count; ++k) {
            for (std::size_t row = k; row < batch_.size(); row += count) {
                samples[k].add(row_outcomes_[row].value, row_outcomes_[row].violation);
            }
            grades[k] = samples[k].get_grade(direction_);
        }
        buffer<slot> order{(count + 1) / 2};
        rank_best({grades, direction_}, order);
        finalists_.reset();
        for (const slot k : order) {
            samples_[finalists_.size()] = samples[k];
            finalists_.append(finalists.get_view(), k);
        }
        estimate_ = samples_[0];
    }

    goal direction_;
    gather_buffer<Genes> best_samples_;
    grade admission_grade_ = failed_grade;
    gather_buffer<Genes> finalists_;  // from best to worst
    buffer<noisy_samples> samples_;   // of each finalist
    gather_buffer<Genes> batch_;
    buffer<row_outcome> row_outcomes_;
    batch_progress progress_;
    noisy_samples estimate_;
    std::uint64_t round_ = 0;
    std::uint64_t round_call_count_ = 0;
    std::uint64_t selection_budget_ = 0;
    std::uint64_t remaining_budget_ = 0;
};

}  // namespace antiphase::detail
