#pragma once

#include <antiphase/algorithms/baselines.hpp>
#include <antiphase/algorithms/defaults/cyclic_annealing.hpp>
#include <antiphase/algorithms/defaults/term_mutation.hpp>
#include <antiphase/algorithms/defaults/term_portfolio.hpp>

#include <concepts>
#include <initializer_list>
#include <utility>

namespace antiphase::detail {

/// The recipe of a `term_portfolio`. Its only setting is a warm start.
template <recipe Annealing>
class [[nodiscard]] term_recipe {
public:
    using space_type = bits;

    explicit term_recipe(Annealing annealing) : annealing_{std::move(annealing)} {}

    /// Returns a copy that starts from `genomes`.
    /// @throws invalid_setting if one is not in the space, or, in a run, if there are several
    template <std::ranges::input_range Genomes = std::initializer_list<bit_string>>
    term_recipe start_from(const Genomes& genomes) const {
        term_recipe modified{annealing_.start_from(genomes)};
        modified.start_ = {space(), genomes};
        return modified;
    }

    const bits& space() const { return annealing_.space(); }

    /// It has no population size, so it ignores `population_factor`.
    ANTIPHASE_COLD auto make_optimizer(const restart_options& options) const {
        return term_portfolio{space(), start_.select_for(options),
                              annealing_.make_optimizer({options.uses_start_genomes}),
                              annealing_.make_optimizer({.uses_start_genomes = false})};
    }

private:
    Annealing annealing_;
    start_genomes<bits> start_;
};

/// Returns annealing on bits whose moves follow the terms of an additive function.
/// @throws invalid_setting if a term has a gene index outside `space`
template <std::same_as<bits> Space>
auto make_term_annealing(const Space& space, const term_structure& structure) {
    structure.check_gene_count(space.size());
    return term_recipe{
        make_local_search(space, "annealing on terms", cyclic_annealing{space.size()})
            .mutation(term_mutation{structure})};
}

}  // namespace antiphase::detail
