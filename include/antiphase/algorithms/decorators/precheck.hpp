#pragma once

#include <antiphase/algorithms/decorators/decorator.hpp>
#include <antiphase/algorithms/defaults/default_recipe.hpp>
#include <antiphase/engine/outcome_rows.hpp>
#include <antiphase/spaces/reader.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace antiphase {
namespace detail {

/// Removes from each batch the candidates that violate a cheap constraint, and ranks them by that
/// violation.
template <search_space Space, optimizer<typename genotype_t<Space>::store> Inner,
          std::copy_constructible Check>
class prechecking_optimizer : public optimizer_decorator<genotype_t<Space>, Inner> {
    using base = optimizer_decorator<genotype_t<Space>, Inner>;
    using base::inner_;
    using typename base::store;
    using typename base::view;
    static_assert(!base::capabilities.is_multi_objective, "with_precheck needs a single objective");

public:
    prechecking_optimizer(const Space& space, Inner inner, const Check& check)
        : base{std::move(inner)}, space_{space}, check_{check} {}

    void generate_candidates(const step_context& context) {
        inner_->generate_candidates(context);
        const candidate_batch<store> batch = inner_->get_candidates();
        // Neither a rejection nor a plain fitness value writes an outcome row, so an earlier one of
        // equal grade would remain. After a restart, the batch has no rows to overwrite it with.
        batch.owner->outcomes.ensure_width(batch.owner->size(),
                                           passed_.rows.get_view().owner->outcomes.width);
        passed_.gather_if(batch, [&](std::size_t i) {
            clear_outcome(batch, i);
            const double violation = check_genome(batch, i).violation;
            const bool has_passed = violation == 0 && !is_nan(violation);
            if (!has_passed) {
                batch.get_grades()[i] = grade_of_violation(violation);
            }
            return has_passed;
        });
    }

    candidate_batch<store> get_candidates() {
        return passed_.rows.get_batch_like(inner_->get_candidates());
    }

    update_result update_state(const step_context& context) {
        const candidate_batch<store> batch = inner_->get_candidates();
        const bool uses_constraints = inner_->get_status().uses_constraints;
        for (std::size_t row = 0; row < passed_.rows.size(); ++row) {
            if (uses_constraints) {
                append_constraints(passed_.rows.get_view(), row, context.direction);
            }
            passed_.rows.scatter(row, batch, passed_.source_indices[row]);
        }
        return inner_->update_state(context);
    }

    void serialize(serializer auto& archive) {
        archive.setting("candidates", "prechecked");
        archive.algorithm(*inner_);
        archive(passed_);
    }

private:
    constrained<double> check_genome(const view& individuals, std::size_t index) {
        auto result = check_(reader_.read(space_, individuals.get_genomes().subrange(index, 1))[0]);
        if constexpr (std::same_as<decltype(result), bool>) {
            return constrained{0.0}.require(result);
        } else if constexpr (number<decltype(result)>) {
            return constrained{0.0, result};
        } else {
            return result;
        }
    }

    /// Adds the signed values of the check to those of the evaluation, so that a model of the
    /// constraints can follow the boundary.
    void append_constraints(const view& individuals, std::size_t index, goal direction) {
        const outcome_row row{individuals, index, direction};
        const grade rank = individuals.get_grades()[index];
        if (!row.empty() || is_feasible(rank)) {
            constrained outcome =
                row.empty() ? constrained{fitness_of(rank, direction)} : row.get_outcome();
            outcome.constraints = check_genome(individuals, index).constraints;
            for (std::size_t k = 0; !row.empty() && k < row.get_constraints().size(); ++k) {
                outcome.constraints.push_back(row.get_constraints()[k]);
            }
            store_outcome(individuals, index, outcome, true);
        }
    }

    Space space_;
    Check check_;
    reader<Space> reader_;
    subset_buffer<genotype_t<Space>> passed_{gather_buffer{genes_of(space_)}};
};

template <recipe Inner, std::copy_constructible Check>
struct [[nodiscard]] precheck_recipe {
    using space_type = typename Inner::space_type;

    Inner inner;
    Check check;

    const space_type& space() const { return inner.space(); }

    auto make_optimizer(const restart_options& options) const {
        return prechecking_optimizer{inner.space(), inner.make_optimizer(options), check};
    }

    /// A default algorithm has another form for a noisy function.
    auto for_noise() const
        requires requires { inner.for_noise(); }
    {
        return precheck_recipe<decltype(inner.for_noise()), Check>{inner.for_noise(), check};
    }
};

}  // namespace detail

/// Returns a recipe that passes to the fitness function only the genomes that satisfy `check`. The
/// others rank as infeasible, and do not count as evaluations.
/// @param check takes what the fitness function does. It returns whether the genome is allowed, an
/// excess that is above 0 if it is not, or a `constrained` whose value is ignored.
template <recipe Recipe, std::copy_constructible Check>
    requires std::invocable<Check&, view_t<typename Recipe::space_type>>
auto with_precheck(const Recipe& inner, Check check) {
    return detail::precheck_recipe<Recipe, Check>{inner, std::move(check)};
}

/// As above, with the default algorithm for `space`.
template <search_space Space, std::copy_constructible Check>
auto with_precheck(const Space& space, Check check) {
    return with_precheck(default_recipe(space), std::move(check));
}

}  // namespace antiphase
