#pragma once

#include <antiphase/detail/tuples.hpp>
#include <antiphase/spaces/bit_view.hpp>
#include <antiphase/spaces/composite_store.hpp>
#include <antiphase/spaces/identity.hpp>
#include <antiphase/spaces/probe.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

// Finds and copies the genes in which two genomes of one length differ. The gene indices of a
// composite genome run over its parts in order.
namespace antiphase::detail {

using gene_index_list = std::vector<std::uint32_t>;

/// Calls `visit(part_index, index_in_part)` for gene `index` of a composite genome.
template <any_tuple Genome, std::destructible Visit>
ANTIPHASE_INLINE inline void locate_gene(const Genome& genome, std::size_t index,
                                         const Visit& visit) {
    all_indices<std::tuple_size_v<Genome>>([&](auto k) {
        const std::size_t length = get_genome_length(std::get<k>(genome));
        if (index < length) {
            visit(k, index);
            return false;
        }
        index -= length;
        return true;
    });
}

/// Returns the number of genes in a composite genome, unless a part does not tell its own.
template <std::destructible Genome>
std::optional<std::size_t> count_composite_genes([[maybe_unused]] const Genome& genome) {
    if constexpr (any_tuple<Genome>) {
        std::optional<std::size_t> sum = 0;
        for_each_index<std::tuple_size_v<Genome>>([&](auto k) {
            const auto count = count_composite_genes(std::get<k>(genome));
            sum = sum && count ? std::optional{*sum + *count} : std::nullopt;
        });
        return sum;
    } else if constexpr (requires { genome.schema(), genome.values(); }) {
        return genome.values().size();
    } else if constexpr (is_bare_sequence<Genome>) {
        return genome.size();
    } else {
        return std::nullopt;
    }
}

/// Genes are compared by their bits, so that -0.0 differs from 0.0.
template <plain_data T>
bool has_same_gene(std::span<const T> a, std::span<const T> b, std::size_t index) {
    if constexpr (std::same_as<T, double>) {
        return std::bit_cast<std::uint64_t>(a[index]) == std::bit_cast<std::uint64_t>(b[index]);
    } else if constexpr (std::same_as<T, float>) {
        return std::bit_cast<std::uint32_t>(a[index]) == std::bit_cast<std::uint32_t>(b[index]);
    } else {
        return a[index] == b[index];
    }
}

inline bool has_same_gene(bit_view a, bit_view b, std::size_t index) {
    return a[index] == b[index];
}

template <any_tuple Genome>
bool has_same_gene(const Genome& a, const Genome& b, std::size_t index) {
    bool is_same = true;
    locate_gene(a, index, [&](auto k, std::size_t i) {
        is_same = has_same_gene(std::get<k>(a), std::get<k>(b), i);
    });
    return is_same;
}

template <plain_data T>
void copy_gene(std::span<T> target, std::span<const std::type_identity_t<T>> source,
               std::size_t index) {
    target[index] = source[index];
}

inline void copy_gene(bit_span target, bit_view source, std::size_t index) {
    target.set(index, source[index]);
}

template <any_tuple Target, any_tuple Source>
void copy_gene(const Target& target, const Source& source, std::size_t index) {
    locate_gene(source, index, [&](auto k, std::size_t i) {
        copy_gene(std::get<k>(target), std::get<k>(source), i);
    });
}

void copy_genes(const auto& target, const auto& source, std::span<const std::uint32_t> indices) {
    for (const std::uint32_t index : indices) {
        copy_gene(target, source, index);
    }
}

/// Loads the value into the cache. Unlike a prefetch instruction, a load is never dropped.
template <plain_data T>
ANTIPHASE_INLINE inline void prefetch_gene(std::span<const T> genome, std::size_t index) {
    [[maybe_unused]] const T value = static_cast<const volatile T&>(genome[index]);
}

ANTIPHASE_INLINE inline void prefetch_gene(bit_view genome, std::size_t index) {
    prefetch_gene(genome.words(), index / 64);
}

/// Appends to `changed` the ascending indices at which `a` and `b` differ, each plus `offset`, and
/// adds their length to `offset`. Returns false, as early as it can, if `changed` would have more
/// than `max_count`.
template <plain_data T>
bool append_changed_genes(std::span<const T> a, std::span<const T> b, std::size_t& offset,
                          std::size_t max_count, gene_index_list& changed) {
    constexpr std::size_t chunk_size = 32;
    // Counting vectorizes, so it is far cheaper than listing indices that are then discarded.
    const std::size_t initial_count = changed.size();
    std::size_t count = initial_count;
    for (std::size_t first = 0; first < a.size(); first += chunk_size) {
        const std::size_t previous_count = count;
        for (std::size_t i = first; i < std::min(a.size(), first + chunk_size); ++i) {
            count += has_same_gene(a, b, i) ? 0U : 1U;
        }
        if (count > max_count) {
            return false;
        }
        if (count > previous_count) {
            changed.push_back(static_cast<std::uint32_t>(first));
        }
    }
    // Expands the list of chunks in place from its end, since each has at least one change.
    std::size_t chunk_end = changed.size();
    changed.resize(count);
    while (chunk_end > initial_count) {
        const std::size_t first = changed[--chunk_end];
        for (std::size_t i = std::min(a.size(), first + chunk_size); i-- > first;) {
            if (!has_same_gene(a, b, i)) {
                changed[--count] = static_cast<std::uint32_t>(offset + i);
            }
        }
    }
    offset += a.size();
    return true;
}

inline bool append_changed_genes(bit_view a, bit_view b, std::size_t& offset, std::size_t max_count,
                                 gene_index_list& changed) {
    if (changed.size() + hamming_distance(a, b) > max_count) {
        return false;
    }
    for (std::size_t word = 0; word < a.words().size(); ++word) {
        for (std::uint64_t bits = a.words()[word] ^ b.words()[word]; bits != 0; bits &= bits - 1) {
            changed.push_back(static_cast<std::uint32_t>(offset + 64 * word) +
                              static_cast<std::uint32_t>(std::countr_zero(bits)));
        }
    }
    offset += a.size();
    return true;
}

/// Also returns false if a decoded part, such as a user's struct, has no genes to compare.
template <any_tuple Genome>
bool append_changed_genes(const Genome& a, const Genome& b, std::size_t& offset,
                          std::size_t max_count, gene_index_list& changed) {
    const auto get_genes = []<std::destructible Part>(const Part& part) -> decltype(auto) {
        if constexpr (requires { part.schema(), part.values(); }) {
            return part.values();
        } else if constexpr (std::same_as<Part, std::string_view>) {
            return std::span{part};
        } else {
            return part;
        }
    };
    return all_indices<std::tuple_size_v<Genome>>([&](auto k) {
        const auto& genes_a = get_genes(std::get<k>(a));
        const auto& genes_b = get_genes(std::get<k>(b));
        if constexpr (requires { append_changed_genes(genes_a, genes_b, offset, 0, changed); }) {
            return append_changed_genes(genes_a, genes_b, offset, max_count, changed);
        } else {
            return false;
        }
    });
}

/// Sets `changed` to the ascending indices at which `a` and `b` differ. Returns false if there are
/// more than `max_count`.
template <std::destructible GenomeA, std::destructible GenomeB>
    requires requires(const GenomeA& a, const GenomeB& b, std::size_t offset,
                      gene_index_list& changed) { append_changed_genes(a, b, offset, 0, changed); }
bool find_changed_genes(const GenomeA& a, const GenomeB& b, std::size_t max_count,
                        gene_index_list& changed) {
    std::size_t offset = 0;
    changed.clear();
    return append_changed_genes(a, b, offset, max_count, changed);
}

template <class Store>
inline constexpr bool is_fixed_length_store =
    requires(const Store& store, gene_index_list& changed) {
        store.rows(0, 0);
        store.length();
        detail::find_changed_genes(store[0], store[0], 0, changed);
    };
template <genome_store... Stores>
inline constexpr bool is_fixed_length_store<composite_store<Stores...>> =
    (is_fixed_length_store<Stores> && ...);
// Decoded genomes are compared only if a part, such as coded reals, has other indices than its
// genes.
template <search_space... Parts>
inline constexpr bool is_fixed_length_store<decoded_composite_store<Parts...>> =
    ((coded_space<Parts> && is_fixed_length_store<typename Parts::store>) || ...);

/// A store of genomes of one length, whose genes can be compared one by one.
template <class Store>
concept fixed_length_store = is_fixed_length_store<Store>;

}  // namespace antiphase::detail
