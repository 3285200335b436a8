#pragma once

#include <antiphase/core/settings.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/selection/selection_decorator.hpp>
#include <antiphase/operators/selection/tournament.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

// Restricted mating: an inner selection draws the first parent of each pair and several candidates,
// of which one becomes the mate.
namespace antiphase {
namespace detail {

/// The mate is the first candidate with the lowest `cost(population, first_parent, candidate)`.
template <selection Inner, std::copy_constructible MateCost>
class restricted_mating : public selection_decorator<Inner> {
public:
    restricted_mating(count candidate_count, MateCost cost, Inner inner)
        : selection_decorator<Inner>{std::move(inner)},
          group_size_{1 + candidate_count.checked("mating candidates", 1, 1000)},
          mate_cost_{cost} {}

    void reserve(std::size_t population_size) {
        candidates_.ensure_capacity((population_size + 1) / 2 * group_size_);
        detail::reserve(this->inner_, population_size);
    }

    void select(const scores& population, std::span<slot> selected, rng& random) {
        const std::size_t draw_count = (selected.size() + 1) / 2 * group_size_;
        candidates_.ensure_capacity(draw_count);
        this->inner_.select(population, {candidates_.data(), draw_count}, random);
        for (std::size_t i = 0; i < selected.size(); ++i) {
            const slot* const group = candidates_.data() + i / 2 * group_size_;
            selected[i] = group[0];
            double min_cost = 0;
            for (std::size_t k = 1; i % 2 == 1 && k < group_size_; ++k) {
                const double cost = mate_cost_(population, group[0], group[k]);
                if (k == 1 || cost < min_cost) {
                    min_cost = cost;
                    selected[i] = group[k];
                }
            }
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("mating candidates", group_size_ - 1);
        archive.part(mate_cost_);
        archive.part(this->inner_);
    }

private:
    std::size_t group_size_;
    MateCost mate_cost_;
    buffer<slot> candidates_;
};

struct length_cost {
    double operator()(const scores& population, slot /*first_parent*/, slot candidate) const {
        return static_cast<double>(population.length(candidate));
    }
    void serialize(serializer auto& archive) { archive.setting("mating", "shorter"); }
};

struct distance_cost {
    double operator()(const scores& population, slot first_parent, slot candidate) const {
        return population.distance(first_parent, candidate);
    }
    void serialize(serializer auto& archive) { archive.setting("mating", "similar"); }
};

struct incest_cost {
    double min_distance;

    double operator()(const scores& population, slot first_parent, slot candidate) const {
        return std::max(0.0, min_distance - population.distance(first_parent, candidate));
    }
    void serialize(serializer auto& archive) { archive.setting("incest distance", min_distance); }
};

}  // namespace detail

/// Mates with the shortest candidate. Under cut-and-splice this maximises the probability of short
/// children, for any length of the first parent.
template <selection Inner = tournament>
struct shorter_mating : detail::restricted_mating<Inner, detail::length_cost> {
    /// @param candidate_count the number of candidates per pair
    /// @param inner draws the first parents and the candidates
    /// @throws invalid_setting if `candidate_count` is not in [1, 1000]
    explicit shorter_mating(count candidate_count = 2, Inner inner = Inner())
        : detail::restricted_mating<Inner, detail::length_cost>{
              candidate_count, {}, std::move(inner)} {}
};

/// Positive assortative mating: mates with the candidate nearest to the first parent, which reduces
/// crossover between niches.
template <selection Inner = tournament>
struct similar_mating : detail::restricted_mating<Inner, detail::distance_cost> {
    /// @param candidate_count the number of candidates per pair
    /// @param inner draws the first parents and the candidates
    /// @throws invalid_setting if `candidate_count` is not in [1, 1000]
    explicit similar_mating(count candidate_count = 4, Inner inner = Inner())
        : detail::restricted_mating<Inner, detail::distance_cost>{
              candidate_count, {}, std::move(inner)} {}
};

/// Incest prevention (Eshelman and Schaffer, 1991): mates with the first candidate that is at least
/// `min_distance` from the first parent, or with the farthest if there is none.
template <selection Inner = tournament>
struct incest_prevention : detail::restricted_mating<Inner, detail::incest_cost> {
    /// @param min_distance the minimum distance between mates
    /// @param candidate_count the number of candidates per pair
    /// @param inner draws the first parents and the candidates
    /// @throws invalid_setting if `min_distance` is negative or not finite, or `candidate_count` is
    ///     not in [1, 1000]
    explicit incest_prevention(double min_distance, count candidate_count = 8,
                               Inner inner = Inner())
        : detail::restricted_mating<Inner, detail::incest_cost>{
              candidate_count,
              {detail::check_non_negative("incest distance", min_distance)},
              std::move(inner)} {}
};

}  // namespace antiphase
