// The models of the numeric default take too long without optimisation. This file is compiled with
// it, and with the same sanitizers, and is linked first, so that its copy of each inline function
// is the one that a test program calls.
#include <antiphase/algorithms/defaults/numeric_portfolio.hpp>
#include <antiphase/algorithms/multi_objective/front_surrogate.hpp>

namespace {

using antiphase::detail::numeric_portfolio;

[[gnu::used]] constexpr auto propose = &numeric_portfolio::propose;
[[gnu::used]] constexpr auto observe = &numeric_portfolio::observe;
[[gnu::used]] constexpr auto propose_for_front = &antiphase::detail::front_surrogate::propose;

}  // namespace
