#pragma once

#include <antiphase/algorithms/ga/simple_ga.hpp>
#include <antiphase/spaces/bits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace antiphase {

/// Measures, in a live run, how often a bit is flipped (p_m) and how often it differs after its
/// parent's mutation and its own (p_em). Selection chooses the parents, so p_em can differ from the
/// formula's; what crossover brings in is not counted. The run itself is not changed.
class mutation_meter {
public:
    /// Returns the recipe with the meter attached. Use it for one run at a time.
    /// @param base_recipe A GA on bit strings whose mutation and survival are already set.
    template <recipe Recipe>
        requires std::same_as<genotype_t<typename Recipe::space_type>, bits>
    auto attach(const Recipe& base_recipe) const {
        return base_recipe.mutation(recording_mutation{base_recipe.mutation(), state_})
            .survival(
                counting_survival{base_recipe.survival(), state_, genes_of(base_recipe.space())});
    }

    /// Returns the measured mutation rate; NaN before the first generation.
    double p_m() const { return compute_ratio(state_->flipped_bits, state_->observed_bits); }
    /// Returns the measured effective mutation rate; NaN before the second generation.
    double p_em() const { return compute_ratio(state_->differing_bits, state_->compared_bits); }

private:
    /// The bits that each individual's last mutation flipped, indexed as the population is.
    struct flip_masks {
        bit_store masks;
        void copy(std::size_t to, const flip_masks& source, std::size_t from) {
            masks.assign(to, source.masks[from]);
        }
    };

    struct meter_state {
        std::optional<flip_masks> parents;
        std::optional<flip_masks> children;
        std::size_t first_child = 0;
        std::uint64_t observed_bits = 0;
        std::uint64_t flipped_bits = 0;
        std::uint64_t compared_bits = 0;
        std::uint64_t differing_bits = 0;
    };

    template <mutation_policy<bits> Mutation>
    struct recording_mutation {
        recording_mutation(const Mutation& wrapped, std::shared_ptr<meter_state> shared)
            : inner{wrapped}, state{std::move(shared)} {}

        void reserve(const bits& space) { detail::reserve(inner, space); }
        void prepare(preparation& context) { antiphase::prepare(inner, context); }
        void serialize(serializer auto& archive) { archive.part(inner); }

        void mutate(const bits& space, genome_range<bit_store> block, rng& random) {
            const auto words = block.flat();
            const auto masks = state->children->masks.rows(block.first(), block.size());
            std::copy(words.begin(), words.end(), masks.begin());
            inner.mutate(space, block, random);
            for (std::size_t i = 0; i < words.size(); ++i) {
                masks[i] ^= words[i];
            }
        }

        Mutation inner;
        std::shared_ptr<meter_state> state;
    };

    template <survival_policy Survival>
    struct counting_survival : Survival {
        counting_survival(const Survival& wrapped, std::shared_ptr<meter_state> shared,
                          const bits& genes)
            : Survival{wrapped}, state{std::move(shared)}, space{genes} {}

        void reserve(std::size_t population) {
            detail::reserve(static_cast<Survival&>(*this), population);
            const std::size_t offspring_count = this->children(population);
            const flip_masks empty_masks{space.make_store(std::max(population, offspring_count))};
            *state = {empty_masks, empty_masks,
                      std::max(population, offspring_count) - offspring_count};
        }

        void survive(const contest& candidates, succession& survivors, rng& random) {
            const std::uint64_t bit_count = candidates.children.size() * space.size();
            const bool parents_were_mutated = state->observed_bits > 0;
            for (std::size_t i = 0; i < candidates.children.size(); ++i) {
                const bit_view child_mask = state->children->masks[state->first_child + i];
                state->flipped_bits += child_mask.count();
                if (parents_were_mutated) {
                    state->differing_bits += hamming_distance(
                        child_mask, state->parents->masks[candidates.parent_indices[i]]);
                }
            }
            state->observed_bits += bit_count;
            state->compared_bits += parents_were_mutated ? bit_count : 0;
            Survival::survive(candidates, survivors, random);
            survivors.apply(*state->parents, *state->children, state->first_child);
        }

        std::shared_ptr<meter_state> state;
        bits space;
    };

    static double compute_ratio(std::uint64_t numerator, std::uint64_t denominator) {
        return static_cast<double>(numerator) / static_cast<double>(denominator);
    }

    std::shared_ptr<meter_state> state_ = std::make_shared<meter_state>();
};

}  // namespace antiphase
