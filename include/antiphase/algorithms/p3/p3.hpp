#pragma once

#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/algorithms/insertion.hpp>
#include <antiphase/algorithms/p3/pyramid.hpp>
#include <antiphase/algorithms/start_genomes.hpp>
#include <antiphase/engine/move_batch.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace antiphase::detail {

/// The parameter-less population pyramid, P3 (Goldman and Punch, 2014). A random string is improved
/// by first-improvement hill climbing, and then by optimal mixing with each level of the pyramid.
/// Several strings are in progress at once, and each contributes one candidate to a batch.
template <std::derived_from<bits> Genes>
class p3_optimizer {
    using view = population_view<bit_store>;

public:
    static constexpr optimizer_capabilities capabilities{};
    static constexpr std::size_t max_climbers = 32;

    ANTIPHASE_COLD p3_optimizer(const Genes& genes, const start_genomes<Genes>& start)
        : genes_{genes}, start_{start}, pyramid_{genes.size()} {
        candidates_.strategy_parameters.ensure_width(max_climbers, 1);
    }

    void generate_candidates(const step_context& context) {
        is_screening_ = context.generation == 0 && screened_.size() > 0;
        if (is_screening_) {
            return start_.fill(genes_, genome_range{screened_.genomes}, context.random, false);
        }
        rng random = context.random;
        open_batch(context, random, [&](std::size_t i) {
            candidates_.genomes.assign(i, current_.genomes[i]);
            generate_candidate(i, random);
        });
        repair(genes_, get_candidates().get_mutable_genomes(), random);
    }

    /// Makes each candidate equal to its string, as it is between the steps of a `move_batch`.
    ANTIPHASE_COLD void start_moves() { candidates_.genomes = current_.genomes; }

    bit_view get_string(std::size_t index) const { return current_.genomes[index]; }

    void generate_moves(const step_context& context, move_batch& batch) {
        batch.moves.resize(max_climbers);
        rng random = context.random;
        std::span<const std::uint32_t> touched_loci[max_climbers];
        open_batch(context, random,
                   [&](std::size_t i) { touched_loci[i] = generate_candidate(i, random); });
        for (std::size_t i = 0; i < active_count_; ++i) {
            const bit_view candidate = candidates_.genomes[i];
            gene_index_list& changed = batch.moves[i].changed;
            changed.clear();
            if (touched_loci[i].empty()) {
                find_changed_genes(get_string(i), candidate, genes_.size(), changed);
            }
            for (const std::uint32_t locus : touched_loci[i]) {
                if (candidate[locus] != get_string(i)[locus]) {
                    changed.push_back(locus);
                }
            }
            if (touched_loci[i].size() > 1) {
                std::sort(changed.begin(), changed.end());
            }
        }
    }

    update_result update_with_moves(const step_context& context, move_batch& batch) {
        for (std::size_t i = 0; i < active_count_; ++i) {
            move_batch::move& move = batch.moves[i];
            move.is_accepted = apply_result(i, i);
            if (move.is_accepted) {
                copy_genes(current_.genomes[i], std::as_const(candidates_).genomes[i],
                           move.changed);
                current_.copy_score(i, candidates_, i);
            } else {
                copy_genes(candidates_.genomes[i], get_string(i), move.changed);
            }
        }
        return close_batch(context);
    }

    candidate_batch<bit_store> get_candidates() {
        if (!is_screening_) {
            return {{candidates_, 0, active_count_}, climber_indices_};
        }
        candidate_batch<bit_store> batch{screened_};
        batch.accepts_late_results = false;
        return batch;
    }

    update_result update_state(const step_context& context) {
        if (is_screening_) {
            rank_best({screened_.grades, context.direction}, start_order_);
            return {};
        }
        for (std::size_t row = 0; row < active_count_; ++row) {
            // A late result may belong to a string that has finished since.
            const slot i = climber_indices_[row];
            if (candidates_.strategy_parameters.get_row(row)[0] ==
                    static_cast<double>(climbers_[i].serial) &&
                apply_result(i, row)) {
                current_.copy(i, candidates_, row);
            }
        }
        return close_batch(context);
    }

