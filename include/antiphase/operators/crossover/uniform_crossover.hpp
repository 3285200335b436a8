#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/crossover/exchange.hpp>
#include <antiphase/random/biased_bits.hpp>

namespace antiphase {

/// Uniform crossover (Syswerda, 1989): exchanges each gene independently.
class uniform {
public:
    /// @param p_swap the probability that a gene is exchanged
    /// @throws invalid_setting if `p_swap` is not in [0, 1]
    explicit uniform(double p_swap = 0.5)
        : swap_sampler_{detail::check_probability("uniform swap probability", p_swap)} {}

    template <sequence_space Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double rate,
               rng& random) const {
        const detail::crossover_masks pair_masks{block.pairs(), rate, random};
        alignas(64) biased_bits::chunk mask;
        detail::for_each_chunk(block.pairs(), detail::get_word_count(space.size()),
                               biased_bits::chunk_words, [&](const detail::pair_chunk& chunk) {
                                   swap_sampler_.fill(mask, chunk.pairs * chunk.size, random);
                                   detail::exchange_masked(block, chunk, pair_masks.masks, mask);
                               });
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("uniform swap probability", swap_sampler_.probability());
    }

private:
    biased_bits swap_sampler_;
};

}  // namespace antiphase
