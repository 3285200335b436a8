#pragma once

#include <antiphase/problems/binary.hpp>
#include <antiphase/random/rng.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <span>
#include <vector>

namespace antiphase {
namespace detail {

/// Transposes a 64 x 64 bit matrix in place by swapping off-diagonal blocks of halving size.
inline void transpose_bits(std::span<std::uint64_t, 64> matrix) {
    std::uint64_t mask = UINT32_MAX;
    for (std::size_t half = 32; half > 0; half /= 2, mask ^= mask << half) {
        for (std::size_t block = 0; block < 64; block += 2 * half) {
            for (std::size_t row = block; row < block + half; ++row) {
                const std::uint64_t swap_mask = ((matrix[row] >> half) ^ matrix[row + half]) & mask;
                matrix[row] ^= swap_mask << half;
                matrix[row + half] ^= swap_mask;
            }
        }
    }
}

/// Returns the population count of each of the 64 bit columns. Overwrites `words`.
inline std::array<std::uint64_t, 64> count_columns(std::span<std::uint64_t> words) {
    std::array<std::uint64_t, 64> digits{};
    // Each pass of full adders yields one binary digit of every count and half as many carry words.
    for (std::size_t digit_index = 0; !words.empty(); ++digit_index) {
        std::uint64_t digit = words.size() % 2 == 1 ? words.back() : 0;
        for (std::size_t i = 0; i < words.size() / 2; ++i) {
            const std::uint64_t a = words[2 * i];
            const std::uint64_t half_sum = a ^ words[2 * i + 1];
            words[i] = (a & ~half_sum) | (digit & half_sum);
            digit ^= half_sum;
        }
        digits[digit_index] = digit;
        words = words.first(words.size() / 2);
    }
    transpose_bits(digits);
    return digits;
}

}  // namespace detail

namespace problems {

/// Weighted partial MAX-SAT on a formula in conjunctive normal form. The fitness is the total
/// weight of the satisfied soft clauses, minus `get_total_weight() + 1` for each violated hard
/// clause, so it is negative exactly if a hard clause is violated. With the default weights it is
/// the number of satisfied clauses. Variable v, counted from 1, is bit v - 1. A run evaluates 64
/// genomes at once by bit slicing.
class max_sat : public binary_problem {
public:
    using outcome = double;

    /// The limit on the sum of the soft weights, below which every feasible fitness is exact.
    static constexpr std::uint64_t max_total_weight = (std::uint64_t{1} << 53) - 1;

    /// What an assignment leaves unsatisfied.
    struct violations {
        std::uint64_t soft_weight = 0;  ///< the cost, as MAX-SAT solvers report it
        std::uint64_t hard_clause_count = 0;
    };

    explicit max_sat(count variables)
        : binary_problem{variables.checked("variables", 1, INT32_MAX)} {}

    /// Adds a soft clause. The literal v is variable v, and -v is its negation. Throws
    /// `invalid_setting` if a literal is out of range, or if `weight` is not an integer of at least
    /// 0 that keeps the total within `max_total_weight`.
    void add_clause(std::span<const int> literals, count weight = 1) {
        const std::uint64_t checked_weight =
            weight.checked("clause weight", 0, max_total_weight - total_weight_);
        append_clause(literals, checked_weight);
        total_weight_ += checked_weight;
    }
    void add_clause(std::initializer_list<int> literals, count weight = 1) {
        add_clause(std::span{literals.begin(), literals.size()}, weight);
    }

    /// Adds a clause that every feasible assignment satisfies. Throws as `add_clause` does.
    void add_hard_clause(std::span<const int> literals) {
        append_clause(literals, hard_weight);
        ++hard_clause_count_;
    }
    void add_hard_clause(std::initializer_list<int> literals) {
        add_hard_clause(std::span{literals.begin(), literals.size()});
    }

    /// The number of soft and hard clauses.
    std::size_t clauses() const { return clause_ends_.size(); }
    std::size_t get_hard_clause_count() const { return hard_clause_count_; }
    /// The sum of the soft weights, which is the fitness if every clause is satisfied.
    std::uint64_t get_total_weight() const { return total_weight_; }
    /// Whether any clause is hard or has a weight other than 1.
    bool is_weighted() const { return !weights_.empty(); }

    violations count_violations(bit_view genome) const {
        const auto read_literal = [&](std::uint32_t literal) { return get_truth(genome, literal); };
        violations result;
        if (!is_weighted()) {
            for_each_clause(read_literal, [&](std::size_t /*clause*/, std::uint64_t truth) {
                result.soft_weight += ~truth & 1;
            });
            return result;
        }
        for_each_clause(read_literal, [&](std::size_t clause, std::uint64_t truth) {
            if ((truth & 1) == 0) {
                add_violation(result, clause);
            }
        });
        return result;
    }