    /// An individual that replaces a string starts a new climb.
    ANTIPHASE_COLD void insert_individuals(const step_context& /*context*/, const view& individuals,
                                           std::span<const slot> target_indices) {
        // Before the first step, they join the start genomes and replace none.
        const std::size_t first = population_size_ > 0 ? 0 : active_count_;
        if (population_size_ == 0 && target_indices.empty()) {
            active_count_ =
                std::min(max_climbers, active_count_ + std::min<std::size_t>(individuals.size, 2));
        }
        const population<bit_store> previous = current_;
        insert_into(view{current_, first, active_count_ - first}, individuals, target_indices);
        for (std::size_t i = first; i < active_count_; ++i) {
            if (!are_genomes_equal(previous.genomes[i], std::as_const(current_).genomes[i]) ||
                (previous.grades[i] == failed_grade && current_.grades[i] != failed_grade)) {
                climbers_[i].stage = evaluated;
                climbers_[i].serial = ++last_serial_;
            }
        }
    }

    view get_population() {
        return population_size_ == 0 ? view{screened_} : view{current_, 0, population_size_};
    }

    static optimizer_status get_status() { return {"linkage learning (P3)"}; }

    void serialize(serializer auto& archive) {
        archive.setting("method", get_status().method);
        start_.serialize(archive);
        archive.state_version(1);
        current_.serialize(archive, genes_);
        candidates_.serialize(archive, genes_);
        archive.setting("start genomes to screen", start_order_.size());
        screened_.serialize(archive, genes_);
        archive.fixed(start_order_);
        for (climber& c : climbers_) {
            archive(c.stage, c.level, c.next_index, c.remaining_flips, c.has_improved, c.tree);
        }
        archive(pyramid_, generation_counter_, active_count_, population_size_, started_count_,
                finished_count_, is_screening_);
        archive.require(std::max(active_count_, population_size_) <= max_climbers,
                        "P3 has more climbers than its maximum");
        if (archive.get_format_version() > 1) {
            archive.fixed(climber_indices_);
            archive(last_serial_, has_open_batch_);
        } else {
            candidates_.strategy_parameters.ensure_width(max_climbers, 1);
            has_open_batch_ = false;
        }
        for (slot i = 0; i < max_climbers; ++i) {
            if (archive.get_format_version() > 1) {
                archive(climbers_[i].serial);
            } else {
                climbers_[i].serial = 0;
                climber_indices_[i] = i;
            }
        }
    }

private:
    enum stage_type { idle, unevaluated, evaluated, climbing, mixing };

    /// The progress of one string.
    struct climber {
        stage_type stage = idle;
        std::size_t level = 0;
        std::size_t next_index = 0;  // of a locus while climbing, and of a cluster while mixing
        std::size_t remaining_flips = 0;
        bool has_improved = false;
        linkage_tree tree;         // a copy, since the level's may be rebuilt meanwhile
        std::uint64_t serial = 0;  // distinguishes the successive strings at one index
    };

    /// Calls `generate(index)` for each string that has its score.
    template <std::invocable<std::size_t> Generate>
    void open_batch(const step_context& context, rng& random, Generate generate) {
        // Strings that start together cannot learn from each other, so their number grows slowly.
        const std::size_t min_count =
            get_planned_evaluations(context.planned_budget) < 20 * genes_.size() ? 1 : 2;
        active_count_ = std::min(max_climbers, std::max({active_count_, context.pending_count,
                                                         min_count + finished_count_ / 8}));
        const bool was_issued = !std::exchange(has_open_batch_, true) || context.is_repeated;
        is_screening_ = false;
        for (slot i = 0; i < active_count_; ++i) {
            if (climbers_[i].stage != unevaluated) {
                generate(i);
            } else if (was_issued) {
                genes_.randomize({candidates_.genomes, i, 1}, random);
            }
            climber_indices_[i] = i;
            candidates_.strategy_parameters.get_row(i)[0] =
                static_cast<double>(climbers_[i].serial);
        }
    }

    update_result close_batch(const step_context& context) {
        has_open_batch_ = false;
        population_size_ = active_count_;
        return {generation_counter_.add_step(active_count_, context)};
    }

