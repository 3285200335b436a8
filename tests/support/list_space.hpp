#pragma once

#include "support/sequences.hpp"
#include "support/testing.hpp"

/// Returns 100 or 101, so that a generated gene is distinguishable from genes numbered from 0.
inline std::uint32_t generate_gene(ga::rng& random) { return 100 + random.below(2U); }

inline ga::variable_length<decltype(&generate_gene)> make_list_space(int min_length = 1,
                                                                     int max_length = 5) {
    return {generate_gene, min_length, max_length};
}

using list_space = decltype(make_list_space());
