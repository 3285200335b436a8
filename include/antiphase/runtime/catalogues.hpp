#pragma once

#include <antiphase/antiphase.hpp>
#include <antiphase/runtime/any_operator.hpp>
#include <antiphase/runtime/spec.hpp>

// Catalogues of the built-in operators, as in `selections().parse("tournament:5")`.
namespace antiphase {
namespace detail {

/// Parses an optional scaling from `tokens`, and returns `make_selection(scaling)`.
template <std::invocable<no_scaling> MakeSelection>
any_selection parse_scaled_selection(spec& tokens, MakeSelection make_selection) {
    if (tokens.empty()) {
        return make_selection(no_scaling{});
    }
    return catalogue<any_selection>{
        "scaling",
        {{"window[:GENERATIONS]",
          [=](spec& arguments) { return make_selection(window_scaling{arguments.number_or(1)}); }},
         {"sigma[:DEVIATIONS]",
          [=](spec& arguments) { return make_selection(sigma_scaling{arguments.number_or(2)}); }},
         {"boltzmann[:TEMPERATURE]",
          [=](spec& arguments) {
              return make_selection(boltzmann_scaling{arguments.number_or(1)});
          }}}}
        .take(tokens);
}

inline any_selection parse_tournament(spec& tokens) {
    const double size = tokens.number_or(2);
    if (tokens.empty()) {
        return tournament{size};
    }
    return stochastic_tournament{size, tokens.number_or(1)};
}

}  // namespace detail

/// Returns the catalogue of built-in selections.
inline catalogue<any_selection> selections() {
    return {
        "selection",
        {{"tournament[:SIZE[:P_WIN]]", detail::parse_tournament},
         {"roulette[:window|sigma|boltzmann[:N]]",
          [](spec& tokens) {
              return detail::parse_scaled_selection(tokens,
                                                    [](auto scaling) { return roulette{scaling}; });
          }},
         {"sus[:window|sigma|boltzmann[:N]]",
          [](spec& tokens) {
              return detail::parse_scaled_selection(tokens,
                                                    [](auto scaling) { return sus{scaling}; });
          }},
         {"rank[:PRESSURE]", [](spec& tokens) { return rank{tokens.number_or(2)}; }},
         {"exponential-rank[:RATIO]",
          [](spec& tokens) { return exponential_rank{tokens.number_or(0.95)}; }},
         {"truncation[:FRACTION]", [](spec& tokens) { return truncation{tokens.number_or(0.5)}; }},
         {"random", [](spec&) { return random_selection{}; }}}};
}

/// Returns the catalogue of built-in crossovers that support `Space`.
template <genotype_space Space>
catalogue<any_crossover<Space>> crossovers() {
    catalogue<any_crossover<Space>> result{"crossover", {}};
    const auto add_if_supported = [&]<std::invocable<spec&> Make>(const char* usage, Make make) {
        if constexpr (crossover_policy<std::invoke_result_t<Make, spec&>, Space>) {
            result.add({usage, make});
        }
    };
    add_if_supported("one-point", [](spec&) { return one_point{}; });
    add_if_supported("two-point", [](spec&) { return two_point{}; });
    add_if_supported("uniform[:P_SWAP]",
                     [](spec& tokens) { return uniform{tokens.number_or(0.5)}; });
    add_if_supported("arithmetic", [](spec&) { return arithmetic{}; });
    add_if_supported("blend[:ALPHA]", [](spec& tokens) { return blend{tokens.number_or(0.5)}; });
    add_if_supported("sbx[:ETA]", [](spec& tokens) { return sbx{tokens.number_or(15)}; });
    add_if_supported("order", [](spec&) { return order_crossover{}; });
    add_if_supported("partially-mapped", [](spec&) { return partially_mapped_crossover{}; });
    add_if_supported("cycle", [](spec&) { return cycle_crossover{}; });
    add_if_supported("position", [](spec&) { return position_crossover{}; });
    add_if_supported("edge", [](spec&) { return edge_recombination{}; });
    add_if_supported("cut-and-splice", [](spec&) { return cut_and_splice{}; });
    add_if_supported("similar-length", [](spec&) { return similar_length_crossover{}; });
    return result;
}

/// Returns the catalogue of built-in mutations that support `Space`.
/// @param rate the rate of every mutation, which is validated when one is parsed
template <genotype_space Space>
catalogue<any_mutation<Space>> mutations(double rate) {
    catalogue<any_mutation<Space>> result{"mutation", {}};
    const auto add_if_supported = [&]<std::invocable<spec&> Make>(const char* usage, Make make) {
        if constexpr (mutation_policy<std::invoke_result_t<Make, spec&>, Space>) {
            result.add({usage, make});
        }
    };
    add_if_supported("bit-flip", [=](spec&) { return bit_flip{rate}; });
    add_if_supported("gaussian[:SIGMA]",
                     [=](spec& tokens) { return gaussian{tokens.number_or(0.1), rate}; });
    add_if_supported("polynomial[:ETA]",
                     [=](spec& tokens) { return polynomial{tokens.number_or(20), rate}; });
    add_if_supported("reset", [=](spec&) { return reset{rate}; });
    add_if_supported("creep[:MAX_STEP]",
                     [=](spec& tokens) { return creep{tokens.number_or(1), rate}; });
    add_if_supported("swap", [=](spec&) { return swap_mutation{rate}; });
    add_if_supported("insertion", [=](spec&) { return insertion{rate}; });
    add_if_supported("inversion", [=](spec&) { return inversion{rate}; });
    add_if_supported("scramble", [=](spec&) { return scramble{rate}; });
    return result;
}

}  // namespace antiphase
