#pragma once

#include <antiphase/operators/crossover/crossover.hpp>
#include <antiphase/spaces/trees/expression_trees.hpp>

#include <cstddef>
#include <cstdint>

namespace antiphase {

/// Subtree crossover (Koza, 1992). Each child is its parent with one subtree replaced by a subtree
/// of the mate, chosen among those that keep the child within the limits of the space.
class subtree_crossover {
public:
    /// @param function_probability the probability that a crossover point is a function and not a
    /// terminal, if a function is eligible. Within either class the choice is uniform.
    /// @throws invalid_setting if it is not in [0, 1]
    explicit subtree_crossover(double function_probability = 0.9)
        : function_probability_{
              detail::check_probability("function_probability", function_probability)} {}

    ANTIPHASE_NOINLINE void cross(const expression_trees& space,
                                  const matings<expression_trees::store>& block, double rate,
                                  rng& random) {
        detail::for_each_crossed_pair(block, rate, random, [&](std::size_t first) {
            block.clone(first / 2);
            for (const std::size_t i : {first, first + 1}) {
                expression_tree& child = block.children[i];
                const expression_tree& mate = block.parent(i ^ 1);
                const std::size_t target = choose_point(child, {SIZE_MAX, SIZE_MAX}, random);
                const std::size_t source =
                    choose_point(mate, space.get_subtree_limits(child, target), random);
                child.replace_subtree(target, mate.get_subtree(source));
            }
        });
    }

    void serialize(serializer auto& archive) {
        archive.setting("subtree crossover", function_probability_);
    }

private:
    std::size_t choose_point(const expression_tree& tree, detail::subtree_limits limits,
                             rng& random) {
        eligible_indices_.grow_to(tree.size());
        std::uint32_t* const indices = eligible_indices_.data();
        const std::span nodes = tree.get_subtree();
        std::size_t eligible_count = 0;
        for (bool is_function = random.chance(function_probability_); eligible_count == 0;
             is_function = false) {
            for (std::uint32_t i = 0; i < nodes.size(); ++i) {
                indices[eligible_count] = i;
                eligible_count += static_cast<std::size_t>((nodes[i].arity > 0) == is_function) &
                                  static_cast<std::size_t>(limits.allows(nodes[i]));
            }
        }
        return indices[random.below(eligible_count)];
    }

    double function_probability_;
    detail::buffer<std::uint32_t> eligible_indices_;
};

/// Subtree crossover, with 90% of its points at functions.
inline subtree_crossover default_crossover(const expression_trees& /*space*/) {
    return subtree_crossover{};
}

}  // namespace antiphase
