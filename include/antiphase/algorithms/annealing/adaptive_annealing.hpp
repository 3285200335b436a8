#pragma once

#include <antiphase/algorithms/annealing/adaptive_penalty.hpp>
#include <antiphase/algorithms/annealing/cooling_schedule.hpp>
#include <antiphase/algorithms/annealing/loss_model.hpp>
#include <antiphase/algorithms/annealing/move_selector.hpp>
#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/insertion.hpp>
#include <antiphase/algorithms/start_genomes.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// The neighbourhoods of a space, numbered as arms, and the features that their moves change. A
/// move is a struct of `std::uint32_t` with a member `arm`.
template <class M, class Genes>
concept move_set = requires(const M& moves, const typename M::move& step, view_t<Genes> parent,
                            edit_t<Genes> child, rng& random) {
    { moves.draw_move(step.arm, parent, random) } -> std::same_as<typename M::move>;
    moves.apply_move(step, child);
    { moves.reapply_move(step, child) } -> std::same_as<bool>;
    { moves.is_valid(step) } -> std::same_as<bool>;
    { moves.get_features(step) } -> std::same_as<feature_changes>;
    { moves.get_model_index(step) } -> std::same_as<std::size_t>;
};

/// Simulated annealing that learns which neighbourhoods succeed, and a model of each one's losses.
/// A move whose predicted loss is clearly too high is rejected without an evaluation.
template <genotype_space Genes, move_set<Genes> Moves>
class adaptive_annealing {
protected:
    using store = typename Genes::store;
    using view = population_view<store>;

public:
    static constexpr optimizer_capabilities capabilities{};

    ANTIPHASE_COLD adaptive_annealing(const Genes& genes, const start_genomes<Genes>& start)
        : genes_{genes}, start_{start} {
        candidates_.strategy_parameters.ensure_width(candidates_.size(), column_count);
        for (std::size_t i = 0; i < models_.size(); ++i) {
            models_[i] = loss_model{moves_.get_feature_count(i)};
        }
        if (start.size() > 0) {
            schedule_.prepare_warm_start();
        }
    }

    void generate_candidates(const step_context& context) {
        rng random = context.random;
        if (current_.grades[0] == failed_grade || (!has_results_ && start_.size() > 0))
            [[unlikely]] {
            return generate_initial_candidates(context);
        }
        const bool has_new_objective =
            is_feasible(best_.grades[0]) && penalty_.record_feasible_genome();
        if (has_new_objective) {
            schedule_.restart(context.evaluations);
        }
        if ((schedule_.advance(context) || has_new_objective) &&
            best_.grades[0] < current_.grades[0]) {
            replace_current(best_, 0);
        }
        if (std::exchange(previous_evaluations_, context.evaluations) != context.evaluations) {
            cached_count_ = 0;
        }
        batch_size_ =
            std::clamp<std::size_t>(rejection_count_ / rejections_per_candidate, 1, max_batch_size);
        const auto parent = cost_and_violation::read(view{current_}, 0, context.direction);
        for (std::size_t row = 0; row < batch_size_; ++row) {
            double* const record = candidates_.strategy_parameters.get_row(row);
            record[parent_cost_column] = parent.cost;
            record[parent_violation_column] = parent.violation;
            record[parent_serial_column] = static_cast<double>(serial_);
            candidates_.genomes.assign(row, std::as_const(current_).genomes[0]);
            if (cached_count_ >= cached_results_per_extra_move) [[unlikely]] {
                apply_random_moves(row, cached_count_ / cached_results_per_extra_move, random);
            } else if (row < context.late_count ||
                       !merge_missed_moves(row, context.pending_count, random)) {
                apply_screened_move(row, random);
            }
        }
        repair(genes_, get_candidates().get_mutable_genomes(), random);
    }

    candidate_batch<store> get_candidates() {
        return {{candidates_, 0, batch_size_},
                {parent_indices_.data(), current_.grades[0] == failed_grade ? 0 : batch_size_}};
    }

    update_result update_state(const step_context& context) {
        for (std::size_t row = 0; row < batch_size_; ++row) {
            apply_result(row, context.direction);
        }
        has_results_ = true;
        cached_count_ += batch_size_;
        return {generation_counter_.add_step(batch_size_, context)};
    }

