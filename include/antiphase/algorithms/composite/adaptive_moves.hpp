#pragma once

#include <antiphase/algorithms/composite/leaf_moves.hpp>
#include <antiphase/algorithms/composite/numeric_projection.hpp>
#include <antiphase/detail/strict_double.hpp>
#include <antiphase/spaces/composite_leaves.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The neighbourhood of the default for composites. A move is of one *kind* on the discrete genes
/// of one leaf, or a normal step in one continuous variable. Kinds are chosen by probability
/// matching (Thierens, 2005) on the change of cost that they achieve, and each variable has its own
/// step size.
template <composite_space Genes>
class adaptive_moves {
    using store = typename Genes::store;

    static auto make_leaf_moves(const Genes& genes) {
        return map_indices<leaf_count<Genes>>(
            [&](auto k) { return leaf_moves<leaf_t<k, Genes>>{std::get<k>(get_leaves(genes))}; });
    }

    template <std::size_t... I>
    static constexpr std::size_t count_kinds(std::index_sequence<I...> /*leaf_indices*/) {
        return (leaf_moves<leaf_t<I, Genes>>::kind_count + ... + 0);
    }

    static constexpr std::size_t kind_count =
        count_kinds(std::make_index_sequence<leaf_count<Genes>>{});

public:
    ANTIPHASE_COLD explicit adaptive_moves(const Genes& genes)
        : leaves_{make_leaf_moves(genes)},
          projection_{genes},
          step_sizes_(projection_.size(), initial_step_size) {
        std::size_t kind = 0;
        for_each_index<leaf_count<Genes>>([&](auto k) {
            const auto& moves = std::get<k>(leaves_);
            discrete_count_ += moves.get_gene_count();
            for (std::size_t i = 0; i < moves.kind_count; ++i) {
                priors_[kind++] = strict_double{moves.get_gene_count()} / moves.kind_count;
            }
        });
        if (projection_.size() > 0) {
            // A variable needs fewer moves than a discrete gene, since it is refined afterwards.
            const strict_double fraction =
                strict_double{projection_.size()} / (projection_.size() + 3 * discrete_count_);
            continuous_probability_ =
                discrete_count_ == 0 ? 1.0 : double{clamp(fraction, 0.05, 0.8)};
        }
        update_weights();
    }

    const numeric_projection<Genes>& get_projection() const { return projection_; }

    /// Returns the number of genes that a move can change.
    std::size_t get_gene_count() const { return discrete_count_ + projection_.size(); }

    /// Makes one move, and returns its identifier.
    std::size_t apply_move(const Genes& genes, store& genomes, std::size_t row, rng& random) {
        if (random.chance(continuous_probability_)) {
            const std::size_t variable = random.below(projection_.size());
            shift_variable(genomes, row, variable, random);
            return kind_count + variable;
        }
        const std::size_t kind = draw_kind(random);
        for_each_index<leaf_count<Genes>>([&](auto k) {
            constexpr std::size_t first = count_kinds(std::make_index_sequence<k>{});
            auto& moves = std::get<k>(leaves_);
            if (kind >= first && kind < first + moves.kind_count && moves.get_gene_count() > 0) {
                moves.apply_move(std::get<k>(get_leaves(genes)),
                                 {std::get<k>(get_leaf_stores<Genes>(genomes)), row, 1},
                                 kind - first, random);
            }
        });
        return kind;
    }

    static bool is_discrete(std::size_t move) { return move < kind_count; }

    /// Learns from a move that changed the energy by `delta`.
    void record_result(std::size_t move, strict_double delta, strict_double temperature) {
        const bool is_success = delta <= temperature;
        if (is_discrete(move)) {
            trial_counts_[move] += 1;
            rewards_[move] += is_success ? abs(delta) : strict_double{0};
            if (++result_count_ % update_period == 0) {
                update_weights();
            }
        } else if (move - kind_count < step_sizes_.size()) {
            // In equilibrium, a third of the steps succeed.
            strict_double& size = step_sizes_[move - kind_count];
            size = clamp(size * (is_success ? 1.44 : 1 / 1.2), min_step_size, max_step_size);
        }
    }

    void serialize(serializer auto& archive) {
        std::apply([&](auto&... moves) { (moves.serialize(archive), ...); }, leaves_);
        archive(step_sizes_, trial_counts_, rewards_, cumulative_weights_, result_count_);
        archive.require(step_sizes_.size() == projection_.size(),
                        "the step sizes have another number of variables");
    }

private:
    // As fractions of a variable's range.
    static constexpr double initial_step_size = 0.2;
    static constexpr double min_step_size = 1e-7;
    static constexpr double max_step_size = 0.5;
    /// The probability of a step of `max_step_size`, which can reach another basin.
    static constexpr double long_step_probability = 0.1;
    /// The results between two updates of the weights.
    static constexpr std::size_t update_period = 32;

    void shift_variable(store& genomes, std::size_t row, std::size_t variable, rng& random) const {
        const auto [low, high] = projection_.get_bounds(variable);
        const strict_double size = random.chance(long_step_probability)
                                       ? strict_double{max_step_size}
                                       : step_sizes_[variable];
        const strict_double step = size * random.normal() * (strict_double{high} - low);
        const strict_double value = projection_.get_value(genomes, row, variable);
        // A step out of the space from a bound is reversed, since it would change nothing.
        const bool is_blocked = value == (step < 0 ? low : high);
        projection_.set_value(genomes, row, variable,
                              clamp(is_blocked ? value - step : value + step, low, high));
    }

    std::size_t draw_kind(rng& random) const {
        const strict_double sample = cumulative_weights_.back() * random.unit();
        std::size_t kind = 0;
        while (kind + 1 < kind_count && cumulative_weights_[kind] <= sample) {
            ++kind;
        }
        return kind;
    }

    /// A kind's weight is its prior times the sum of its mean reward and a fraction of the overall
    /// mean, so that no kind is starved. The statistics then decay.
    void update_weights() {
        constexpr double exploration = 0.3;
        constexpr std::size_t memory_per_gene = 20;  // results
        const strict_double decay =
            1 -
            strict_double{update_period} / (memory_per_gene * discrete_count_ + 10 * update_period);
        strict_double total_reward;
        strict_double total_count = 1;
        for (std::size_t kind = 0; kind < kind_count; ++kind) {
            total_reward += rewards_[kind];
            total_count += trial_counts_[kind];
        }
        strict_double sum;
        for (std::size_t kind = 0; kind < kind_count; ++kind) {
            const strict_double relative_reward =
                total_reward > 0
                    ? rewards_[kind] / total_reward * total_count / (trial_counts_[kind] + 1)
                    : strict_double{1};
            cumulative_weights_[kind] = sum += priors_[kind] * (relative_reward + exploration);
            rewards_[kind] = rewards_[kind] > 1e-200 ? rewards_[kind] * decay : strict_double{0};
            trial_counts_[kind] *= decay;
        }
    }

    using kind_array = std::array<strict_double, kind_count>;

    decltype(make_leaf_moves(std::declval<const Genes&>())) leaves_;
    numeric_projection<Genes> projection_;
    std::size_t discrete_count_ = 0;
    double continuous_probability_ = 0;
    kind_array priors_{};
    kind_array trial_counts_{};
    kind_array rewards_{};
    kind_array cumulative_weights_{};
    std::vector<strict_double> step_sizes_;
    std::uint64_t result_count_ = 0;
};

}  // namespace antiphase::detail
