#pragma once

#include <antiphase/evaluation/fitness.hpp>
#include <antiphase/evaluation/term_structure.hpp>
#include <antiphase/spaces/describe.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Fitness functions that can compute a child's value from its parent's. Each makes an *updater* for
// a thread, whose `update(parent, parent_value, child, changed_indices)` does that. One that
// follows one genome may keep state, which `accept_move` advances.
namespace antiphase {
namespace detail {

/// Converts the value of a term or of a whole function to doubles, as a run does.
template <returned_score T>
ANTIPHASE_INLINE inline auto to_real_outcome(const T& value) {
    if constexpr (number<T>) {
        return convert_exactly(value);
    } else if constexpr (number_tuple<T>) {
        return convert_to_array(value);
    } else {
        return value;
    }
}

/// Computes `sum += plus - minus`.
ANTIPHASE_INLINE inline void add_difference(double& sum, double plus, double minus) {
    sum = rounded(sum + rounded(plus - minus));
}

template <std::size_t ObjectiveCount>
void add_difference(std::array<double, ObjectiveCount>& sum,
                    const std::array<double, ObjectiveCount>& plus,
                    const std::array<double, ObjectiveCount>& minus) {
    for (std::size_t k = 0; k < ObjectiveCount; ++k) {
        add_difference(sum[k], plus[k], minus[k]);
    }
}

template <std::copyable Value>
void add_difference(constrained<Value>& sum, const constrained<Value>& plus,
                    const constrained<Value>& minus) {
    add_difference(sum.value, plus.value, minus.value);
    add_difference(sum.violation, plus.violation, minus.violation);
    sum.penalty_factor = std::max(sum.penalty_factor, plus.penalty_factor);
}

/// What a term may return: a number, a pair, tuple or array of doubles, or a `constrained` one.
template <class T>
concept summable_score =
    returned_score<T> &&
    requires(decltype(to_real_outcome(std::declval<T>())) sum) { add_difference(sum, sum, sum); };

/// Updates a sum by the terms that a change touches. With `CachesTerms` it stores the values of the
/// current genome's terms, and otherwise it evaluates them for the parent too.
template <std::copy_constructible Term, std::destructible Genome, bool CachesTerms>
class term_updater {
    using value =
        decltype(to_real_outcome(std::declval<const Term&>()(0UZ, std::declval<Genome>())));

public:
    term_updater(const term_structure& structure, const Term& term)
        : structure_{&structure}, term_{&term} {}

    /// Evaluating a touched term twice, with its bookkeeping, costs about four terms of a full sum.
    std::size_t get_max_changes(std::size_t gene_count) const {
        const std::size_t occurrences =
            std::max<std::size_t>(1, structure_->get_occurrence_count());
        return std::max<std::size_t>(2,
                                     structure_->get_term_count() * gene_count / (8 * occurrences));
    }

    void start_moves(Genome genome) {
        cached_terms_.resize(structure_->get_term_count());
        for (std::size_t term = 0; term < cached_terms_.size(); ++term) {
            cached_terms_[term] = evaluate_term(term, genome);
        }
    }

    ANTIPHASE_INLINE value update(Genome parent, value parent_value, Genome child,
                                  std::span<const std::uint32_t> changed) {
        touched_ = structure_->get_terms(changed, scratch_);
        if (CachesTerms && new_terms_.size() < touched_.size()) [[unlikely]] {
            new_terms_.resize(2 * touched_.size());
        }
        value difference{};
        value* new_term = new_terms_.data();
        for (const std::uint32_t term : touched_) {
            const value child_term = evaluate_term(term, child);
            if constexpr (CachesTerms) {
                add_difference(difference, *new_term++ = child_term, cached_terms_[term]);
            } else {
                add_difference(difference, child_term, evaluate_term(term, parent));
            }
        }
        add_difference(parent_value, difference, {});
        return parent_value;
    }

    /// Called instead of `update` for a move whose value is computed in full.
    void skip_update(Genome parent, Genome child, std::span<const std::uint32_t> changed) {
        if constexpr (CachesTerms) {
            update(parent, {}, child, changed);
        }
    }

    /// Loads what an update for `gene` reads first.
    ANTIPHASE_INLINE void prefetch(std::size_t gene) const {
        if (const auto terms = structure_->get_terms(gene); !terms.empty()) {
            prefetch_gene(std::span<const double>{&get_value(cached_terms_[terms.front()]), 1}, 0);
        }
    }

    void accept_move() {
        for (std::size_t k = 0; k < touched_.size(); ++k) {
            cached_terms_[touched_[k]] = new_terms_[k];
        }
    }

    /// Returns the likely cause of a mismatch with the full sum.
    ANTIPHASE_COLD std::string explain_mismatch(Genome parent, Genome child) const {
        for (std::uint32_t term = 0; term < structure_->get_term_count(); ++term) {
            const value before = CachesTerms ? cached_terms_[term] : evaluate_term(term, parent);
            const value after =
                evaluate_term(term, std::ranges::contains(touched_, term) ? parent : child);
            if (!has_nan(before) && flatten_outcome(before) != flatten_outcome(after)) {
                return format_text("term {} reads a gene that is not among its gene indices {}",
                                   term, describe(structure_->get_genes(term)));
            }
        }
        return "a term reads a gene that is not among its gene indices";
    }

private:
    ANTIPHASE_INLINE value evaluate_term(std::size_t term, Genome genome) const {
        return to_real_outcome((*term_)(term, genome));
    }