    double operator()(bit_view genome) const { return compute_fitness(count_violations(genome)); }

    /// Returns the same function with one term for each clause.
    auto to_additive() const {
        std::vector<std::uint32_t> variables = literals_;
        for (std::uint32_t& variable : variables) {
            variable /= 2;
        }
        std::vector<std::span<const std::uint32_t>> gene_indices;
        gene_indices.reserve(clauses());
        for (std::size_t clause = 0; clause < clauses(); ++clause) {
            gene_indices.push_back(get_clause(variables, clause));
        }
        return additive_fitness{
            gene_indices, [*this, packed = pack_clauses()](std::size_t clause, bit_view genome) {
                return evaluate_clause(packed[clause], clause, genome);
            }};
    }

    static std::size_t block_size() { return 64; }

    auto worker() const {
        return [this,
                truths = std::vector<std::uint64_t>(128 * detail::get_word_count(domain().size())),
                satisfied = std::vector<std::uint64_t>(clauses())](
                   genome_range<const bit_store> genomes, std::span<double> scores) mutable {
            slice_literals(genomes, truths);
            for_each_clause(
                [&](std::uint32_t literal) { return truths[literal]; },
                [&](std::size_t clause, std::uint64_t truth) { satisfied[clause] = truth; });
            if (is_weighted()) {
                return compute_weighted_scores(satisfied, scores);
            }
            const auto counts = detail::count_columns(satisfied);
            std::transform(counts.data(), counts.data() + scores.size(), scores.begin(),
                           [](std::uint64_t n) { return static_cast<double>(n); });
        };
    }

private:
    static constexpr std::uint64_t hard_weight = UINT64_MAX;

    /// A soft clause of at most three literals, which a term reads with one cache miss and no loop.
    struct packed_clause {
        std::array<std::uint32_t, 3> literals;  // with repeats if it has fewer
        std::uint32_t weight;                   // 0 if the clause does not fit
    };

    void append_clause(std::span<const int> literals, std::uint64_t weight) {
        const auto variable_count = static_cast<int>(domain().size());
        for (const int literal : literals) {
            if (literal == 0 || literal < -variable_count || literal > variable_count) {
                detail::throw_error(
                    "a literal is {}, but must be from 1 to {} or the negative of one", literal,
                    variable_count);
            }
        }
        for (const int literal : literals) {
            literals_.push_back(2 * static_cast<std::uint32_t>(std::abs(literal) - 1) +
                                (literal < 0 ? 1U : 0U));
        }
        if (weight != 1 || is_weighted()) {
            weights_.resize(clauses(), 1);
            weights_.push_back(weight);
        }
        clause_ends_.push_back(literals_.size());
    }

    /// Returns the part of `values`, which has one element for each literal, that is of `clause`.
    std::span<const std::uint32_t> get_clause(const std::vector<std::uint32_t>& values,
                                              std::size_t clause) const {
        return {values.data() + (clause == 0 ? 0 : clause_ends_[clause - 1]),
                values.data() + clause_ends_[clause]};
    }

    std::vector<packed_clause> pack_clauses() const {
        std::vector<packed_clause> packed(clauses());
        for (std::size_t clause = 0; clause < clauses(); ++clause) {
            const std::span<const std::uint32_t> literals = get_clause(literals_, clause);
            const std::uint64_t weight = is_weighted() ? weights_[clause] : 1;
            if (!literals.empty() && literals.size() <= 3 && weight <= UINT32_MAX) {
                packed[clause] = {
                    {literals.front(), literals[literals.size() / 2], literals.back()},
                    static_cast<std::uint32_t>(weight)};
            }
        }
        return packed;
    }

    ANTIPHASE_INLINE double evaluate_clause(const packed_clause& packed, std::size_t clause,
                                            bit_view genome) const {
        if (packed.weight != 0) [[likely]] {
            const std::uint64_t is_satisfied =
                (get_truth(genome, packed.literals[0]) | get_truth(genome, packed.literals[1]) |
                 get_truth(genome, packed.literals[2])) &
                1;
            return static_cast<double>(static_cast<std::int64_t>(is_satisfied * packed.weight));
        }
        std::uint64_t truth = 0;
        for (const std::uint32_t literal : get_clause(literals_, clause)) {
            truth |= get_truth(genome, literal);
        }
        const auto is_satisfied = static_cast<std::int64_t>(truth & 1);
        const std::uint64_t weight = is_weighted() ? weights_[clause] : 1;
        return static_cast<double>(weight == hard_weight
                                       ? (is_satisfied - 1) *
                                             static_cast<std::int64_t>(total_weight_ + 1)
                                       : is_satisfied * static_cast<std::int64_t>(weight));
    }

