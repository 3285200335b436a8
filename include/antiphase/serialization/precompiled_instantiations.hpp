#pragma once

// Declares the instantiations in the library of antiphase::precompiled, so that a program does not
// compile them again.

#include <antiphase/algorithms/defaults/default_recipe.hpp>
#include <antiphase/serialization/checkpoint.hpp>
#include <antiphase/spaces/box.hpp>
#include <antiphase/spaces/parameters.hpp>

// The library's one source defines this as `template`.
#ifndef ANTIPHASE_INSTANTIATE
#define ANTIPHASE_INSTANTIATE extern template
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// The steps of a run on `Space` whose fitness function returns `Outcome`.
#define ANTIPHASE_INSTANTIATE_STEPS(Space, Outcome)                                              \
    ANTIPHASE_INSTANTIATE class asynchronous_stepper<default_core<Space>,                        \
                                                     default_workers<Space, Outcome>>;           \
    ANTIPHASE_INSTANTIATE void advance_batch(                                                    \
        default_core<Space>&, default_workers<Space, Outcome>&, const termination&, time_pacer&, \
        double, update_checks*, function_ref<void, std::span<const Outcome>>)

// The single-objective default on `Space`, with its engine and its checkpoints.
#define ANTIPHASE_INSTANTIATE_DEFAULT(Space)                                                       \
    ANTIPHASE_INSTANTIATE class numeric_optimizer<genotype_t<Space>, numeric_portfolio>;           \
    ANTIPHASE_INSTANTIATE class numeric_default<genotype_t<Space>, false>;                         \
    ANTIPHASE_INSTANTIATE class caching_optimizer<genotype_t<Space>,                               \
                                                  numeric_default<genotype_t<Space>, false>>;      \
    ANTIPHASE_INSTANTIATE struct engine_core<chosen_recipe<Space, noise::absent>, goal>;           \
    ANTIPHASE_INSTANTIATE issue_status issue_candidate(default_core<Space>&, std::uint64_t,        \
                                                       std::uint64_t&);                            \
    ANTIPHASE_INSTANTIATE void consume_result(default_core<Space>&,                                \
                                              default_core<Space>::pool_type::candidate&);         \
    ANTIPHASE_INSTANTIATE stop_reason termination::check_noisy(default_core<Space>&, stop_reason); \
    ANTIPHASE_INSTANTIATE std::string fitness_verifier<default_core<Space>::store>::verify(        \
        const default_core<Space>&);                                                               \
    ANTIPHASE_INSTANTIATE default_core<Space>::result_type make_result(const default_core<Space>&, \
                                                                       stop_reason);               \
    ANTIPHASE_INSTANTIATE void write_engine(                                                       \
        const default_engine<Space>&, const std::filesystem::path&, std::vector<std::string>);     \
    ANTIPHASE_INSTANTIATE void read_engine(default_engine<Space>&, const std::filesystem::path&,   \
                                           std::optional<std::size_t>,                             \
                                           function_ref<bool, const default_engine<Space>&>,       \
                                           function_ref<void, std::span<const std::string>>);      \
    ANTIPHASE_INSTANTIATE_STEPS(Space, double);                                                    \
    ANTIPHASE_INSTANTIATE_STEPS(Space, constrained<double>)
// NOLINTEND(bugprone-macro-parentheses)

namespace antiphase {

ANTIPHASE_INSTANTIATE class parameter_list<>;
ANTIPHASE_INSTANTIATE class basic_parameters<>;

namespace detail {

template <search_space Space>
using default_engine = engine<chosen_recipe<Space, noise::absent>, goal>;
template <search_space Space>
using default_core = engine_core<chosen_recipe<Space, noise::absent>, goal>;
template <search_space Space, outcome Outcome>
using default_workers = thread_evaluator<typename genotype_t<Space>::store, Outcome>;

ANTIPHASE_INSTANTIATE class writer_lock<checkpoint_error>;
ANTIPHASE_INSTANTIATE void replace_file<checkpoint_error>(const std::filesystem::path&,
                                                          std::initializer_list<std::string_view>);
ANTIPHASE_INSTANTIATE class heap_value<numeric_portfolio>;
// `parameters` has the store of `reals`.
ANTIPHASE_INSTANTIATE class thread_evaluator<reals::store, double>;
ANTIPHASE_INSTANTIATE class thread_evaluator<reals::store, constrained<double>>;
ANTIPHASE_INSTANTIATE class thread_evaluator<integers::store, double>;
ANTIPHASE_INSTANTIATE class thread_evaluator<integers::store, constrained<double>>;
ANTIPHASE_INSTANTIATE_DEFAULT(parameters);
ANTIPHASE_INSTANTIATE_DEFAULT(reals);
ANTIPHASE_INSTANTIATE_DEFAULT(integers);

}  // namespace detail
}  // namespace antiphase

#undef ANTIPHASE_INSTANTIATE_STEPS
#undef ANTIPHASE_INSTANTIATE_DEFAULT
