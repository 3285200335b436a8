#pragma once

#include <antiphase/algorithms/flip_search/locus_losses.hpp>
#include <antiphase/algorithms/flip_search/penalized_annealing.hpp>
#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/insertion.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

enum class flip_acceptance {
    ties,      ///< accepts a child unless its grade is worse
    annealing  ///< `penalized_annealing`
};

/// Local search on bits that flips one or a few loci, and prefers those whose last flip lost least.
/// It continues from an inserted individual. A batch has independent children of one genome.
template <std::derived_from<bits> Genes>
class flip_search {
    using view = population_view<bit_store>;

public:
    static constexpr optimizer_capabilities capabilities{};

    ANTIPHASE_COLD flip_search(const Genes& genes, flip_acceptance acceptance)
        : genes_{genes},
          is_annealing_{acceptance == flip_acceptance::annealing},
          remaining_sweep_flips_{is_annealing_ ? 0 : genes.size()} {
        candidates_.strategy_parameters.ensure_width(max_batch_size, column_count);
    }

    void generate_candidates(const step_context& context) {
        rng random = context.random;
        batch_size_ =
            std::clamp<std::size_t>(rejection_count_ / rejections_per_candidate, 1, max_batch_size);
        const view batch = get_candidates();
        const cost_and_violation parent =
            cost_and_violation::read(view{current_}, 0, context.direction);
        for (std::size_t row = 0; row < batch_size_; ++row) {
            const std::span<double> move = batch.get_strategy_parameters(row);
            move[locus_column] = no_locus;
            move[parent_cost_column] = parent.cost;
            move[parent_violation_column] = parent.violation;
            move[parent_serial_column] = static_cast<double>(serial_);
            if (current_.grades[0] == failed_grade) {
                genes_.randomize({candidates_.genomes, row, 1}, random);
                continue;
            }
            candidates_.genomes.assign(row, current_.genomes[0]);
            const bool skips_ties = random.chance(tie_skip_rate_);
            move[skips_ties_column] = skips_ties ? 1 : 0;
            if (const std::size_t locus = mutate(candidates_.genomes[row], skips_ties, random);
                locus < genes_.size()) {
                move[locus_column] = static_cast<double>(locus);
                move[parent_bit_column] = std::as_const(current_).genomes[0][locus] ? 1 : 0;
            }
        }
        repair(genes_, batch.get_mutable_genomes(), random);
    }

    candidate_batch<bit_store> get_candidates() {
        return {{candidates_, 0, batch_size_}, {parent_indices_.data(), batch_size_}};
    }

    update_result update_state(const step_context& context) {
        rng random = context.random.keyed(1);
        for (std::size_t row = 0; row < batch_size_; ++row) {
            apply_result(row, context.direction, random);
        }
        return {generation_counter_.add_step(batch_size_, context)};
    }

    ANTIPHASE_COLD void insert_individuals(const step_context& /*context*/, const view& individuals,
                                           std::span<const slot> target_indices) {
        const bit_string previous{std::as_const(current_).genomes[0]};
        serial_ += insert_into(view{current_}, individuals, target_indices);
        losses_.forget_changed(previous, current_.genomes[0]);
    }

    view get_population() { return current_; }

    optimizer_status get_status() const {
        return {.method = is_annealing_ ? "annealing on bits" : "plateau search on bits",
                .uses_constraints = is_annealing_};
    }

