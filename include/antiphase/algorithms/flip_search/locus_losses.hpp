#pragma once

#include <antiphase/core/grade.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/random/rng.hpp>
#include <antiphase/spaces/bit_view.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// For each locus, the loss of fitness that was last observed on flipping it; 0 if none was. Loci
/// are chosen by tournaments on that, which need no fitness scale and no ordered structure.
class locus_losses {
public:
    explicit locus_losses(std::size_t length) : losses_{length} {}

    /// @param loss negative for a gain; NaN ranks last
    void record_loss(std::size_t locus, double loss) {
        losses_[locus] = grade_of(loss, goal::minimize);
    }

    /// Forgets the losses of the loci in which two genomes differ.
    void forget_changed(bit_view a, bit_view b) {
        for (std::size_t word = 0; word < a.words().size(); ++word) {
            for (std::uint64_t bits = a.words()[word] ^ b.words()[word]; bits != 0;
                 bits &= bits - 1) {
                losses_[64 * word + static_cast<std::size_t>(std::countr_zero(bits))] = 0;
            }
        }
    }

    bool is_harmful(std::size_t locus) const { return losses_[locus] > 0; }

    /// Returns the winner of a tournament whose size is log-uniform. Size 1 is a uniform choice,
    /// which refreshes the losses that other flips have made stale.
    /// @param skips_ties whether loci with a loss of 0 rank last
    std::size_t choose_locus(bool skips_ties, rng& random) const {
        const auto get_rank = [&](std::size_t locus) {
            return skips_ties && losses_[locus] == 0 ? failed_grade : losses_[locus];
        };
        const std::size_t max_size =
            std::clamp<std::size_t>(losses_.size() / loci_per_entrant, 1, max_tournament_size);
        std::size_t winner = random.below(losses_.size());
        for (std::size_t size = std::size_t{1} << random.below(std::bit_width(max_size)); size > 1;
             --size) {
            const std::size_t entrant = random.below(losses_.size());
            winner = get_rank(entrant) < get_rank(winner) ? entrant : winner;
        }
        return winner;
    }

    void serialize(serializer auto& archive) { archive.fixed(losses_); }

private:
    /// Bounds the time for a choice.
    static constexpr std::size_t max_tournament_size = 32;
    /// A tournament among most of the loci would always have the same winner.
    static constexpr std::size_t loci_per_entrant = 3;

    buffer<grade> losses_;
};

}  // namespace antiphase::detail
