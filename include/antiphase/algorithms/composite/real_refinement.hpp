#pragma once

#include <antiphase/algorithms/composite/numeric_projection.hpp>
#include <antiphase/algorithms/defaults/numeric_portfolio.hpp>
#include <antiphase/algorithms/numeric/numeric_optimizer.hpp>
#include <antiphase/engine/gather_buffer.hpp>
#include <antiphase/spaces/composite_leaves.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace antiphase::detail {

template <composite_space Genes>
inline constexpr bool has_floating_leaf =
    !all_indices<leaf_count<Genes>>([](auto k) { return !floating_space<leaf_t<k, Genes>>; });

/// Runs the default for reals on the continuous genes of one composite genome. A composite with no
/// such genes gets this primary template, and does not compile the numeric methods.
template <composite_space Genes>
class real_refinement {
public:
    explicit real_refinement(const Genes& /*genes*/) {}

    static bool covers_genome() { return false; }
    static bool is_running() { return false; }
    static void stop() {}
    static void serialize(serializer auto& /*archive*/) {}
};

template <composite_space Genes>
    requires has_floating_leaf<Genes>
class real_refinement<Genes> {
    using view = population_view<typename Genes::store>;
    using point_view = population_view<mixed_genes::store>;

public:
    explicit real_refinement(const Genes& genes)
        : covers_genome_{is_numeric_problem(genes)}, projection_{genes, covers_genome_} {}

    /// Returns whether its variables are all genes, so that the run needs no other search.
    bool covers_genome() const { return covers_genome_; }

    /// Starts from the one individual of `origin`.
    ANTIPHASE_COLD void start(const step_context& context, const view& origin) {
        first_evaluation_ = context.evaluations;
        const mixed_genes space = projection_.make_space();
        population point{space.make_store(1)};
        project_individual(origin, 0, point);
        numeric_.emplace(space, start_genomes<mixed_genes>{});
        numeric_->insert_individuals(make_inner_context(context), point, {});
    }

    void stop() { numeric_.reset(); }

    /// Appends to `candidates` copies of `origin` that have the next batch of continuous genes.
    void generate_candidates(const step_context& context, const view& origin,
                             gather_buffer<Genes>& candidates) {
        numeric_->generate_candidates(make_inner_context(context));
        const point_view points = numeric_->get_candidates();
        origin.owner->strategy_parameters.ensure_width(origin.owner->size(),
                                                       points.owner->strategy_parameters.width);
        for (std::size_t i = 0; i < points.size; ++i) {
            candidates.append(origin, 0, static_cast<slot>(origin.first));
            population<typename Genes::store>& rows = *candidates.get_view().owner;
            projection_.write_point(rows.genomes, i, points.get_genomes()[i]);
            rows.strategy_parameters.copy_row(i, points.owner->strategy_parameters,
                                              points.first + i);
        }
    }

    void update_state(const step_context& context, const view& candidates) {
        const point_view points = numeric_->get_candidates();
        for (std::size_t i = 0; i < std::min(points.size, candidates.size); ++i) {
            project_individual(candidates, i, points);
        }
        numeric_->update_state(make_inner_context(context));
    }

    ANTIPHASE_COLD void insert_individuals(const step_context& context, const view& individuals,
                                           std::span<const slot> target_indices) {
        population point{projection_.make_space().make_store(1)};
        for (std::size_t i = 0; i < individuals.size; ++i) {
            const slot information_only[] = {no_index};
            project_individual(individuals.get_subview(i, 1), 0, point);
            numeric_->insert_individuals(
                make_inner_context(context), point,
                {information_only, is_for_population(target_indices, i) ? 0UZ : 1UZ});
        }
    }

    bool is_running() const { return numeric_.has_value(); }

    void serialize(serializer auto& archive) {
        bool has_state = is_running();
        archive(has_state, first_evaluation_);
        archive.require(!has_state || projection_.size() > 0);
        if (archive.loading()) {
            numeric_.reset();
            if (has_state) {
                numeric_.emplace(projection_.make_space(), start_genomes<mixed_genes>{});
            }
        }
        if (has_state) {
            archive.algorithm(*numeric_);
        }
    }

private:
    /// With 8 discrete genes, annealing is already better than the numeric methods on schedules.
    static constexpr std::size_t max_discrete_genes = 4;

    static bool is_numeric_problem([[maybe_unused]] const Genes& genes) {
        if constexpr (all_indices<leaf_count<Genes>>(
                          [](auto k) { return numeric_space<leaf_t<k, Genes>>; })) {
            return genes.size() - numeric_projection{genes}.size() <= max_discrete_genes;
        } else {
            return false;
        }
    }

    /// Copies the variables, the score and the label of individual `index` to that of `points`.
    void project_individual(const view& individuals, std::size_t index,
                            const point_view& points) const {
        auto& source = *individuals.owner;
        auto& target = *points.owner;
        const std::size_t source_row = individuals.first + index;
        const std::size_t row = points.first + index;
        projection_.read_point(source.genomes, source_row, target.genomes[row]);
        target.grades[row] = source.grades[source_row];
        target.outcomes.ensure_width(target.size(), source.outcomes.width);
        target.outcomes.copy_row(row, source.outcomes, source_row);
        target.strategy_parameters.copy_row(row, source.strategy_parameters, source_row);
    }

    /// The budget stays that of the run, by which the portfolio judges what an evaluation is worth.
    step_context make_inner_context(step_context context) const {
        context.evaluations -= std::min(context.evaluations, first_evaluation_);
        return context;
    }

    bool covers_genome_;
    numeric_projection<Genes> projection_;
    std::optional<numeric_optimizer<mixed_genes, numeric_portfolio>> numeric_;
    std::uint64_t first_evaluation_ = 0;
};

}  // namespace antiphase::detail
