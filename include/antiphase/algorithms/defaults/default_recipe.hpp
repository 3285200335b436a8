#pragma once

#include <antiphase/algorithms/annealing/letter_moves.hpp>
#include <antiphase/algorithms/annealing/order_moves.hpp>
#include <antiphase/algorithms/annealing/subset_moves.hpp>
#include <antiphase/algorithms/composite/composite_search.hpp>
#include <antiphase/algorithms/decorators/cache.hpp>
#include <antiphase/algorithms/defaults/annealing_default.hpp>
#include <antiphase/algorithms/defaults/bit_portfolio.hpp>
#include <antiphase/algorithms/defaults/growing_ga.hpp>
#include <antiphase/algorithms/defaults/noisy_ga.hpp>
#include <antiphase/algorithms/defaults/numeric_default.hpp>
#include <antiphase/algorithms/defaults/term_annealing.hpp>
#include <antiphase/algorithms/p3/linkage_learning.hpp>
#include <antiphase/algorithms/recipe_base.hpp>
#include <antiphase/evaluation/incremental.hpp>
#include <antiphase/spaces/strings.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>

namespace antiphase {

/// Whether the fitness of one genome can differ between evaluations.
enum class noise { absent, present };

namespace detail {

/// Tells an engine that its caller drives to treat the function as noisy.
template <genotype_space Genes, optimizer<typename Genes::store> Inner>
struct noise_declaration : optimizer_decorator<Genes, Inner> {
    noise_declaration(const Genes& /*genes*/, Inner inner)
        : optimizer_decorator<Genes, Inner>{std::move(inner)} {}

    optimizer_status get_status() const {
        optimizer_status status = this->inner_->get_status();
        status.expects_noise = true;
        return status;
    }
};

}  // namespace detail

/// The library's choice of algorithm for a space. Its only setting is a warm start.
template <search_space Space, noise Noise>
class [[nodiscard]] chosen_recipe : public detail::recipe_base<Space> {
    using base = detail::recipe_base<Space>;
    using base::space_;
    using base::start_;
    using genes = genotype_t<Space>;

public:
    explicit chosen_recipe(const Space& space) : base{space} {}

    /// Returns the recipe for a noisy function, with the same start genomes.
    chosen_recipe<Space, noise::present> for_noise() const {
        chosen_recipe<Space, noise::present> modified{space_};
        modified.start_ = start_;
        return modified;
    }

    /// The defaults choose their own population sizes, so they ignore `population_factor`.
    ANTIPHASE_COLD auto make_optimizer(const restart_options& options) const {
        constexpr std::size_t cache_capacity = std::size_t{1} << 17;
        auto algorithm = make_algorithm(genes_of(space_), start_.select_for(options));
        if constexpr (Noise == noise::present) {
            return detail::noise_declaration{genes_of(space_), std::move(algorithm)};
        } else if constexpr (detail::hashable<view_t<genes>>) {
            return detail::caching_optimizer{genes_of(space_), std::move(algorithm),
                                             cache_capacity};
        } else {
            return algorithm;
        }
    }

private:
    template <search_space, noise>
    friend class chosen_recipe;

    static auto make_algorithm(const genes& space, const start_genomes<genes>& start) {
        // The genes of a string are integers, but their order means nothing.
        constexpr bool is_string = std::derived_from<Space, strings>;
        if constexpr (detail::numeric_space<genes> && !is_string) {
            return detail::numeric_default<genes, Noise == noise::present>{space, start};
        } else if constexpr (Noise == noise::present) {
            return detail::make_noisy_ga(space, start);
        } else if constexpr (composite_space<genes>) {
            return detail::composite_search<genes>{space, start};
        } else if constexpr (requires { make_default_optimizer(space, start); }) {
            return make_default_optimizer(space, start);  // an opt-in space's own, found by ADL
        } else if constexpr (std::derived_from<genes, bits>) {
            return detail::make_bit_optimizer(space, start);
        } else if constexpr (order_space<genes>) {
            return detail::annealing_default<genes, detail::order_moves<genes>>{space, start};
        } else if constexpr (is_string) {
            return detail::annealing_default<genes, detail::letter_moves>{space, start};
        } else if constexpr (subset_space<genes>) {
            return detail::adaptive_annealing<genes, detail::subset_moves<genes>>{space, start};
        } else {
            return detail::restarting_optimizer{space, detail::growing_ga<genes>{{}, space, start}};
        }
    }
};

/// Returns what `minimize` and `maximize` run when they are given only a space.
template <noise Noise = noise::absent, search_space Space>
chosen_recipe<Space, Noise> default_recipe(const Space& space) {
    return chosen_recipe<Space, Noise>{space};
}

/// Returns what they run on bits for an `additive_fitness`, whose terms give the linkage.
/// @throws invalid_setting if a term has a gene index outside `space`
template <std::same_as<bits> Space, std::copy_constructible Term>
auto default_recipe(const Space& space, const additive_fitness<Term>& fitness) {
    return detail::make_term_annealing(space, fitness.get_structure());
}

}  // namespace antiphase
