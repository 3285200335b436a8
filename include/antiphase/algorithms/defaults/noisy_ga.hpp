#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

// The default for a noisy function on a space that is not numeric.
namespace antiphase::detail {

/// Applies a mutation to each child with probability 1 / `period`.
template <std::copy_constructible Mutation>
struct thinned_mutation : Mutation {
    std::size_t period;

    template <genotype_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) {
        const std::size_t count = (block.size() + (period > 1 ? random.below(period) : 0)) / period;
        // The parents of a block are in random order, so any children will do.
        if (count > 0) {
            Mutation::mutate(space, block.subrange(0, count), random);
        }
    }
};

/// Returns a generational GA, in which no lucky sample outlives its generation. Its population is
/// `scale` times the initial one, and the expected number of mutated children stays the same,
/// because weak selection can remove only few harmful mutations.
template <genotype_space Genes>
auto make_scaled_ga(const Genes& genes, const start_genomes<Genes>& start, std::size_t base_size,
                    std::size_t scale) {
    constexpr std::size_t tournament_size = 4;  // noise weakens selection, so twice the usual size
    const auto base = simple_ga(genes);
    return genetic_algorithm{
        genes,
        ga_parameters<Genes>{.population_size = base_size * scale, .start = start},
        tournament{tournament_size},
        base.crossover(),
        thinned_mutation{base.mutation(), scale},
        base.survival()};
}

/// That GA, whose population doubles whenever noise hides its progress. It grows only under a
/// budget of evaluations, since a limit on generations would then no longer bound the cost.
template <genotype_space Genes>
class noisy_ga {
    using store = typename Genes::store;
    using view = population_view<store>;
    using inner_type = decltype(make_scaled_ga(std::declval<const Genes&>(), {}, 0, 0));

public:
    static constexpr optimizer_capabilities capabilities = inner_type::capabilities;

    noisy_ga(const Genes& genes, const start_genomes<Genes>& start)
        : genes_{genes},
          start_{start},
          base_size_{std::max(min_population, start.size())},
          inner_{make_scaled_ga(genes, start, base_size_, 1)} {}

    void generate_candidates(const step_context& context) {
        if (std::exchange(is_growth_due_, false)) {
            grow();
        }
        inner_->generate_candidates(context);
    }

    candidate_batch<store> get_candidates() { return inner_->get_candidates(); }

    update_result update_state(const step_context& context) {
        const update_result result = inner_->update_state(context);
        if (step_count_++ % test_period == 0) {
            const std::span<const grade> grades = get_population().get_grades();
            is_growth_due_ = reference_grades_.size() == grades.size() && can_grow(context) &&
                             !has_progressed(grades);
            reference_grades_.ensure_capacity(grades.size());
            std::ranges::copy(grades, reference_grades_.begin());
        }
        return result;
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        inner_->insert_individuals(context, individuals, target_indices);
    }

    view get_population() { return inner_->get_population(); }

    optimizer_status get_status() const {
        optimizer_status status = inner_->get_status();
        status.overflow_count += earlier_overflow_count_;
        status.expects_noise = true;
        return status;
    }

    /// Format 1 has only the initial GA.
    void serialize(serializer auto& archive) {
        if (archive.get_format_version() == 1) {
            return inner_->serialize(archive);
        }
        archive.setting("initial population for noise", base_size_);
        archive(scale_, step_count_, reference_grades_, is_growth_due_, earlier_overflow_count_);
        archive.require(scale_ >= 1 && scale_ <= max_scale);
        if (archive.loading() && base_size_ * scale_ != get_population().size) {
            inner_.emplace(make_scaled_ga(genes_, start_, base_size_, scale_));
        }
        archive.algorithm(*inner_);
    }

private:
    /// Enough for the default crossover to keep diversity without noise.
    static constexpr std::size_t min_population = 100;
    /// Bounds the memory.
    static constexpr std::size_t max_scale = 64;
    /// The generations between the two populations that are compared. With fewer, the test
    /// misses progress that is slow but steady, and the population grows too early.
    static constexpr std::size_t test_period = 40;
    /// A larger population pays off only if the budget leaves it this many generations.
    static constexpr std::size_t min_remaining_generations = 20;
    /// The square of the z-score at which progress is significant.
    static constexpr std::size_t critical_chi_square = 4;

    bool can_grow(const step_context& context) const {
        const std::uint64_t limit = context.planned_budget.evaluations;
        return scale_ < max_scale && limit != UINT64_MAX &&
               context.evaluations + min_remaining_generations * 2 * scale_ * base_size_ <= limit;
    }

    /// A sign test against `reference_grades_`, which needs no finite variance and no scale.
    bool has_progressed(std::span<const grade> grades) const {
        std::size_t win_count = 0;
        std::size_t loss_count = 0;
        for (std::size_t i = 0; i < grades.size(); ++i) {
            win_count += grades[i] < reference_grades_[i] ? 1U : 0U;
            loss_count += grades[i] > reference_grades_[i] ? 1U : 0U;
        }
        const std::size_t margin = win_count - std::min(win_count, loss_count);
        return margin * margin > critical_chi_square * (win_count + loss_count);
    }

    /// Each individual gets two rows of the new population.
    ANTIPHASE_COLD void grow() {
        inner_type previous = std::move(*inner_);
        earlier_overflow_count_ += previous.get_status().overflow_count;
        scale_ *= 2;
        step_count_ = 0;
        inner_.emplace(make_scaled_ga(genes_, start_, base_size_, scale_));
        inner_->continue_from(previous.get_population());
    }

    Genes genes_;
    start_genomes<Genes> start_;
    std::size_t base_size_;
    std::optional<inner_type> inner_;  // never empty; optional because lambdas cannot be assigned
    std::size_t scale_ = 1;
    std::uint64_t step_count_ = 0;    // at this scale
    buffer<grade> reference_grades_;  // of the population at the last test
    std::uint64_t earlier_overflow_count_ = 0;
    bool is_growth_due_ = false;
};

/// Returns the default optimizer for a noisy function on `genes`.
template <genotype_space Genes>
noisy_ga<Genes> make_noisy_ga(const Genes& genes, const start_genomes<Genes>& start) {
    return {genes, start};
}

}  // namespace antiphase::detail
