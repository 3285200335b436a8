#pragma once

#include <antiphase/evaluation/term_structure.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/spaces/bits.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace antiphase::detail {

/// Flips one bit, or bits that one term reads: all of them, or each with probability 1/2.
class term_mutation {
public:
    struct move {
        std::size_t index;  ///< the bit that is flipped if none of the term's is
        std::span<const std::uint32_t> term_genes{};
    };

    explicit term_mutation(const term_structure& structure) : structure_{structure.share()} {}

    void mutate(const bits& space, genome_range<bit_store> block, rng& random) const {
        for (const bit_span genome : block) {
            apply_move(space, genome, draw_move(space, random), random, ignore_changes{});
        }
    }

    ANTIPHASE_INLINE move draw_move(const bits& space, rng& random) const {
        move result{random.below(space.size())};
        if (structure_->get_term_count() > 0 && random.chance(term_move_rate)) {
            result.term_genes = structure_->get_genes(random.below(structure_->get_term_count()));
        }
        return result;
    }

    template <std::invocable<std::size_t, std::size_t> OnChange>
    ANTIPHASE_INLINE static void apply_move(const bits& /*space*/, bit_span genome, move drawn,
                                            rng& random, const OnChange& on_change) {
        bool has_changed = false;
        const bool flips_all = !drawn.term_genes.empty() && random.chance(0.5);
        for (const std::uint32_t index : drawn.term_genes) {
            if (flips_all || random.chance(0.5)) {
                genome.flip(index);
                on_change(index, 1);
                has_changed = true;
            }
        }
        if (!has_changed) {
            genome.flip(drawn.index);
            on_change(drawn.index, 1);
        }
    }

    void serialize(serializer auto& archive) { archive.setting("mutation", "terms"); }

private:
    /// A term's move costs several single flips and rarely succeeds, but crosses a trap.
    static constexpr double term_move_rate = 0.125;

    std::shared_ptr<const term_structure> structure_;
};

}  // namespace antiphase::detail