    ANTIPHASE_COLD void insert_individuals(const step_context& /*context*/, const view& individuals,
                                           std::span<const slot> target_indices) {
        if (insert_into(view{current_}, individuals, target_indices) > 0) {
            ++serial_;
            insert_into(view{best_}, view{current_}, {});
            if (!has_results_) {
                schedule_.prepare_warm_start();
            }
        }
    }

    view get_population() { return current_; }

    optimizer_status get_status() const {
        return {.method = Moves::method, .uses_constraints = true};
    }

    void serialize(serializer auto& archive) {
        archive.setting("method", get_status().method);
        start_.serialize(archive);
        archive.state_version(1);
        current_.serialize(archive, genes_);
        best_.serialize(archive, genes_);
        // A resumed run need not have the start genomes, which may have enlarged this buffer.
        std::size_t capacity = candidates_.size();
        archive(capacity);
        archive.expect(capacity);
        if (capacity != candidates_.size()) {
            candidates_ = population<store>{genes_.make_store(capacity)};
            parent_indices_ = buffer<slot>{capacity};
        }
        candidates_.serialize(archive, genes_);
        for (loss_model& model : models_) {
            archive(model);
        }
        archive.fixed(accepted_moves_);
        archive(selector_, schedule_, penalty_, generation_counter_, accepted_count_, result_count_,
                is_merge_due_, merge_limit_, batch_size_, rejection_count_, cached_count_,
                previous_evaluations_, serial_, has_results_);
        archive.require(std::max(batch_size_, max_batch_size) <= capacity);
    }

protected:
    Genes genes_;
    start_genomes<Genes> start_;
    bool has_results_ = false;

private:
    using move = typename Moves::move;
    using move_words = std::array<std::uint32_t, sizeof(move) / sizeof(std::uint32_t)>;

    struct accepted_move {
        move step;
        std::uint32_t result_index;  // modulo 2^32
    };

    static constexpr std::size_t max_batch_size = 32;
    /// A batch grows by one for this many consecutive rejections, so that few of its children are
    /// made stale by an earlier one's acceptance.
    static constexpr std::size_t rejections_per_candidate = 8;
    /// Bounds the time for a candidate, and lets some moves test a model that rejects them all.
    static constexpr std::size_t max_screened_moves = 32;
    /// When the cache has answered this many candidates in a row, the neighbours are probably all
    /// known, and each child gets one more move. More than a batch, so that it is not by chance.
    static constexpr std::uint64_t cached_results_per_extra_move = 2 * max_batch_size;

    // A result may arrive in any row, and after its parent was replaced, so it carries its move.
    enum record_column : std::size_t {
        origin_column,
        parent_cost_column,
        parent_violation_column,
        parent_serial_column,
        max_loss_column,  // the Metropolis threshold, which is drawn with the move
        screened_count_column,
        first_move_column,
        column_count = first_move_column + std::tuple_size_v<move_words>
    };
    static constexpr double from_sampling = 0;
    static constexpr double from_one_move = 1;
    static constexpr double from_merging = 2;

    ANTIPHASE_COLD void generate_initial_candidates(const step_context& context) {
        const bool is_first = !has_results_ && !context.is_repeated;
        batch_size_ = is_first ? std::max<std::size_t>(1, start_.size()) : 1;
        for (std::size_t row = 0; row < batch_size_; ++row) {
            candidates_.strategy_parameters.get_row(row)[origin_column] = from_sampling;
        }
        if (is_first || has_results_ || start_.size() == 0) {
            return start_.fill(genes_, get_candidates().get_mutable_genomes(), context.random,
                               !is_first);
        }
        // While the start genomes are pending, other workers evaluate their neighbours.
        rng random = context.random;
        candidates_.genomes.assign(0, start_.get_genomes()[random.below(start_.size())]);
        apply_random_moves(0, 0, random);
        repair(genes_, get_candidates().get_mutable_genomes(), random);
    }