    const term_structure* structure_;
    const Term* term_;
    std::span<const std::uint32_t> touched_;  // by the last update
    gene_index_list scratch_;
    std::vector<value> cached_terms_;
    std::vector<value> new_terms_;  // of `touched_`
};

/// Calls the user's update function.
template <std::copy_constructible Update, std::destructible Genome>
struct user_updater {
    const Update* function;

    /// The cost of the update is unknown, and is assumed to be proportional to the change.
    static std::size_t get_max_changes(std::size_t gene_count) {
        return std::max<std::size_t>(2, gene_count / 8);
    }

    static void start_moves(Genome /*genome*/) {}
    static void skip_update(Genome /*parent*/, Genome /*child*/,
                            std::span<const std::uint32_t> /*changed*/) {}
    static void prefetch(std::size_t /*gene*/) {}
    static void accept_move() {}

    template <outcome Value>
    ANTIPHASE_INLINE Value update(Genome parent, const Value& parent_value, Genome child,
                                  std::span<const std::uint32_t> changed) const {
        if constexpr (requires {
                          Value{to_real_outcome((*function)(parent, parent_value, child, changed))};
                      }) {
            return to_real_outcome((*function)(parent, parent_value, child, changed));
        } else {
            static_assert(
                false,
                "an update must be callable as (parent, parent_fitness, child, "
                "std::span<const std::uint32_t> changed_indices) and return the fitness; "
                "parent_fitness has every objective and constraint that the full function returns");
            return parent_value;
        }
    }

    static std::string explain_mismatch(Genome /*parent*/, Genome /*child*/) {
        return "the update function is wrong for this change or an earlier one";
    }
};

}  // namespace detail

/// A fitness function that is a sum of terms, each of which reads a few genes. A run evaluates only
/// the terms that a change touches.
template <std::copy_constructible Term>
class additive_fitness {
public:
    /// @param gene_indices for each term, the indices of the genes that it reads; repeats are
    /// allowed. For coded reals they are indices of variables.
    /// @param term called as const with `(std::size_t term_index, genome)`; it returns a number, a
    /// pair, tuple or array of objectives, or a `constrained` one, whose violations are summed too
    /// @throws invalid_setting if an index is negative; a run throws it if one is too large, or if
    /// a term is found to read a gene that it does not list
    template <std::ranges::input_range Terms =
                  std::initializer_list<std::initializer_list<std::uint32_t>>>
    additive_fitness(const Terms& gene_indices, Term term)
        : structure_{std::make_shared<const term_structure>(gene_indices)},
          term_{std::move(term)} {}

    /// Evaluates all terms.
    template <std::destructible Genome>
        requires detail::summable_score<
            std::invoke_result_t<const Term&, std::size_t, const Genome&>>
    auto operator()(const Genome& genome) const {
        if constexpr (requires { genome.size(); }) {
            structure_->check_gene_count(genome.size());
        } else if constexpr (detail::any_tuple<Genome>) {
            if (const auto gene_count = detail::count_composite_genes(genome)) {
                structure_->check_gene_count(*gene_count);
            }
        }
        decltype(detail::to_real_outcome(term_(0UZ, genome))) sum{};
        const std::size_t term_count = structure_->get_term_count();
        for (std::size_t term = 0; term < term_count; ++term) {
            if constexpr (number<decltype(sum)>) {
                sum += detail::to_real_outcome(term_(term, genome));
            } else {
                detail::add_difference(sum, detail::to_real_outcome(term_(term, genome)), {});
            }
        }
        return sum;
    }

    const term_structure& get_structure() const { return *structure_; }

    template <std::destructible Genome, bool FollowsOneGenome>
    detail::term_updater<Term, Genome, FollowsOneGenome> make_updater() const {
        return {*structure_, term_};
    }

private:
    std::shared_ptr<const term_structure> structure_;
    Term term_;
};

/// A fitness function with a function that updates its value for a few changed genes.
template <std::copy_constructible Evaluate, std::copy_constructible Update>
class incremental_fitness {
public:
    /// Both functions are called as const. A run throws `invalid_setting` if they disagree.
    /// @param evaluate returns the fitness of a genome, with one objective or several
    /// @param update returns the same for `child`, given `(parent, parent_fitness, child,
    /// changed_indices)`; the indices are ascending, and there is at least one
    incremental_fitness(Evaluate evaluate, Update update)
        : evaluate_{std::move(evaluate)}, update_{std::move(update)} {}

    /// Evaluates in full.
    template <std::destructible Genome>
        requires returned_score<std::invoke_result_t<const Evaluate&, const Genome&>>
    auto operator()(const Genome& genome) const {
        return detail::to_real_outcome(evaluate_(genome));
    }

    template <std::destructible Genome, bool FollowsOneGenome>
    detail::user_updater<Update, Genome> make_updater() const {
        return {&update_};
    }

private:
    Evaluate evaluate_;
    Update update_;
};

}  // namespace antiphase
