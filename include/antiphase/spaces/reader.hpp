#pragma once

#include <antiphase/spaces/space.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace antiphase::detail {

/// Presents stored genomes as the fitness function receives them. Most spaces need no conversion.
template <search_space Space>
class reader {
public:
    using range = genome_range<const typename Space::store>;

    static std::size_t get_block_size(const Space& /*space*/) { return SIZE_MAX; }

    range read(const Space& /*space*/, range genomes) { return genomes; }
};

/// A coded space decodes into a buffer, so each `read` overwrites the views of the previous one.
template <search_space Space>
    requires coded_space<Space>
class reader<Space> {
public:
    using range = genome_range<const typename Space::store>;

    /// Returns how many decoded genomes stay in the first-level cache until they are evaluated.
    static std::size_t get_block_size(const Space& space) {
        return std::max<std::size_t>(1, 16'384 / space.genome_bytes());
    }

    range read(const Space& space, genome_range<const typename Space::genotype::store> genomes) {
        if (!decoded_ || decoded_->size() < genomes.size()) {
            decoded_.emplace(space.make_store(genomes.size()));
        }
        space.decode(genomes, *decoded_);
        return {*decoded_, 0, genomes.size()};
    }

private:
    std::optional<typename Space::store> decoded_;
};

/// Returns genome `index` of `genomes` as a value that the caller owns.
template <search_space Space>
typename Space::value decode_genome(const Space& space,
                                    const typename genotype_t<Space>::store& genomes,
                                    std::size_t index) {
    return space.own(reader<Space>{}.read(space, {genomes, index, 1})[0]);
}

}  // namespace antiphase::detail