    void apply_random_moves(std::size_t row, std::uint64_t max_extra_moves, rng& random) {
        candidates_.strategy_parameters.get_row(row)[origin_column] = from_sampling;
        if (max_extra_moves > moves_.get_gene_count()) {
            return genes_.randomize(genome_range{candidates_.genomes, row, 1}, random);
        }
        for (std::uint64_t i = 0; i <= max_extra_moves; ++i) {
            const auto arm = static_cast<std::uint32_t>(random.below(moves_.get_arm_count()));
            moves_.apply_move(
                moves_.draw_move(arm, std::as_const(candidates_).genomes[row], random),
                candidates_.genomes[row]);
        }
    }

    /// Draws moves from one neighbourhood until its model does not reject one.
    void apply_screened_move(std::size_t row, rng& random) {
        const std::uint32_t arm = selector_.draw_arm(random);
        const strict_double temperature = schedule_.get_temperature();
        const cost_and_violation weights = penalty_.get_weights();
        double* const record = candidates_.strategy_parameters.get_row(row);
        std::size_t screened_count = 0;
        for (std::size_t i = 0;; ++i) {
            const move step = moves_.draw_move(arm, std::as_const(current_).genomes[0], random);
            const strict_double max_loss = temperature * random.exponential();
            const auto predicted =
                models_[moves_.get_model_index(step)].predict(moves_.get_features(step), weights);
            if (i < max_screened_moves && is_clearly_above(predicted, max_loss, random)) {
                screened_count += penalty_.get_objective(predicted.change) > max_loss ? 1U : 0U;
                continue;
            }
            moves_.apply_move(step, candidates_.genomes[row]);
            record[origin_column] = from_one_move;
            record[max_loss_column] = max_loss;
            record[screened_count_column] = static_cast<double>(screened_count);
            std::ranges::copy(std::bit_cast<move_words>(step), record + first_move_column);
            return;
        }
    }

    /// The margin is the standard error of the prediction times an exponential variate, so a poor
    /// model rejects few moves, and no move is rejected forever.
    static bool is_clearly_above(const loss_model::prediction& predicted, strict_double max_loss,
                                 rng& random) {
        const strict_double excess = predicted.loss - max_loss;
        return is_finite(excess) && is_finite(predicted.variance) && excess > 0 &&
               excess > sqrt(strict_double{predicted.variance}) * random.exponential();
    }

    /// Gives one child the recently accepted moves that the current genome lacks, newest first.
    /// Without this, a search with many pending candidates would make one move for each round.
    bool merge_missed_moves(std::size_t row, std::size_t pending_count, rng& random) {
        if (!std::exchange(is_merge_due_, false)) {
            return false;
        }
        std::size_t merged_count = 0;
        // A move must outlast one round, in which a merged child that lacks it may be accepted.
        const std::uint64_t max_age = 3 * (pending_count + batch_size_) / 2;
        for (std::uint64_t i = accepted_count_;
             i > 0 && accepted_count_ - i < accepted_moves_.size() && merged_count < merge_limit_;
             --i) {
            const auto& [step, result_index] = accepted_moves_[(i - 1) % accepted_moves_.size()];
            if (result_count_ - result_index > max_age) {
                break;
            }
            merged_count +=
                moves_.is_valid(step) && moves_.reapply_move(step, candidates_.genomes[row]) ? 1U
                                                                                             : 0U;
        }
        if (merged_count > 0) {
            double* const record = candidates_.strategy_parameters.get_row(row);
            record[origin_column] = from_merging;
            record[max_loss_column] =
                strict_double{schedule_.get_temperature()} * random.exponential();
        }
        return merged_count > 0;
    }

    void apply_result(std::size_t row, goal direction) {
        const grade child_grade = candidates_.grades[row];
        ++result_count_;
        schedule_.record_result(child_grade < best_.grades[0]);
        if (child_grade <= best_.grades[0]) {
            best_.copy(0, candidates_, row);
        }
        const bool replaces_current =
            candidates_.strategy_parameters.get_row(row)[origin_column] == from_sampling
                ? child_grade <= current_.grades[0]
                : judge_child(row, direction);
        if (replaces_current) {
            replace_current(view{candidates_}, row);
        }
        rejection_count_ = replaces_current ? 0 : rejection_count_ + 1;
        penalty_.advance(is_feasible(current_.grades[0]));
    }