    void serialize(serializer auto& archive) {
        archive.setting("method", get_status().method);
        archive.state_version(1);
        current_.serialize(archive, genes_);
        candidates_.serialize(archive, genes_);
        archive.fixed(missed_gains_);
        archive(losses_, annealing_, generation_counter_, sweep_order_, sweep_index_,
                remaining_sweep_flips_, missed_gain_count_, batch_size_, rejection_count_, serial_,
                tie_skip_rate_, neutral_draw_limit_);
        archive.require(batch_size_ <= max_batch_size && missed_gain_count_ <= max_batch_size);
    }

private:
    static constexpr std::size_t max_batch_size = 32;
    /// A batch grows by one for this many consecutive rejections, so that few of its children are
    /// made stale by an earlier one's acceptance.
    static constexpr std::size_t rejections_per_candidate = 4;
    /// The probability of each further flip. Greedy search has no other way out of a local optimum.
    static constexpr double greedy_extra_flip_rate = 0.5;
    static constexpr double annealing_extra_flip_rate = 0.25;
    /// Some moves avoid neutral loci, of which a plateau may have so many that its exits would
    /// rarely be tried. In greedy search each improvement moves their fraction by `skip_rate_gain`
    /// towards its own kind of move. The limits keep enough of the other kind for it to be noticed.
    static constexpr double min_skip_rate = 0.1;
    static constexpr double max_skip_rate = 0.85;
    static constexpr double skip_rate_gain = 0.25;

    /// The limits of `neutral_draw_limit_`, the most loci that a move tests for being neutral. The
    /// upper one bounds the time for a move.
    static constexpr std::size_t min_neutral_draws = 2;
    static constexpr std::size_t max_neutral_draws = 32;

    // A result may arrive in any row, and after its parent was replaced, so it carries its move.
    enum move_column : std::size_t {
        locus_column,  // `no_locus` unless exactly one was flipped
        parent_bit_column,
        parent_cost_column,
        parent_violation_column,
        parent_serial_column,
        skips_ties_column,
        column_count
    };
    static constexpr double no_locus = -1;

    /// Returns the locus that it flipped, or the genome's length if there are several.
    std::size_t mutate(bit_span genome, bool skips_ties, rng& random) {
        if (missed_gain_count_ > 0) {
            for (const std::uint32_t locus :
                 std::span{missed_gains_.data(), std::exchange(missed_gain_count_, 0)}) {
                genome.set(locus, !std::as_const(current_).genomes[0][locus]);
            }
            return genes_.size();
        }
        while (remaining_sweep_flips_ > 0) {
            if (const std::size_t locus = advance_sweep(random); !losses_.is_harmful(locus)) {
                genome.flip(locus);
                return locus;
            }
        }
        const std::size_t first_locus = losses_.choose_locus(skips_ties, random);
        genome.flip(first_locus);
        bool is_single = true;
        const auto flip_too = [&](std::size_t locus) {
            genome.set(locus, !std::as_const(current_).genomes[0][locus]);
            is_single &= locus == first_locus;
        };
        // Neutral loci are flipped many at a time, which crosses a plateau in fewer evaluations.
        if (!is_annealing_ && !skips_ties && !losses_.is_harmful(first_locus) &&
            random.chance(greedy_extra_flip_rate)) {
            for (std::size_t draw = random.below(neutral_draw_limit_) + 1; draw > 0; --draw) {
                if (const std::size_t locus = random.below(genes_.size());
                    !losses_.is_harmful(locus)) {
                    flip_too(locus);
                }
            }
            return is_single ? first_locus : genes_.size();
        }
        while (random.chance(is_annealing_ ? annealing_extra_flip_rate : greedy_extra_flip_rate)) {
            flip_too(losses_.choose_locus(skips_ties, random));
        }
        return is_single ? first_locus : genes_.size();
    }

    /// Greedy search starts by flipping in turn the loci that are not known to be harmful, until a
    /// whole sweep has gained nothing.
    std::size_t advance_sweep(rng& random) {
        if (sweep_order_.size() == 0) {
            sweep_order_ = buffer<std::uint32_t>{genes_.size()};
            for (std::uint32_t locus = 0; locus < genes_.size(); ++locus) {
                sweep_order_[locus] = locus;
            }
            random.shuffle(sweep_order_);
        }
        --remaining_sweep_flips_;
        sweep_index_ = (sweep_index_ + 1) % genes_.size();
        return sweep_order_[sweep_index_];
    }

    double compute_loss(const cost_and_violation& child, const cost_and_violation& parent) {
        if (is_annealing_) {
            return annealing_.compute_loss(child, parent);
        }
        return child.violation <= 0 && parent.violation <= 0
                   ? strict_double{child.cost} - parent.cost
                   : strict_double{quiet_nan};
    }

