#pragma once

#include <antiphase/core/batch_part.hpp>
#include <antiphase/engine/population.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// A growable list of copies of individuals, with their lineage.
template <genotype_space Genes>
class gather_buffer {
    using store = typename Genes::store;
    using view = population_view<store>;

public:
    explicit gather_buffer(const Genes& genes) : genes_{genes}, rows_{genes.make_store(0)} {}

    const Genes& get_genes() const { return genes_; }
    std::size_t size() const { return size_; }

    view get_view() const { return {rows_, 0, size_}; }

    candidate_batch<store> get_batch() const {
        candidate_batch<store> batch{get_view(), {parent_indices_.data(), size_}};
        batch.group_offsets = {groups_.data(), has_groups_ ? size_ : 0};
        return batch;
    }

    /// Returns the rows as the batch that stands for `source`, from which they were gathered.
    candidate_batch<store> get_batch_like(const candidate_batch<store>& source) const {
        candidate_batch<store> batch = get_batch();
        batch.group = source.group;
        batch.accepts_late_results = source.accepts_late_results;
        return batch;
    }

    /// Returns false for a row of objects that was never assigned.
    bool has_genome([[maybe_unused]] std::size_t row) const {
        if constexpr (requires { rows_.genomes.holds(row); }) {
            return rows_.genomes.holds(row);
        } else {
            return true;
        }
    }

    /// Removes all rows, and allocates for at least `capacity`.
    void reset(std::size_t capacity = 0) {
        size_ = 0;
        has_groups_ = false;
        reserve(capacity, 0);
    }

    /// Copies individual `index` of `source`.
    ANTIPHASE_NOINLINE void append(const view& source, std::size_t index,
                                   slot parent_index = no_index) {
        reserve(size_ + 1, source.owner->strategy_parameters.width);
        rows_.copy(size_, *source.owner, source.first + index);
        parent_indices_[size_++] = parent_index;
    }

    void append_all(const view& source) {
        for (std::size_t i = 0; i < source.size; ++i) {
            append(source, i);
        }
    }

    /// Copies candidate `index` of `source` with its parent index and its group offset.
    void append_candidate(const candidate_batch<store>& source, std::size_t index) {
        append(source, index, source.get_parent_index(index));
        if (!source.group_offsets.empty()) {
            set_last_group(source.group_offsets[index]);
        }
    }

    /// Adds a row with unspecified contents.
    void append_unspecified() {
        reserve(size_ + 1, 0);
        parent_indices_[size_++] = no_index;
    }

    void set_last_group(std::uint64_t group) {
        groups_[size_ - 1] = group;
        has_groups_ = true;
    }

    /// Overwrites candidate `index` of `target` with `row`. All of it is copied, because a local
    /// search or a late result may have replaced the row since it was gathered.
    ANTIPHASE_NOINLINE void scatter(std::size_t row, const candidate_batch<store>& target,
                                    std::size_t index) const {
        target.copy(index, get_view(), row);
        if (parent_indices_[row] != no_index && !target.parent_indices.empty()) {
            target.parent_indices[index] = parent_indices_[row];
        }
    }

    /// Removes the rows for which `should_remove(row)` is true, and keeps the order of the others.
    template <std::predicate<std::size_t> Predicate>
    void remove_if(Predicate should_remove) {
        std::size_t kept_count = 0;
        for (std::size_t row = 0; row < size_; ++row) {
            if (!should_remove(row) && kept_count++ != row) {
                rows_.copy(kept_count - 1, rows_, row);
                parent_indices_[kept_count - 1] = parent_indices_[row];
                groups_[kept_count - 1] = groups_[row];
            }
        }
        size_ = kept_count;
    }

    /// Transfers some rows between buffers of the same size, without their scores.
    void serialize_rows(serializer auto& archive, batch_part part) {
        std::size_t parameter_count = rows_.strategy_parameters.width;
        archive(parameter_count);
        reserve(size_, parameter_count);
        for (std::size_t row = part.first; row < part.get_end(); ++row) {
            archive.genome(genes_, rows_.genomes, row);
            archive(parent_indices_[row], groups_[row]);
            for (double& value : get_view().get_strategy_parameters(row).first(parameter_count)) {
                archive(value);
            }
        }
    }

    void serialize(serializer auto& archive) {
        std::size_t capacity = rows_.size();
        archive(capacity);
        archive.expect(capacity);
        if (archive.loading()) {
            rows_ = population<store>{genes_.make_store(capacity)};
            parent_indices_ = buffer<slot>{capacity};
            std::fill(parent_indices_.begin(), parent_indices_.end(), no_index);
            groups_ = buffer<std::uint64_t>{capacity};
            has_groups_ = false;
        }
        rows_.serialize(archive, genes_);
        archive(size_);
        archive.require(size_ <= capacity, "a list is longer than its capacity");
        if (archive.get_format_version() > 1) {
            archive.fixed(parent_indices_);
            archive.fixed(groups_);
            archive(has_groups_);
        }
    }

private:
    void reserve(std::size_t capacity, std::size_t parameter_count) {
        if (capacity > rows_.size() || parameter_count > rows_.strategy_parameters.width)
            [[unlikely]] {
            reallocate(capacity > rows_.size() ? std::max(capacity, 2 * size_) : rows_.size(),
                       std::max(parameter_count, rows_.strategy_parameters.width));
        }
    }

    ANTIPHASE_COLD void reallocate(std::size_t capacity, std::size_t parameter_count) {
        population<store> rows{genes_.make_store(capacity)};
        rows.strategy_parameters.ensure_width(capacity, parameter_count);
        buffer<slot> parent_indices{capacity};
        buffer<std::uint64_t> groups{capacity};
        for (std::size_t row = 0; row < size_; ++row) {
            if (has_genome(row)) {
                rows.copy(row, rows_, row);
            }
            parent_indices[row] = parent_indices_[row];
            groups[row] = groups_[row];
        }
        rows_ = std::move(rows);
        parent_indices_ = std::move(parent_indices);
        groups_ = std::move(groups);
    }

    Genes genes_;
    // Mutable because a view can write; the const members do not.
    mutable population<store> rows_;
    mutable buffer<slot> parent_indices_;
    buffer<std::uint64_t> groups_;
    std::size_t size_ = 0;
    bool has_groups_ = false;
};

/// Returns whether `list` has genome `index` of `source`; false if genomes cannot be compared.
template <genome_store Store>
bool contains_genome([[maybe_unused]] const population_view<Store>& list,
                     [[maybe_unused]] const population_view<Store>& source,
                     [[maybe_unused]] std::size_t index) {
    if constexpr (identifiable<decltype(source.get_genomes()[0])>) {
        for (const auto& genome : list.get_genomes()) {
            if (are_genomes_identical(genome, source.get_genomes()[index])) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace antiphase::detail
