#pragma once

#include <antiphase/detail/assert.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>

namespace antiphase {

/// A container of genomes. `store[i]` is a view of one genome, mutable unless the store is const.
template <class Store>
concept genome_store = requires(std::remove_const_t<Store>& store, const Store& source) {
    { source.size() } -> std::same_as<std::size_t>;
    store.assign(std::size_t{}, source[std::size_t{}]);
};

/// A non-owning, sized, random-access range of views of consecutive genomes in a store.
template <genome_store Store>
class genome_range {
public:
    using reference = decltype(std::declval<Store&>()[0]);

    class iterator {
    public:
        using iterator_category = std::random_access_iterator_tag;
        using value_type = std::remove_cvref_t<genome_range::reference>;
        using difference_type = std::ptrdiff_t;
        using reference = genome_range::reference;
        using pointer = void;

        iterator() = default;
        iterator(Store* store, std::size_t index)
            : store_{store}, index_{static_cast<difference_type>(index)} {}

        reference operator*() const { return (*store_)[static_cast<std::size_t>(index_)]; }
        reference operator[](difference_type offset) const { return *(*this + offset); }
        iterator& operator+=(difference_type offset) { return index_ += offset, *this; }
        iterator& operator-=(difference_type offset) { return *this += -offset; }
        iterator& operator++() { return *this += 1; }
        iterator& operator--() { return *this -= 1; }
        iterator operator++(int) { return ++*this - 1; }
        iterator operator--(int) { return --*this + 1; }
        friend iterator operator+(iterator it, difference_type offset) { return it += offset; }
        friend iterator operator+(difference_type offset, iterator it) { return it += offset; }
        friend iterator operator-(iterator it, difference_type offset) { return it -= offset; }
        friend difference_type operator-(iterator a, iterator b) { return a.index_ - b.index_; }
        friend bool operator==(iterator a, iterator b) { return a.index_ == b.index_; }
        friend auto operator<=>(iterator a, iterator b) { return a.index_ <=> b.index_; }

    private:
        Store* store_ = nullptr;
        difference_type index_ = 0;
    };

    /// @param store The store, which must outlive the range.
    /// @param first The index in `store` of the first genome.
    /// @param size The number of genomes, at most `store.size() - first`.
    genome_range(Store& store, std::size_t first, std::size_t size)
        : store_{&store}, first_{first}, size_{size} {
        ANTIPHASE_ASSERT(first <= store.size() && size <= store.size() - first);
    }

    /// @param store The store, all of whose genomes are in the range.
    explicit genome_range(Store& store) : genome_range{store, 0, store.size()} {}

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    iterator begin() const { return {store_, first_}; }
    iterator end() const { return {store_, first_ + size_}; }

    /// Returns a view of one genome.
    /// @param index Less than `size()`.
    reference operator[](std::size_t index) const {
        ANTIPHASE_ASSERT(index < size_);
        return (*store_)[first_ + index];
    }

    /// Returns a part of this range.
    /// @param offset The index in this range of its first genome.
    /// @param size The number of genomes, at most `this->size() - offset`.
    genome_range subrange(std::size_t offset, std::size_t size) const {
        ANTIPHASE_ASSERT(offset <= size_ && size <= size_ - offset);
        return {*store_, first_ + offset, size};
    }

    /// Returns a range of const views of the same genomes.
    genome_range<const Store> read_only() const { return {*store_, first_, size_}; }

    /// Returns all genes (for bits, all words) as one row-major span. It exists only for
    /// fixed-length genomes.
    auto flat() const
        requires requires(Store& store) { store.rows(0, 0); }
    {
        return store_->rows(first_, size_);
    }

    /// Returns the underlying store.
    Store& store() const { return *store_; }

    /// Returns the index in `store()` of the first genome.
    std::size_t first() const { return first_; }

private:
    Store* store_;
    std::size_t first_;
    std::size_t size_;
};

}  // namespace antiphase

template <antiphase::genome_store Store>
inline constexpr bool std::ranges::enable_borrowed_range<antiphase::genome_range<Store>> = true;
