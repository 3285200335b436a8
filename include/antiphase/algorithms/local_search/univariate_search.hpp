#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace antiphase::detail {

/// Global search on an interval, after Brent-STEP (Baudis and Posik, 2015): it interpolates a
/// parabola where that promises a new best value, and otherwise halves the interval in which one
/// would need the least curvature.
class univariate_search {
public:
    struct sample {
        strict_double x;
        strict_double cost;
    };

    univariate_search() = default;
    explicit univariate_search(strict_double start) : samples_{{start, 0}}, best_{start, 0} {}

    const sample& get_best() const { return best_; }

    void add_sample(sample added) {
        samples_.insert(std::ranges::upper_bound(samples_, double{added.x}, {},
                                                 [](const sample& s) { return double{s.x}; }),
                        added);
        best_ = added.cost < best_.cost ? added : best_;
    }

    /// Returns the next value of variable `i`, if there is one left to try.
    /// @param noise a difference in cost that cannot be measured
    ANTIPHASE_NOINLINE std::optional<strict_double> choose_next(const numeric_domain& domain,
                                                                std::size_t i,
                                                                strict_double noise) const {
        if (samples_.size() >= max_samples || samples_.empty()) {
            return std::nullopt;
        }
        if (samples_.front().x > domain.get_low(i)) {
            return domain.get_low(i);
        }
        if (samples_.back().x < domain.get_high(i)) {
            return domain.get_high(i);
        }
        const bool is_discrete = domain.get_kind(i) != gene_kind::real;
        const std::optional<strict_double> vertex = samples_.size() % bisection_period != 0
                                                        ? interpolate(noise, is_discrete)
                                                        : std::nullopt;
        return vertex ? vertex : bisect(is_discrete);
    }

    void serialize(serializer auto& archive) { archive(samples_, best_); }

private:
    static constexpr std::size_t max_samples = 256;      // a step takes time in proportion
    static constexpr std::size_t bisection_period = 10;  // the paper's k

    static strict_double snap(strict_double x, bool is_discrete) {
        return is_discrete ? strict_double{std::round(double{x})} : x;
    }

    /// Returns the minimum of the parabola through three samples, if it is convex.
    std::optional<sample> find_vertex(std::size_t first) const {
        const sample& a = samples_[first];
        const sample& b = samples_[first + 1];
        const sample& c = samples_[first + 2];
        const strict_double slope = (b.cost - a.cost) / (b.x - a.x);
        const strict_double curvature = ((c.cost - b.cost) / (c.x - b.x) - slope) / (c.x - a.x);
        if (!is_finite(curvature) || curvature <= 0) {
            return std::nullopt;
        }
        const strict_double shift = -0.5 * (slope / curvature + (b.x - a.x));
        return sample{b.x + shift, b.cost - curvature * square(shift)};
    }

    /// At each local minimum it uses the narrowest parabola whose vertex is between the neighbours.
    std::optional<strict_double> interpolate(strict_double noise, bool is_discrete) const {
        std::optional<strict_double> result;
        strict_double lowest = best_.cost - noise;
        for (std::size_t k = 1; k + 1 < samples_.size(); ++k) {
            if (samples_[k].cost > fmin(samples_[k - 1].cost, samples_[k + 1].cost)) {
                continue;
            }
            std::optional<sample> chosen;
            strict_double min_span = 1e301;
            for (std::size_t first = k < 2 ? 0 : k - 2; first <= k && first + 2 < samples_.size();
                 ++first) {
                const strict_double span = samples_[first + 2].x - samples_[first].x;
                const std::optional<sample> vertex = find_vertex(first);
                if (const strict_double x = vertex ? snap(vertex->x, is_discrete) : samples_[k].x;
                    span < min_span && x > samples_[k - 1].x && x < samples_[k + 1].x &&
                    x != samples_[k].x) {
                    chosen = {x, vertex->cost};
                    min_span = span;
                }
            }
            if (chosen && chosen->cost < lowest) {
                lowest = chosen->cost;
                result = chosen->x;
            }
        }
        return result;
    }

    std::optional<strict_double> bisect(bool is_discrete) const {
        // The gain that is sought, relative to the range of the costs. Without it, the intervals
        // next to the best sample would be halved for ever.
        constexpr double relative_gain = 1e-8;
        strict_double range = 1e-100;
        for (const sample& s : samples_) {
            range = fmax(range, s.cost - best_.cost);
        }
        const strict_double target = best_.cost - relative_gain * range;
        std::optional<strict_double> result;
        strict_double max_ease;
        strict_double left_root = sqrt(samples_[0].cost - target);
        for (std::size_t k = 0; k + 1 < samples_.size(); ++k) {
            const strict_double right_root = sqrt(samples_[k + 1].cost - target);
            const strict_double width = samples_[k + 1].x - samples_[k].x;
            const strict_double ease =
                width / (std::exchange(left_root, right_root) + right_root + 1e-100);
            if (const strict_double middle = snap(samples_[k].x + 0.5 * width, is_discrete);
                ease > max_ease && middle > samples_[k].x && middle < samples_[k + 1].x) {
                max_ease = ease;
                result = middle;
            }
        }
        return result;
    }

    std::vector<sample> samples_;  // ascending in x; costs are relative to the first
    sample best_;
};

}  // namespace antiphase::detail
