#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/portable_math.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/random/sparse_trials.hpp>
#include <antiphase/spaces/box.hpp>
#include <antiphase/spaces/mixed_genes.hpp>
#include <antiphase/spaces/variable_length.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

// Mutations that change each gene independently with a given probability.
namespace antiphase {

/// The per-gene mutation probability. The default is 1 / length.
class gene_rate {
public:
    gene_rate() = default;
    /// @param rate the probability that a gene is mutated
    /// @throws invalid_setting if `rate` is not in [0, 1]
    gene_rate(double rate)
        : is_explicit_{true}, sampler_{detail::check_probability("mutation rate", rate)} {}

    /// Calls `mutate_gene(gene, variable_index)` for each gene that is selected for mutation.
    /// @param block the genomes
    /// @param random advanced by one draw
    /// @param mutate_gene modifies the gene in place
    template <plain_data T, std::invocable<T&, std::size_t> MutateGene>
    void for_each_selected_gene(genome_range<arena<T>> block, rng& random,
                                MutateGene mutate_gene) const {
        const std::span<T> genes = block.flat();
        const std::size_t length = block.store().length();
        rng gap_random = random.split();
        make_sampler(length).for_each_success(
            genes.size(), gap_random, [&](std::size_t i) { mutate_gene(genes[i], i % length); });
    }

    /// Returns the Bernoulli sampler for a genome of `length` genes.
    sparse_trials make_sampler(std::size_t length) const {
        return is_explicit_ ? sampler_ : get_default_sampler(length);
    }

    void serialize(serializer auto& archive) {
        if (is_explicit_) {
            archive.setting("mutation rate", sampler_.probability());
        } else {
            archive.setting("mutation rate", "1 / length");
        }
    }

private:
    /// Constructing a sampler computes a logarithm. The cache is not a member, because an operator
    /// under an inherited control is reconstructed for each child.
    static sparse_trials get_default_sampler(std::size_t length) {
        thread_local std::optional<std::pair<std::size_t, sparse_trials>> cached;
        if (!cached || cached->first != length) {
            cached.emplace(length, detail::rounded(1 / static_cast<double>(length)));
        }
        return cached->second;
    }

    bool is_explicit_ = false;
    sparse_trials sampler_{0};
};

namespace detail {

/// Returns `gene` plus `fraction` of the range of variable `i`, clamped to its bounds.
template <number T>
T shift_gene(const box<T>& space, std::size_t i, double gene, double fraction) {
    const double low = space.lows()[space.get_bounds_index(i)];
    const double high = space.highs()[space.get_bounds_index(i)];
    return static_cast<T>(std::clamp(gene + rounded(fraction * (high - low)), low, high));
}

/// Draws uniformly from the integers in [low, high] other than `current`; `high` if there is none.
inline std::int64_t draw_other_value(std::int64_t current, std::int64_t low, std::int64_t high,
                                     rng& random) {
    const std::int64_t sample = low + random.below(std::max<std::int64_t>(high - low, 1));
    return sample == current ? high : sample;
}

/// Draws delta in (-1, 1) with density proportional to (1 - |delta|)^eta.
inline double draw_polynomial_step(double eta, rng& random) {
    const double magnitude =
        1 - portable::exp(rounded(rounded(random.exponential()) * rounded(-1 / (eta + 1))));
    return (random() & 1) != 0 ? magnitude : -magnitude;
}

}  // namespace detail

/// Gaussian mutation: adds normally distributed noise, and clamps the gene to its bounds.
class gaussian {
public:
    /// @param sigma the standard deviation as a fraction of the variable's range
    /// @param rate the per-gene probability
    /// @throws invalid_setting if `sigma` is not in [0, 1000]
    explicit gaussian(double sigma = 0.1, gene_rate rate = {})
        : sigma_{detail::check_range("gaussian sigma", sigma, 0, 1000)}, rate_{rate} {}

    template <floating_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        rate_.for_each_selected_gene(block, random, [&](auto& gene, std::size_t i) {
            gene = detail::shift_gene(space, i, gene, detail::rounded(sigma_ * random.normal()));
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("gaussian sigma", sigma_);
        archive.part(rate_);
    }

private:
    double sigma_;
    gene_rate rate_;
};

/// Polynomial mutation (Deb and Goyal, 1996): adds delta times the variable's range, where delta
/// has a density proportional to (1 - |delta|)^eta, and clamps the gene to its bounds.
class polynomial {
public:
    /// @param eta the distribution index; a larger value gives smaller steps
    /// @param rate the per-gene probability
    /// @throws invalid_setting if `eta` is negative or not finite
    explicit polynomial(double eta = 20, gene_rate rate = {})
        : eta_{detail::check_non_negative("polynomial eta", eta)}, rate_{rate} {}

