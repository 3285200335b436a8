#pragma once

#include <antiphase/algorithms/multi_objective/front_optimizer.hpp>
#include <antiphase/algorithms/multi_objective/surrogate_phase.hpp>
#include <antiphase/algorithms/nsga2.hpp>
#include <antiphase/operators/survival/adaptive_niching.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <utility>

namespace antiphase {

/// The default for several objectives. Each member that takes an argument returns a modified copy,
/// as that of `ga_recipe` does.
/// `UsesModels` is whether a small budget on numbers goes to surrogate models; choosing an operator
/// turns that off.
template <recipe Ga, bool UsesModels = false>
class [[nodiscard]] front_recipe {
public:
    using space_type = typename Ga::space_type;

    explicit front_recipe(const Ga& genetic_part) : ga_{genetic_part} {}

    /// Sets the size of the population, and so of the result's `front`.
    front_recipe population(count size) const { return front_recipe{ga_.population(size)}; }

    template <std::ranges::input_range Genomes = std::initializer_list<typename space_type::value>>
    front_recipe start_from(const Genomes& genomes) const {
        return front_recipe{ga_.start_from(genomes)};
    }

    template <std::destructible C>
    auto crossover(C policy) const {
        return antiphase::front_recipe{ga_.crossover(std::move(policy))};
    }

    template <std::destructible M>
    auto mutation(M policy) const {
        return antiphase::front_recipe{ga_.mutation(std::move(policy))};
    }

    const space_type& space() const { return ga_.space(); }
    const auto& crossover() const { return ga_.crossover(); }
    const auto& mutation() const { return ga_.mutation(); }

    ANTIPHASE_COLD auto make_optimizer(const restart_options& options) const {
        using genes = genotype_t<space_type>;
        constexpr std::size_t cache_capacity = std::size_t{1} << 17;
        auto algorithm = make_algorithm(options);
        if constexpr (detail::hashable<view_t<genes>>) {
            return detail::upgrading_cache<genes, decltype(algorithm)>{
                genes_of(space()), std::move(algorithm), cache_capacity};
        } else {
            return algorithm;
        }
    }

private:
    auto make_algorithm(const restart_options& options) const {
        detail::front_optimizer genetic_part{genes_of(space()), ga_.make_optimizer(options)};
        if constexpr (UsesModels) {
            return detail::surrogate_phase{genes_of(space()),
                                           ga_.get_start_genomes().select_for(options),
                                           ga_.population(), std::move(genetic_part)};
        } else {
            return genetic_part;
        }
    }

    Ga ga_;
};

/// Returns the default recipe for several objectives, with a population of 100.
template <search_space Space>
auto default_front_recipe(const Space& space) {
    // The other settings are NSGA-II's, which a checkpoint of format version 1 has stored.
    auto genetic_part = nsga2(space).survival(detail::adaptive_niching{});
    return front_recipe<decltype(genetic_part), detail::numeric_space<genotype_t<Space>>>{
        genetic_part};
}

}  // namespace antiphase
