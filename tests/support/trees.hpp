#pragma once

#include "support/testing.hpp"

#include <antiphase/trees.hpp>

#include <cstddef>
#include <vector>

/// The variables x and y, and the functions + - * / and sin.
inline ga::primitive_set make_arithmetic_primitives() {
    return ga::primitive_set{}.add_variables({"x", "y"}).add_functions({"+", "-", "*", "/", "sin"});
}

inline std::vector<ga::expression_tree> sample_trees(const ga::expression_trees& space,
                                                     std::size_t tree_count) {
    auto store = space.make_store(tree_count);
    const ga::genome_range trees{store};
    ga::rng random{3};
    space.randomize(trees, random);
    return {trees.begin(), trees.end()};
}

/// Returns two columns that are uniform on [0.5, 2].
inline ga::data_set sample_data_set(std::size_t row_count) {
    std::vector columns(2, std::vector<double>(row_count));
    ga::rng random{5};
    for (std::vector<double>& column : columns) {
        for (double& value : column) {
            value = random.between(0.5, 2);
        }
    }
    return ga::data_set{columns};
}