    template <floating_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        rate_.for_each_selected_gene(block, random, [&](auto& gene, std::size_t i) {
            gene = detail::shift_gene(space, i, gene, detail::draw_polynomial_step(eta_, random));
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("polynomial eta", eta_);
        archive.part(rate_);
    }

private:
    double eta_;
    gene_rate rate_;
};

/// Random resetting. A real is drawn uniformly from its range, an integer uniformly from its other
/// values, and a gene of a variable-length genome from the generator of the space.
class reset {
public:
    /// @param rate the per-gene probability
    explicit reset(gene_rate rate = {}) : rate_{rate} {}

    template <floating_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        rate_.for_each_selected_gene(
            block, random, [&](auto& gene, std::size_t i) { gene = space.draw(i, random); });
    }

    template <integer_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        rate_.for_each_selected_gene(block, random, [&](int& gene, std::size_t i) {
            gene = static_cast<int>(
                detail::draw_other_value(gene, space.lows()[i], space.highs()[i], random));
        });
    }

    template <variable_length_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        for (auto& genes : block) {
            rate_.make_sampler(genes.size())
                .for_each_success(genes.size(), random,
                                  [&](std::size_t i) { genes[i] = space.draw(random); });
        }
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("mutation", "reset");
        archive.part(rate_);
    }

private:
    gene_rate rate_;
};

/// Creep mutation: replaces an integer by a different nearby value, drawn uniformly.
class creep {
public:
    /// @param max_step the maximum absolute change
    /// @param rate the per-gene probability
    /// @throws invalid_setting if `max_step` is not an integer in [1, 2^32 - 1]
    explicit creep(count max_step = 1, gene_rate rate = {})
        : max_step_{static_cast<std::int64_t>(max_step.checked("creep max_step", 1, UINT32_MAX))},
          rate_{rate} {}

    template <integer_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        rate_.for_each_selected_gene(block, random, [&](int& gene, std::size_t i) {
            gene = static_cast<int>(detail::draw_other_value(
                gene, std::max<std::int64_t>(gene - max_step_, space.lows()[i]),
                std::min<std::int64_t>(gene + max_step_, space.highs()[i]), random));
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("creep reach", max_step_);
        archive.part(rate_);
    }

private:
    std::int64_t max_step_;
    gene_rate rate_;
};

/// The mutation of named parameters: polynomial mutation for a real, the same with a step of at
/// least 1 for an integer, and a different option for a choice or a boolean.
class parameter_mutation {
public:
    /// @param eta the distribution index; a larger value gives smaller steps
    /// @param rate the per-gene probability
    /// @throws invalid_setting if `eta` is negative or not finite
    explicit parameter_mutation(double eta = 10, gene_rate rate = {})
        : eta_{detail::check_non_negative("parameter mutation eta", eta)}, rate_{rate} {}

    template <std::derived_from<mixed_genes> Space>
    void mutate(const Space& space, genome_range<reals::store> block, rng& random) const {
        rate_.for_each_selected_gene(block, random, [&](double& gene, std::size_t i) {
            const double shifted =
                detail::shift_gene(space, i, gene, detail::draw_polynomial_step(eta_, random));
            if (space.kind(i) == gene_kind::real ||
                (space.kind(i) == gene_kind::whole && std::round(shifted) != gene)) {
                gene = shifted;
                return;
            }
            const double max_step = space.kind(i) == gene_kind::whole ? 1 : 1e16;
            const auto to_integer = [](double x) { return static_cast<std::int64_t>(x); };
            gene = static_cast<double>(detail::draw_other_value(
                to_integer(gene), to_integer(std::max(gene - max_step, space.lows()[i])),
                to_integer(std::min(gene + max_step, space.highs()[i])), random));
        });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("parameter mutation eta", eta_);
        archive.part(rate_);
    }

private:
    double eta_;
    gene_rate rate_;
};

}  // namespace antiphase
