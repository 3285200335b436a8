#pragma once

#include <antiphase/algorithms/cma_es/cma_search.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The method of `cma_es`. It evaluates the start points in its first generation, and restarts from
/// a random mean after convergence.
class cma_method {
public:
    ANTIPHASE_COLD cma_method(const numeric_domain& domain, std::vector<real_vector> start,
                              const cma_settings& settings)
        : settings_{settings}, start_{std::move(start)}, search_{domain, settings} {
        if (!start_.empty()) {
            set_mean(start_[0]);
        }
    }

    bool propose(numeric_context& context, numeric_trial& trial) {
        if (search_.has_converged()) {
            search_ = {context.domain, settings_};
            best_grade_ = failed_grade;
            has_mean_ = false;
            ++attempt_;
        }
        if (!has_mean_) {
            context.domain.draw_point(trial.x, context.random);
            set_mean(trial.x);
        }
        if (!search_.propose(context, trial)) {
            return false;
        }
        if (next_start_index_ < start_.size()) {
            trial.x = trial.sample = start_[next_start_index_++];
            trial.label.request = UINT64_MAX;
        }
        trial.label.attempt = attempt_;
        return true;
    }

    void observe(numeric_context& context, const numeric_trial& trial) {
        if (trial.label.attempt != attempt_ || search_.has_converged()) {
            return;
        }
        best_grade_ = std::min(best_grade_, trial.rank);
        search_.observe(context, trial);
        if (search_.is_between_generations()) {
            const bool is_first = members_.empty();
            members_.assign(search_.get_generation().begin(), search_.get_generation().end());
            has_new_generation_ = true;
            // Start points may lie in different basins, where their average is meaningless.
            if (is_first && start_.size() > 1) {
                set_mean(std::ranges::min_element(members_, {}, &evaluated_point::rank)->x);
            }
        }
    }

    update_result finish_step(const numeric_context& /*context*/, std::size_t /*result_count*/) {
        const bool completes_generation = std::exchange(has_new_generation_, false);
        return {completes_generation, completes_generation && search_.has_converged()};
    }

    /// A point that is better than every sample so far becomes the mean.
    void add_external(const numeric_context& /*context*/, const evaluated_point& point,
                      bool is_for_population) {
        if (is_for_population && point.rank < best_grade_) {
            best_grade_ = point.rank;
            set_mean(point.x);
        }
    }

    std::span<evaluated_point> get_members() { return members_; }
    static std::string_view get_method_name() { return "CMA-ES"; }

    void serialize_settings(serializer auto& archive) const {
        archive.setting("method", get_method_name());
        archive.setting("population", settings_.lambda);
        archive.setting("initial step size", settings_.initial_sigma);
    }

    void serialize_state(serializer auto& archive, const numeric_domain& domain) {
        std::size_t remaining_start_count = start_.size() - next_start_index_;
        archive(search_, members_, attempt_, remaining_start_count, best_grade_, has_mean_);
        next_start_index_ = start_.size() - std::min(start_.size(), remaining_start_count);
        require_dimension(archive, members_, domain.size());
    }

private:
    void set_mean(const real_vector& mean) {
        search_.get_distribution().set_mean(mean);
        has_mean_ = true;
    }

    cma_settings settings_;
    std::vector<real_vector> start_;
    cma_search search_;
    std::vector<evaluated_point> members_;  // the last generation
    std::uint64_t attempt_ = 1;
    std::size_t next_start_index_ = 0;
    grade best_grade_ = failed_grade;
    bool has_mean_ = false;
    bool has_new_generation_ = false;
};

}  // namespace antiphase::detail