    /// Learns from a child, and returns whether it replaces the current genome.
    bool judge_child(std::size_t row, goal direction) {
        const double* const record = candidates_.strategy_parameters.get_row(row);
        const bool is_stale = record[parent_serial_column] != static_cast<double>(serial_);
        const bool is_merged = record[origin_column] == from_merging;
        const auto child = cost_and_violation::read(view{candidates_}, row, direction);
        const auto change =
            compute_change({record[parent_cost_column], record[parent_violation_column]}, child);
        const double loss = penalty_.compute_loss(change);
        // The descent ranks by grades, so that it reaches and keeps feasibility.
        const bool ranks_by_loss = !schedule_.is_descending();
        const bool is_accepted = is_finite(loss) && (ranks_by_loss || is_stale)
                                     ? loss <= record[max_loss_column]
                                     : candidates_.grades[row] <= current_.grades[0];
        if (is_merged) {
            merge_limit_ = std::clamp<std::size_t>(
                is_accepted ? merge_limit_ + 1 : merge_limit_ - 1, 1, max_batch_size);
        } else {
            learn_from_move(record, change, loss, is_accepted);
            is_merge_due_ |= is_stale && is_accepted;
        }
        if (!is_stale) {
            return is_accepted;
        }
        // A stale child lacks the moves that were accepted since, so it must be better, unless it
        // has many moves itself.
        const double present_loss = penalty_.compute_loss(
            compute_change(cost_and_violation::read(view{current_}, 0, direction), child));
        const bool allows_loss = is_merged && is_accepted;
        if (ranks_by_loss && is_finite(present_loss)) {
            return allows_loss ? present_loss <= record[max_loss_column] : present_loss < 0;
        }
        return allows_loss ? candidates_.grades[row] <= current_.grades[0]
                           : candidates_.grades[row] < current_.grades[0];
    }

    void learn_from_move(const double* record, const cost_and_violation& change, double loss,
                         bool is_accepted) {
        move_words words{};
        std::transform(record + first_move_column, record + column_count, words.begin(),
                       [](double word) { return static_cast<std::uint32_t>(word); });
        const auto step = std::bit_cast<move>(words);
        if (!moves_.is_valid(step)) {
            return;
        }
        // A neutral move is no success, or the shortest moves would always win.
        selector_.record_trial(step.arm, is_accepted && is_finite(loss) && loss != 0);
        if (!is_finite(loss)) {
            return;
        }
        models_[moves_.get_model_index(step)].update(moves_.get_features(step), change);
        schedule_.record_move(penalty_.get_objective(change), record[max_loss_column],
                              static_cast<std::uint64_t>(record[screened_count_column]));
        if (is_accepted) {
            accepted_moves_[accepted_count_++ % accepted_moves_.size()] = {step, result_count_};
        }
    }

    void replace_current(const view& source, std::size_t index) {
        view{current_}.copy(0, source, index);
        ++serial_;
    }

    Moves moves_{genes_};
    population<store> current_{genes_.make_store(1)};
    population<store> best_{genes_.make_store(1)};
    population<store> candidates_{genes_.make_store(std::max(max_batch_size, start_.size()))};
    buffer<slot> parent_indices_{candidates_.size()};
    std::array<loss_model, Moves::model_count> models_;
    move_selector selector_{moves_.get_arm_count(), Moves::get_prior_weight};
    cooling_schedule schedule_{moves_.get_sweep_length(), moves_.get_neighbour_count()};
    adaptive_penalty penalty_{moves_.get_gene_count()};
    generation_counter generation_counter_;
    buffer<accepted_move> accepted_moves_{max_batch_size};  // a ring buffer
    std::uint64_t accepted_count_ = 0;
    std::uint32_t result_count_ = 0;
    bool is_merge_due_ = false;
    std::size_t merge_limit_ = 1;  // equal steps keep about half of the merged children accepted
    std::size_t batch_size_ = 0;
    std::size_t rejection_count_ = 0;  // since the last acceptance
    std::uint64_t cached_count_ = 0;   // results since the last evaluation
    std::uint64_t previous_evaluations_ = 0;
    std::uint64_t serial_ = 0;  // changes with `current_`
};

}  // namespace antiphase::detail
