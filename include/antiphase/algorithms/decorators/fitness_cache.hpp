#pragma once

#include <antiphase/core/hash_index.hpp>
#include <antiphase/engine/gather_buffer.hpp>
#include <antiphase/spaces/identity.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// Whether a cache can tell the genomes of this type apart.
template <class Genome>
concept cacheable =
    hashable<Genome> && (!uses_custom_hash<std::remove_cvref_t<Genome>>() || identifiable<Genome>);

/// Numbers distinct genomes in the order in which they are added. The library's own 64-bit hash
/// identifies a genome. A user's `hash()` may collide, so such genomes are stored and compared.
template <genotype_space Genes>
class genome_index {
    using genome_type = std::remove_cvref_t<view_t<Genes>>;
    using view = population_view<typename Genes::store>;

    static constexpr bool is_plain_data =
        std::has_unique_object_representations_v<genome_type> && !std::ranges::range<genome_type>;

public:
    static constexpr bool compares_genomes =
        uses_custom_hash<genome_type>() && !is_plain_data && identifiable<genome_type>;
    static constexpr std::size_t absent = hash_index::absent;

    explicit genome_index(const Genes& genes) : genomes_{genes} {}

    static std::uint64_t compute_key(const genome_type& genome) {
        if constexpr (is_plain_data) {
            return hash_bytes(&genome, sizeof genome);
        } else {
            return compute_hash(genome);
        }
    }

    std::size_t size() const { return keys_.size(); }

    /// Returns the number of `genome`, or `absent`.
    std::size_t find(const genome_type& genome, std::uint64_t key) const {
        return keys_.find(resolve_collisions(genome, key));
    }

    /// Returns the number of genome `index` of `source`, which is `size() - 1` if it is new.
    std::size_t add(const view& source, std::size_t index, std::uint64_t key) {
        const std::size_t number = keys_.add(resolve_collisions(source.get_genomes()[index], key));
        if (compares_genomes && number == genomes_.size()) {
            genomes_.append(source, index);
        }
        return number;
    }

    void clear() {
        keys_.clear();
        genomes_.reset();
    }

    void serialize(serializer auto& archive) {
        archive(keys_);
        if (archive.get_format_version() == 1 && uses_custom_hash<genome_type>()) {
            clear();  // these keys may have collided
        } else if (compares_genomes) {
            archive(genomes_);
        }
    }

private:
    /// Returns the first key of a sequence from `key` that is unused or belongs to `genome`. The
    /// search is bounded, so that a constant `hash()` costs misses and not quadratic time.
    std::uint64_t resolve_collisions([[maybe_unused]] const genome_type& genome,
                                     std::uint64_t key) const {
        if constexpr (compares_genomes) {
            constexpr std::size_t max_probes = 1024;
            for (std::size_t probe = 1;; ++probe) {
                const std::size_t number = keys_.find(key);
                if (number == absent ||
                    are_genomes_identical(genome, genomes_.get_view().get_genomes()[number])) {
                    break;
                }
                key = splitmix::hash(key + (probe < max_probes ? 1 : size()));
            }
        }
        return key;
    }

    hash_index keys_;
    gather_buffer<Genes> genomes_;  // only with `compares_genomes`
};

/// The scores of at least the last `capacity` distinct genomes, and of at most twice as many. When
/// the newer of its two segments is full, the older is cleared and they are swapped.
template <genotype_space Genes>
class fitness_cache {
    using view = population_view<typename Genes::store>;

public:
    fitness_cache(const Genes& genes, std::size_t capacity)
        : capacity_{capacity}, segments_{segment{genes}, segment{genes}} {}

    /// Writes the score of individual `index`, and returns true, if it is cached.
    ANTIPHASE_NOINLINE bool lookup(const view& individuals, std::size_t index, std::uint64_t key) {
        value_table& outcomes = individuals.owner->outcomes;
        for (const std::size_t k : {newer_, 1 - newer_}) {
            const std::size_t number =
                segments_[k].index.find(individuals.get_genomes()[index], key);
            if (number == genome_index<Genes>::absent) {
                continue;
            }
            const std::int64_t* const row =
                segments_[k].rows.data() + number * (1 + outcome_width_);
            if (row[0] == expired_grade) {
                return false;
            }
            individuals.get_grades()[index] = row[0];
            outcomes.ensure_width(individuals.owner->size(), outcome_width_);
            for (std::size_t j = 0; j < outcome_width_; ++j) {
                outcomes.get_row(individuals.first + index)[j] = std::bit_cast<double>(row[1 + j]);
            }
            if (k != newer_) {
                insert(individuals, index, key);
            }
            return true;
        }
        return false;
    }

    ANTIPHASE_NOINLINE void insert(const view& individuals, std::size_t index, std::uint64_t key) {
        value_table& outcomes = individuals.owner->outcomes;
        // A width of 1 means that the number of objectives is not yet known.
        if (outcomes.width == 1) {
            return;
        }
        if (outcomes.width > outcome_width_) [[unlikely]] {
            widen_rows(outcomes.width);
        }
        if (segments_[newer_].index.size() >= capacity_) {
            newer_ = 1 - newer_;
            segments_[newer_].index.clear();
        }
        auto& [genomes, rows] = segments_[newer_];
        const std::size_t first = genomes.add(individuals, index, key) * (1 + outcome_width_);
        rows.grow_to(first + 1 + outcome_width_);
        rows[first] = individuals.get_grades()[index];
        for (std::size_t j = 0; j < outcome_width_; ++j) {
            rows[first + 1 + j] =
                j < outcomes.width
                    ? std::bit_cast<std::int64_t>(outcomes.get_row(individuals.first + index)[j])
                    : 0;
        }
    }

    /// Makes every failure a miss.
    void expire_failures() {
        for (auto& [genomes, rows] : segments_) {
            for (std::size_t number = 0; number < genomes.size(); ++number) {
                std::int64_t& stored = rows[number * (1 + outcome_width_)];
                stored = stored == failed_grade ? expired_grade : stored;
            }
        }
    }

    std::size_t& get_outcome_width() { return outcome_width_; }

    void serialize(serializer auto& archive) {
        archive.setting("cache capacity", capacity_);
        for (const std::size_t k : {newer_, 1 - newer_}) {
            archive(segments_[k].index, segments_[k].rows);
        }
    }

private:
    static constexpr grade expired_grade = INT64_MIN;  // no fitness has it

    struct segment {
        explicit segment(const Genes& genes) : index{genes} {}

        genome_index<Genes> index;
        buffer<std::int64_t> rows;  // for each genome its grade, then its outcomes
    };

    /// The new columns are 0, as in a `value_table`.
    ANTIPHASE_COLD void widen_rows(std::size_t outcome_width) {
        const std::size_t old_stride = 1 + std::exchange(outcome_width_, outcome_width);
        for (auto& [genomes, rows] : segments_) {
            buffer<std::int64_t> wider{genomes.size() * (1 + outcome_width)};
            for (std::size_t number = 0; number < genomes.size(); ++number) {
                std::copy_n(rows.data() + number * old_stride, old_stride,
                            wider.data() + number * (1 + outcome_width));
            }
            rows = std::move(wider);
        }
    }

    std::size_t capacity_;
    segment segments_[2];
    std::size_t newer_ = 0;
    std::size_t outcome_width_ = 0;
};

}  // namespace antiphase::detail
