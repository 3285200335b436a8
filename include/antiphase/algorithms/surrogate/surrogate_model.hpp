#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>
#include <antiphase/algorithms/surrogate/gaussian_process.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// The recent evaluations of all methods of a run, and a model of the cost and of each constraint
/// that a method fits to some of them. A fit is valid only within the call that made it.
class surrogate_model {
public:
    /// Beyond these, a fit needs more points or more time than it can have.
    static constexpr std::size_t max_dimension = 40;
    static constexpr std::size_t max_constraints = 64;

    const std::vector<evaluated_point>& get_points() const { return points_; }
    std::uint64_t get_fit_count() const { return fit_count_; }
    gaussian_process& get_process() { return process_; }

    /// A repeated result, as from a cache, is left out.
    void add_point(const evaluated_point& point) {
        for (const evaluated_point& known : points_) {
            if (known.rank == point.rank && std::ranges::equal(known.x, point.x)) {
                return;
            }
        }
        if (points_.size() < capacity) {
            points_.push_back(point);
        } else {
            points_[added_count_ % capacity] = point;
        }
        ++added_count_;
    }

    /// Fits the points `indices`. The caller has written their features, and those of any pending
    /// points, to the process.
    /// @param linear_percent the percentile of the costs up to which the model is linear in them
    ANTIPHASE_NOINLINE bool fit(std::span<const slot> indices, std::size_t constraint_count,
                                const kernel_parameters& parameters, std::size_t linear_percent) {
        ++fit_count_;
        real_matrix& outputs = process_.get_data().outputs;
        outputs.reset(1 + constraint_count, indices.size());
        std::vector<grade> costs;
        std::vector<grade> other_ranks;
        for (const slot index : indices) {
            const evaluated_point& point = points_[index];
            point.is_complete(constraint_count) ? costs.push_back(to_grade(point.cost))
                                                : other_ranks.push_back(point.rank);
        }
        choose_transform(costs, linear_percent);
        real_vector worst(1 + constraint_count, costs.empty() ? 0 : -1e300);
        for (std::size_t k = 0; k < indices.size(); ++k) {
            const evaluated_point& point = points_[indices[k]];
            for (std::size_t j = 0; point.is_complete(constraint_count) && j < worst.size(); ++j) {
                outputs[j][k] = j == 0 ? transform_cost(point.cost) : point.constraints[j - 1];
                worst[j] = fmax(worst[j], outputs[j][k]);
            }
        }
        // Points without values get the worst ones, and a higher cost in the order of their ranks.
        for (std::size_t k = 0; k < indices.size(); ++k) {
            if (const evaluated_point& point = points_[indices[k]];
                !point.is_complete(constraint_count)) {
                for (std::size_t j = 0; j < worst.size(); ++j) {
                    outputs[j][k] = worst[j];
                }
                outputs[0][k] += strict_double{std::ranges::count_if(
                                     other_ranks, [&](grade rank) { return rank <= point.rank; })} /
                                 other_ranks.size();
            }
        }
        return process_.fit(parameters);
    }

    /// The first output is the cost relative to the lowest one and that percentile, and
    /// logarithmic above that, so that a few very bad points do not dominate the fit.
    strict_double transform_cost(strict_double cost) const {
        const strict_double t = (cost - lowest_cost_) / cost_scale_;
        return t <= 1 ? t : 1 + strict_double{portable::log(t)};
    }

    strict_double restore_cost(strict_double output) const {
        return lowest_cost_ +
               cost_scale_ * (output <= 1 ? double{output} : portable::exp(fmin(output - 1, 100)));
    }

    void serialize(serializer auto& archive, std::size_t dimension) {
        archive(points_, added_count_, fit_count_);
        require_dimension(archive, points_, dimension);
    }

private:
    static constexpr std::size_t capacity = 512;

    void choose_transform(std::span<const grade> costs, std::size_t linear_percent) {
        const std::vector<slot> order = rank_grades(costs);
        lowest_cost_ = cost_scale_ = 0;
        for (std::size_t k = order.size() * linear_percent / 100;
             k < order.size() && cost_scale_ < 1e-150; ++k) {
            lowest_cost_ = fitness_of(costs[order[0]], goal::minimize);
            cost_scale_ = fitness_of(costs[order[k]], goal::minimize) - lowest_cost_;
        }
        cost_scale_ = cost_scale_ < 1e-150 ? strict_double{1} : cost_scale_;
    }

    std::vector<evaluated_point> points_;  // a ring, when it is full
    std::uint64_t added_count_ = 0;
    std::uint64_t fit_count_ = 0;
    gaussian_process process_;
    strict_double lowest_cost_;
    strict_double cost_scale_;
};

}  // namespace antiphase::detail
