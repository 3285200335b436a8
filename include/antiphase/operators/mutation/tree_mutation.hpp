#pragma once

#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/operators/mutation/tree_edits.hpp>

#include <vector>

// Mutations of expression trees. Each changes a tree once with probability `rate`, and keeps it
// within the limits of its space. A constructor throws `invalid_setting` unless `rate` is in [0,
// 1].
namespace antiphase {
namespace detail {

class tree_edit_mutation {
public:
    ANTIPHASE_NOINLINE void mutate(const expression_trees& space,
                                   genome_range<expression_trees::store> block, rng& random) {
        for (expression_tree& tree : block) {
            if (random.chance(rate_)) {
                scratch_.clear();
                edit_({space, tree, scratch_, random});
            }
        }
    }

    void serialize(serializer auto& archive) { archive.setting(name_, rate_); }

protected:
    using edit_function = bool (*)(const tree_edit_context&);

    tree_edit_mutation(const char* name, double rate, edit_function edit)
        : name_{name}, rate_{check_probability(name, rate)}, edit_{edit} {}

private:
    const char* name_;
    double rate_;
    edit_function edit_;
    std::vector<tree_node> scratch_;
};

}  // namespace detail

/// Replaces a uniform subtree by a new one, grown to a depth limit that is uniform from 0 to 3.
struct subtree_mutation : detail::tree_edit_mutation {
    explicit subtree_mutation(double rate = 1)
        : tree_edit_mutation{"subtree mutation rate", rate, detail::regrow_subtree} {}
};

/// Gives one node another primitive of the same arity, or a random constant a new value.
struct point_mutation : detail::tree_edit_mutation {
    explicit point_mutation(double rate = 1)
        : tree_edit_mutation{"point mutation rate", rate, detail::replace_primitive} {}
};

/// Replaces a uniform function by the subtree of one of its descendants, so the tree shrinks.
struct hoist_mutation : detail::tree_edit_mutation {
    explicit hoist_mutation(double rate = 1)
        : tree_edit_mutation{"hoist mutation rate", rate, detail::hoist_subtree} {}
};

/// Inserts a function above a uniform node, with terminals as its other children, if that fits.
struct function_insertion : detail::tree_edit_mutation {
    explicit function_insertion(double rate = 1)
        : tree_edit_mutation{"function insertion rate", rate, detail::insert_function} {}
};

/// Adds a normal step to one random constant. Its deviation is log-uniform from 1e-6 to 1 times
/// either the constant's magnitude or the range of new constants.
struct constant_mutation : detail::tree_edit_mutation {
    explicit constant_mutation(double rate = 1)
        : tree_edit_mutation{"constant mutation rate", rate, detail::perturb_constant} {}
};

/// Replaces a subtree `s` by `c * s`, `s + c` or `s + c * t`, if that fits, with a constant `c`
/// that barely changes its value. Without +, * and random constants it changes nothing.
struct coefficient_insertion : detail::tree_edit_mutation {
    explicit coefficient_insertion(double rate = 1)
        : tree_edit_mutation{"coefficient insertion rate", rate, detail::insert_coefficient} {}
};

/// Applies one of the six mutations above, drawn again until it applies to the tree.
struct mixed_tree_mutation : detail::tree_edit_mutation {
    explicit mixed_tree_mutation(double rate = 1)
        : tree_edit_mutation{"mixed tree mutation rate", rate, detail::apply_any_edit} {}
};

/// `mixed_tree_mutation` at the rate 0.25.
inline mixed_tree_mutation default_mutation(const expression_trees& /*space*/) {
    return mixed_tree_mutation{0.25};
}

/// `mixed_tree_mutation` at the rate 1.
template <genotype_space Space>
    requires tree_space<Space>
auto default_neighbour(const Space& /*space*/) {
    return mixed_tree_mutation{1};
}

}  // namespace antiphase