    /// Returns whether candidate `row` is to replace string `i`.
    bool apply_result(std::size_t i, std::size_t row) {
        climber& c = climbers_[i];
        const bool is_better = candidates_.grades[row] < current_.grades[i];
        const bool is_accepted =
            c.stage == unevaluated || candidates_.grades[row] <= current_.grades[i];
        c.has_improved |= is_better;
        // A climb ends when every other bit has been flipped since the last improvement.
        c.remaining_flips =
            c.stage == climbing && is_better ? genes_.size() - 1 : c.remaining_flips;
        c.stage = c.stage == unevaluated ? evaluated : c.stage;
        return is_accepted;
    }

    /// Changes candidate `i`, which must equal its string. Returns the loci that may have changed,
    /// or none if it is a new string.
    std::span<const std::uint32_t> generate_candidate(std::size_t i, rng& random) {
        climber& c = climbers_[i];
        const bit_span candidate = candidates_.genomes[i];
        if (c.stage == evaluated) {
            start_climbing(c, random);
        }
        if (c.stage == climbing && c.remaining_flips > 0) {
            --c.remaining_flips;
            const std::uint32_t& locus = c.tree.loci[c.next_index];
            candidate.flip(locus);
            c.next_index = c.next_index + 1 < genes_.size() ? c.next_index + 1 : 0;
            return {&locus, 1};
        }
        if (c.stage == climbing) {
            c.has_improved = true;
            enter_level(c, 0, candidate, random);
        }
        while (c.stage == mixing) {
            if (c.next_index == c.tree.size) {
                enter_level(c, c.level + 1, candidate, random);
            } else if (const auto loci = c.tree[c.next_index++];
                       pyramid_.copy_from_donor(c.level, loci, candidate, random)) {
                return loci;
            }
        }
        start_string(i, random);
        return {};
    }

    /// Writes the next start genome, or a random one.
    ANTIPHASE_COLD void start_string(std::size_t i, rng& random) {
        climbers_[i].stage = unevaluated;
        climbers_[i].serial = ++last_serial_;
        genes_.randomize({candidates_.genomes, i, 1}, random);
        if (const std::size_t number = started_count_++; number < start_.size()) {
            candidates_.genomes.assign(
                i, start_.get_genomes()[start_order_.size() > 0 ? start_order_[number] : number]);
        }
    }

    ANTIPHASE_COLD void start_climbing(climber& c, rng& random) const {
        c.stage = climbing;
        c.next_index = 0;
        c.remaining_flips = genes_.size();
        c.tree.loci.ensure_capacity(genes_.size());
        for (std::uint32_t locus = 0; locus < genes_.size(); ++locus) {
            c.tree.loci[locus] = locus;
        }
        random.shuffle(std::span{c.tree.loci.data(), genes_.size()});
    }

    /// A string joins a level if it has improved since the previous one.
    ANTIPHASE_COLD void enter_level(climber& c, std::size_t level, bit_view genome, rng& random) {
        if (std::exchange(c.has_improved, false)) {
            pyramid_.add_genome(level, genome);
        }
        if (level >= pyramid_.get_height()) {
            c.stage = idle;
            ++finished_count_;
            return;
        }
        c.stage = mixing;
        c.level = level;
        c.next_index = 0;
        c.tree = pyramid_.get_tree(level, random);
    }

    Genes genes_;
    start_genomes<Genes> start_;
    population<bit_store> current_{genes_.make_store(max_climbers)};
    population<bit_store> candidates_{genes_.make_store(max_climbers)};
    buffer<slot> climber_indices_{max_climbers};  // of each candidate
    // More start genomes than climbers are first all evaluated, and then started best first.
    population<bit_store> screened_{
        genes_.make_store(start_.size() > max_climbers ? start_.size() : 0)};
    buffer<slot> start_order_{screened_.size()};
    climber climbers_[max_climbers];
    pyramid pyramid_;
    generation_counter generation_counter_;
    std::size_t active_count_ = std::min(max_climbers, start_.size());
    std::size_t population_size_ = 0;
    std::size_t started_count_ = 0;
    std::size_t finished_count_ = 0;
    std::uint64_t last_serial_ = 0;
    bool is_screening_ = false;
    bool has_open_batch_ = false;
};

}  // namespace antiphase::detail
