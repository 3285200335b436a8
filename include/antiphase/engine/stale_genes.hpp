#pragma once

#include <antiphase/detail/buffer.hpp>
#include <antiphase/evaluation/changed_genes.hpp>
#include <antiphase/spaces/space.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase::detail {

/// The genes in which the stored best genome may differ from a genome that changes in place.
class stale_genes {
public:
    /// A whole genome is then copied after at least a 64th as many changes as it has bytes.
    void reserve(std::size_t genome_bytes) { indices_.ensure_capacity(genome_bytes / 64); }

    void mark_all() { count_ = all; }

    void mark(std::span<const std::uint32_t> changed) {
        if (count_ > indices_.size() || changed.size() > indices_.size() - count_) {
            return mark_all();
        }
        for (const std::uint32_t index : changed) {
            indices_[count_++] = index;
        }
    }

    /// Makes genome 0 of `best` equal to `genome`.
    template <genome_store Store>
    void update(Store& best, const auto& genome) {
        if (count_ == all) {
            best.assign(0, genome);
        } else {
            copy_genes(best[0], genome, {indices_.data(), count_});
        }
        count_ = 0;
    }

private:
    static constexpr std::size_t all = SIZE_MAX;

    buffer<std::uint32_t> indices_;
    std::size_t count_ = all;
};

}  // namespace antiphase::detail
