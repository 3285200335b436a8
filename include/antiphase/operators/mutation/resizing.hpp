#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/random/sparse_trials.hpp>
#include <antiphase/spaces/variable_length.hpp>

#include <concepts>
#include <cstddef>

// Mutations that change the length of a variable-length genome at one random position.
namespace antiphase {
namespace detail {

template <std::semiregular Edit>
class length_mutation {
public:
    /// @param rate the probability that a genome is mutated
    /// @throws invalid_setting if `rate` is not in [0, 1]
    explicit length_mutation(double rate = 0.1)
        : sampler_{check_probability(Edit::setting, rate)} {}

    template <variable_length_space Space>
    void mutate(const Space& space, genome_range<typename Space::store> block, rng& random) const {
        sampler_.for_each_success(block.size(), random,
                                  [&](std::size_t i) { Edit{}(space, block[i], random); });
    }

    void serialize(serializer auto& archive) {
        archive.setting(Edit::setting, sampler_.probability());
    }

private:
    sparse_trials sampler_;
};

struct insert_gene {
    static constexpr const char* setting = "gene insertion rate";
    void operator()(const auto& space, auto& genes, rng& random) const {
        const auto position = genes.begin() + random.below(std::ssize(genes) + 1);
        genes.insert(position, space.draw(random));
    }
};

struct delete_gene {
    static constexpr const char* setting = "gene deletion rate";
    void operator()(const auto& space, auto& genes, rng& random) const {
        if (genes.size() > space.least()) {
            genes.erase(genes.begin() + random.below(std::ssize(genes)));
        }
    }
};

struct duplicate_gene {
    static constexpr const char* setting = "gene duplication rate";
    void operator()(const auto& /*space*/, auto& genes, rng& random) const {
        // A preceding user-defined operator may have emptied the genome.
        if (!genes.empty()) {
            const auto original = genes.cbegin() + random.below(std::ssize(genes));
            genes.insert(original, *original);
        }
    }
};

}  // namespace detail

/// Inserts a new random gene.
using gene_insertion = detail::length_mutation<detail::insert_gene>;
/// Deletes a gene, unless the genome has the minimum length.
using gene_deletion = detail::length_mutation<detail::delete_gene>;
/// Inserts a copy of a gene next to it.
using gene_duplication = detail::length_mutation<detail::duplicate_gene>;

}  // namespace antiphase
