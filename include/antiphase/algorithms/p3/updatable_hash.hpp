#pragma once

#include <antiphase/random/generators.hpp>
#include <antiphase/spaces/bit_view.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// `compute_hash` of a bit string, which is a sum over its words and so can follow a change.
class updatable_hash {
public:
    updatable_hash() = default;

    explicit updatable_hash(bit_view genome)
        : salt_{splitmix::hash(genome.words().size_bytes())},
          sum_{hash_word(genome.words().size(), 0)} {
        for (std::size_t index = 0; index < genome.words().size(); ++index) {
            sum_ += hash_word(index, genome.words()[index]);
        }
    }

    std::uint64_t get_value() const { return splitmix::hash(sum_); }

    /// Changes the hash from that of `parent` to that of `child`.
    /// @param changed the ascending loci in which they differ
    void update(bit_view parent, bit_view child, std::span<const std::uint32_t> changed) {
        std::size_t last_index = SIZE_MAX;
        for (const std::uint32_t locus : changed) {
            if (const std::size_t index = locus / 64; index != last_index) {
                sum_ += hash_word(index, child.words()[index]) -
                        hash_word(index, parent.words()[index]);
                last_index = index;
            }
        }
    }

private:
    std::uint64_t hash_word(std::size_t index, std::uint64_t word) const {
        return splitmix::hash((salt_ + index * splitmix::step) ^ word);
    }

    std::uint64_t salt_ = 0;
    std::uint64_t sum_ = 0;
};

}  // namespace antiphase::detail