    void apply_result(std::size_t row, goal direction, rng& random) {
        const view batch = get_candidates();
        const std::span<const double> move = batch.get_strategy_parameters(row);
        const auto child = cost_and_violation::read(batch, row, direction);
        const bool is_stale = move[parent_serial_column] != static_cast<double>(serial_);
        const bool is_better = candidates_.grades[row] < current_.grades[0];
        const double loss =
            compute_loss(child, {move[parent_cost_column], move[parent_violation_column]});

        bool is_accepted = is_better;
        if (!is_stale) {
            is_accepted = is_annealing_ && is_finite(loss)
                              ? loss <= 0 || annealing_.accepts_worse(loss, random)
                              : candidates_.grades[row] <= current_.grades[0];
        } else if (is_annealing_ && is_better) {
            const double change =
                compute_loss(child, cost_and_violation::read(view{current_}, 0, direction));
            is_accepted = !is_finite(change) || change < 0;
        }
        if (is_accepted) {
            losses_.forget_changed(current_.genomes[0], candidates_.genomes[row]);
            current_.copy(0, candidates_, row);
            ++serial_;
        }
        rejection_count_ = is_accepted ? 0 : rejection_count_ + 1;
        if (is_better && remaining_sweep_flips_ > 0) {
            remaining_sweep_flips_ = genes_.size();
        } else if (is_better && !is_annealing_) {
            const strict_double limit =
                move[skips_ties_column] != 0 ? max_skip_rate : min_skip_rate;
            tie_skip_rate_ = tie_skip_rate_ + skip_rate_gain * (limit - tie_skip_rate_);
        }
        if (is_annealing_) {
            annealing_.advance(is_feasible(current_.grades[0]));
        } else if (!is_stale && move[skips_ties_column] == 0 && move[locus_column] == no_locus) {
            // Equal steps keep about half of these moves accepted.
            neutral_draw_limit_ = std::clamp<std::size_t>(
                is_accepted ? neutral_draw_limit_ + 1 : neutral_draw_limit_ - 1, min_neutral_draws,
                max_neutral_draws);
        }
        if (move[locus_column] != no_locus) {
            record_flip(row, loss, is_accepted);
        }
    }

    void record_flip(std::size_t row, double loss, bool is_accepted) {
        const double* const move = candidates_.strategy_parameters.get_row(row);
        const auto locus = static_cast<std::uint32_t>(move[locus_column]);
        const bool parent_bit = move[parent_bit_column] != 0;
        if (std::as_const(candidates_).genomes[row][locus] == parent_bit) {
            losses_.record_loss(locus, quiet_nan);  // a repair has reverted the flip
        } else if (is_accepted) {
            losses_.record_loss(locus, -loss);
        } else if (std::as_const(current_).genomes[0][locus] == parent_bit) {
            losses_.record_loss(locus, loss);
            if (is_finite(loss) && loss < 0 && missed_gain_count_ < missed_gains_.size()) {
                missed_gains_[missed_gain_count_++] = locus;
            }
        }
    }

    Genes genes_;
    bool is_annealing_;
    population<bit_store> current_{genes_.make_store(1)};
    population<bit_store> candidates_{genes_.make_store(max_batch_size)};
    buffer<slot> parent_indices_{max_batch_size};
    locus_losses losses_{genes_.size()};
    penalized_annealing annealing_{genes_.size()};
    generation_counter generation_counter_;
    buffer<std::uint32_t> sweep_order_;
    std::size_t sweep_index_ = 0;
    std::size_t remaining_sweep_flips_;
    // Flips that improved a genome that had been replaced meanwhile. The next child has them all.
    buffer<std::uint32_t> missed_gains_{max_batch_size};
    std::size_t missed_gain_count_ = 0;
    std::size_t neutral_draw_limit_ = min_neutral_draws;
    double tie_skip_rate_ = 0.5;
    std::size_t batch_size_ = 0;
    std::size_t rejection_count_ = 0;  // since the last acceptance
    std::uint64_t serial_ = 0;         // changes with `current_`
};

}  // namespace antiphase::detail
