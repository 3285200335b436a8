#pragma once

#include <antiphase/algorithms/composite/adaptive_moves.hpp>
#include <antiphase/algorithms/composite/penalized_metropolis.hpp>
#include <antiphase/engine/gather_buffer.hpp>
#include <antiphase/engine/optimizer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// Generates moves from the current individual of `composite_search`, and accepts or rejects them.
template <composite_space Genes>
class composite_annealer {
    using view = population_view<typename Genes::store>;
    using criterion = penalized_metropolis<typename Genes::store>;

public:
    /// The strategy parameters of a move: its identifier, or -1 if there is nothing to learn from
    /// it, and the cost and the violation of its parent.
    static constexpr std::size_t label_count = 3;

    explicit composite_annealer(const Genes& genes) : moves_{genes} {}

    const adaptive_moves<Genes>& get_moves() const { return moves_; }
    criterion& get_criterion() { return criterion_; }

    /// Appends about as many moves to `candidates` as are rejected in a row, so that few are
    /// wasted. Returns the number of genomes that overflowed their space between two moves.
    /// @param current one row of the optimizer's population
    /// @param cached_count the number of consecutive candidates that needed no evaluation
    std::uint64_t generate_moves(const Genes& genes, const step_context& context,
                                 const view& current, std::uint64_t cached_count,
                                 gather_buffer<Genes>& candidates, rng& random) {
        const std::size_t batch_size =
            context.pending_count + context.late_count > 0
                ? context.late_count + 1
                : static_cast<std::size_t>(
                      double{clamp(0.5 / acceptance_rate_, min_batch_size, max_batch_size)});
        const auto parent = criterion::read_terms(current, 0, context.direction);
        const std::size_t max_move_count =
            1 + std::min<std::uint64_t>(cached_count / cache_hits_per_move,
                                        max_moves_per_gene * moves_.get_gene_count());
        std::uint64_t overflow_count = 0;
        for (std::size_t i = 0; i < batch_size; ++i) {
            candidates.append(current, 0, static_cast<slot>(current.first));
            const view rows = candidates.get_view();
            const std::size_t move_count =
                1 + random.below(max_move_count) + (random.chance(double_move_probability) ? 1 : 0);
            std::size_t move = 0;
            for (std::size_t k = 0; k < move_count; ++k) {
                if (k > 0) {
                    overflow_count +=
                        settle(genes, rows.get_mutable_genomes().subrange(i, 1), random);
                }
                move = moves_.apply_move(genes, rows.owner->genomes, i, random);
            }
            const std::span<double> label = rows.get_strategy_parameters(i);
            label[0] = parent && move_count == 1 ? static_cast<double>(move) : -1;
            label[1] = parent ? parent->cost : 0;
            label[2] = parent ? parent->violation : 0;
        }
        return overflow_count;
    }

    /// Copies candidate `index` of `batch` to `current` if it is accepted. Returns whether it was
    /// one discrete move.
    /// @param is_annealing if false, a worse candidate is rejected
    bool observe_move(const view& batch, std::size_t index, const view& current, goal direction,
                      bool is_annealing, rng& random) {
        const std::span<const double> label = batch.get_strategy_parameters(index);
        const bool has_label = label.size() >= label_count && is_finite(label[0]) &&
                               label[0] >= 0 && label[0] <= max_genes;
        const std::size_t move = has_label ? static_cast<std::size_t>(label[0]) : 0;
        const bool is_discrete = has_label && moves_.is_discrete(move);
        const auto child = criterion::read_terms(batch, index, direction);
        const auto parent = criterion::read_terms(current, 0, direction);
        const bool is_accepted = is_annealing && child && parent
                                     ? criterion_.accepts_move(*child, *parent, is_discrete, random)
                                     : batch.get_grades()[index] <= current.get_grades()[0];
        if (has_label) {
            const cost_and_violation origin{label[1], label[2]};
            const strict_double temperature =
                is_annealing ? criterion_.get_temperature() : strict_double{0};
            const bool is_comparable =
                child && (is_annealing || child->violation == origin.violation);
            moves_.record_result(
                move,
                is_comparable ? criterion_.compute_delta(*child, origin)
                : child       ? strict_double{child->violation} - origin.violation
                              : strict_double{max_modelled_magnitude * max_modelled_magnitude},
                temperature);
        }
        acceptance_rate_ +=
            rate_smoothing * ((is_accepted ? 1 : min_acceptance_rate) - acceptance_rate_);
        if (is_accepted) {
            current.copy(0, batch, index);
        }
        return is_discrete;
    }

    void serialize(serializer auto& archive) { archive(moves_, criterion_, acceptance_rate_); }

private:
    /// Up to this size, a batch costs no measurable quality, and gives threads work.
    static constexpr std::size_t min_batch_size = 4;
    static constexpr std::size_t max_batch_size = 32;
    static constexpr double double_move_probability = 0.05;
    /// When the cache has the whole neighbourhood, a candidate consists of more moves.
    static constexpr std::uint64_t cache_hits_per_move = 32;
    static constexpr std::uint64_t max_moves_per_gene = 4;
    static constexpr double rate_smoothing = 0.02;
    static constexpr double min_acceptance_rate = 1e-3;

    adaptive_moves<Genes> moves_;
    criterion criterion_;
    strict_double acceptance_rate_ = 1;  // a moving average over all moves
};

}  // namespace antiphase::detail
