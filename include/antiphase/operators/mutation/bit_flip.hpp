#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/mutation/mutation.hpp>
#include <antiphase/random/biased_bits.hpp>
#include <antiphase/spaces/bits.hpp>

namespace antiphase {

/// Bit-flip mutation: flips each bit independently. The distribution is exact for every rate.
class bit_flip {
public:
    /// @param p_m the probability that a bit is flipped
    /// @throws invalid_setting if `p_m` is not in [0, 1]
    explicit bit_flip(double p_m)
        : flip_sampler_{detail::check_probability("bit_flip rate", p_m)} {}

// A reason for a deletion is C++26, which both compilers accept in C++23.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
    bit_flip() = delete ("bit_flip needs its rate, as in bit_flip{1.0 / bit_count}");
#pragma GCC diagnostic pop

    void mutate(const bits& space, genome_range<bit_store> block, rng& random) const {
        flip_sampler_.flip(block.flat(), random);
        space.clear_padding(block);
    }

    static constexpr bool thread_safe_in_copies = true;
    void serialize(serializer auto& archive) {
        archive.setting("bit_flip rate", flip_sampler_.probability());
    }

private:
    biased_bits flip_sampler_;
};

}  // namespace antiphase
