#include "forecast/forecaster.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace lab {

forecaster::forecaster(const std::vector<tag_shares>& tags, std::size_t first, std::size_t end)
    : predicted_snapshot_count_{static_cast<double>(end - first)} {
    std::vector<float> columns[input_count];
    for (std::size_t t = first; t < end; ++t) {
        for (const tag_shares& shares : tags) {
            const double previous = shares[t - 1];
            if (previous == 0) {
                new_tag_error_ += shares[t];
                continue;
            }
            for (std::size_t k = 1; k < lag_count; ++k) {
                columns[k - 1].push_back(static_cast<float>(4 * (previous - shares[t - 1 - k]) /
                                                            (previous + shares[t - 1 - k])));
            }
            columns[lag_count - 1].push_back(
                static_cast<float>(std::log(previous * top_tag_count) / 2));
            columns[lag_count].push_back(1);
            previous_shares_.push_back(static_cast<float>(previous));
            target_shares_.push_back(static_cast<float>(shares[t]));
        }
    }
    inputs_ = columns | std::views::join | std::ranges::to<std::vector>();
}

double forecaster::operator()(std::span<const double> weights) const {
    constexpr int width = input_count;
    const auto sample_count = std::ssize(previous_shares_);
    const auto hidden_count = std::ssize(weights) / (width + 1);
    const Eigen::Map<const Eigen::Matrix<float, Eigen::Dynamic, width>> x{inputs_.data(),
                                                                          sample_count, width};
    const Eigen::Map<const Eigen::Matrix<double, width + 1, Eigen::Dynamic>> neurons{
        weights.data(), width + 1, hidden_count};

    // One neuron per pass, so that its activations stay in the cache.
    Eigen::ArrayXf activation(sample_count);
    Eigen::ArrayXf change = Eigen::ArrayXf::Zero(sample_count);
    for (Eigen::Index h = 0; h < hidden_count; ++h) {
        const Eigen::Matrix<float, width + 1, 1> neuron = neurons.col(h).cast<float>();
        activation.matrix() = x.lazyProduct(neuron.head<width>());
        change += neuron[width] * activation / (1 + activation.abs());
    }
    const float output_scale = 0.25F / std::sqrt(static_cast<float>(hidden_count));
    const Eigen::Map<const Eigen::ArrayXf> previous{previous_shares_.data(), sample_count};
    const Eigen::Map<const Eigen::ArrayXf> target{target_shares_.data(), sample_count};
    return (new_tag_error_ + (previous * (1 + output_scale * change) - target).abs().sum()) /
           predicted_snapshot_count_;
}

}  // namespace lab