    /// Returns a word whose lowest bit is the value of `literal`.
    static std::uint64_t get_truth(bit_view genome, std::uint32_t literal) {
        return (genome.words()[literal / 128] >> (literal / 2 % 64)) ^ literal;
    }

    void add_violation(violations& total, std::size_t clause) const {
        if (weights_[clause] == hard_weight) {
            ++total.hard_clause_count;
        } else {
            total.soft_weight += weights_[clause];
        }
    }

    /// Uses an explicit fused multiply-add, so the result does not depend on contraction.
    double compute_fitness(const violations& total) const {
        const auto satisfied_weight = static_cast<double>(total_weight_ - total.soft_weight);
        return total.hard_clause_count == 0
                   ? satisfied_weight
                   : std::fma(-static_cast<double>(total.hard_clause_count),
                              static_cast<double>(total_weight_ + 1), satisfied_weight);
    }

    /// Bit g of `satisfied[clause]` is the value of that clause in genome g.
    void compute_weighted_scores(std::span<const std::uint64_t> satisfied,
                                 std::span<double> scores) const {
        std::array<violations, 64> totals{};
        const std::uint64_t genome_mask = detail::get_low_bit_mask(scores.size());
        for (std::size_t clause = 0; clause < satisfied.size(); ++clause) {
            for (std::uint64_t mask = ~satisfied[clause] & genome_mask; mask != 0;
                 mask &= mask - 1) {
                add_violation(totals[static_cast<std::size_t>(std::countr_zero(mask))], clause);
            }
        }
        for (std::size_t g = 0; g < scores.size(); ++g) {
            scores[g] = compute_fitness(totals[g]);
        }
    }

    template <std::invocable<std::uint32_t> GetTruth,
              std::invocable<std::size_t, std::uint64_t> OnClause>
    void for_each_clause(GetTruth read_literal, OnClause on_clause) const {
        const std::uint32_t* const literals = literals_.data();
        std::size_t next = 0;
        std::size_t clause = 0;
        for (const std::size_t end : clause_ends_) {
            std::uint64_t clause_truth = 0;
            for (; next + 3 <= end; next += 3) {
                clause_truth |= read_literal(literals[next]) | read_literal(literals[next + 1]) |
                                read_literal(literals[next + 2]);
            }
            for (; next < end; ++next) {
                clause_truth |= read_literal(literals[next]);
            }
            on_clause(clause++, clause_truth);
        }
    }

    /// Bit g of `truths[literal]` becomes the literal's value in genome g.
    void slice_literals(genome_range<const bit_store> genomes,
                        std::span<std::uint64_t> truths) const {
        domain().check(genomes[0]);
        for (std::size_t word = 0; word < truths.size() / 128; ++word) {
            std::array<std::uint64_t, 64> matrix{};
            for (std::size_t g = 0; g < genomes.size(); ++g) {
                matrix[g] = genomes[g].words()[word];
            }
            detail::transpose_bits(matrix);
            for (std::size_t bit = 0; bit < 64; ++bit) {
                truths[128 * word + 2 * bit] = matrix[bit];
                truths[128 * word + 2 * bit + 1] = ~matrix[bit];
            }
        }
    }

    std::vector<std::uint32_t> literals_;   // 2 * bit index, plus 1 if negated
    std::vector<std::size_t> clause_ends_;  // of each clause in `literals_`
    std::vector<std::uint64_t> weights_;    // empty while every weight is 1
    std::uint64_t total_weight_ = 0;
    std::size_t hard_clause_count_ = 0;
};

/// Generates uniform random 3-SAT: each clause has three distinct variables, each negated with
/// probability 1/2. The satisfiability threshold is near 4.26 clauses per variable.
inline max_sat random_3sat(count variables, count clauses, std::uint64_t seed) {
    const auto n = static_cast<int>(variables.checked("variables", 3, INT32_MAX));
    max_sat formula{n};
    rng random{seed};
    for (std::uint64_t remaining = clauses.checked("clauses", 0, detail::max_genes); remaining > 0;
         --remaining) {
        std::array<int, 3> clause{};
        while (clause[0] == clause[1] || clause[0] == clause[2] || clause[1] == clause[2]) {
            clause = {1 + random.below(n), 1 + random.below(n), 1 + random.below(n)};
        }
        for (int& literal : clause) {
            literal *= random.chance(0.5) ? -1 : 1;
        }
        formula.add_clause(clause);
    }
    return formula;
}

}  // namespace problems
}  // namespace antiphase
