#pragma once

#include <antiphase/core/point_subsets.hpp>
#include <antiphase/engine/pareto_index.hpp>
#include <antiphase/spaces/space.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

/// The non-dominated points among all that were offered, each with the first genome that had it.
///
/// A full archive discards its most crowded quarter. It keeps lower bounds on the discarded costs,
/// and admits no point that one of them dominates, unless that point dominates a member. So no
/// offered point ever dominates a member, and the memory is bounded.
template <genotype_space Genes>
class pareto_archive {
    using store = typename Genes::store;

public:
    /// Returns 1,000,000, or as many genomes as fit in 1 GiB, but at least 1,000.
    static std::size_t get_default_capacity(const Genes& genes) {
        return std::clamp<std::size_t>((std::size_t{1} << 30) / genes.genome_bytes(), 1000,
                                       1'000'000);
    }

    /// @param capacity the maximum number of points, at least 4
    pareto_archive(const Genes& genes, std::size_t capacity)
        : genes_{genes}, genomes_{genes.make_store(0)}, capacity_{capacity} {}

    std::size_t size() const { return index_.size(); }
    const pareto_index<>& get_index() const { return index_; }
    /// The rows are the identifiers of `get_index()`.
    const store& get_genomes() const { return genomes_; }

    /// Removes all points. It must be called before the first `offer`.
    ANTIPHASE_COLD void reset(std::size_t objective_count) {
        index_.reset(objective_count, initial_capacity);
        discarded_ = {};
        reserve_genomes(std::min(initial_capacity, 1 + initial_bytes / genes_.genome_bytes()));
    }

    /// Adds genome `row` of `source` unless an earlier point dominates or equals `costs`.
    /// @returns whether it was added
    bool offer(std::span<const double> costs, const store& source, std::size_t row) {
        const std::size_t old_size = size();
        if (!index_.remove_dominated(costs)) {
            return false;
        }
        if (size() == capacity_) [[unlikely]] {
            discard_crowded_points();
        } else if (size() < old_size) {
            // Whatever dominated this point would have dominated the removed members.
            return insert(costs, source, row);
        }
        return discarded_.remove_dominated(costs) && insert(costs, source, row);
    }

    void serialize(serializer auto& archive, std::size_t objective_count) {
        const std::vector<slot> ids = index_.list_sorted();
        point_table points = index_.gather_points(ids);
        point_table bounds = discarded_.gather_points(discarded_.list_sorted());
        archive(points, bounds);
        for (const point_table* const table : {&points, &bounds}) {
            archive.require(
                table->size() == 0 || (table->get_width() == objective_count &&
                                       objective_count > 0 && table->size() <= capacity_),
                "the Pareto archive has another number of objectives, or is too large");
        }
        if (archive.loading()) {
            reset(objective_count);
            reserve_genomes(points.size());
            for (std::size_t i = 0; i < points.size(); ++i) {
                archive.require(index_.remove_dominated(points[i]) && size() == i,
                                "a point of the Pareto archive dominates another");
                archive.genome(genes_, genomes_, index_.insert(points[i]));
            }
            set_bounds(bounds);
        } else {
            for (const slot id : ids) {
                archive.genome(genes_, genomes_, id);
            }
        }
    }

private:
    static constexpr std::size_t initial_capacity = 1024;
    static constexpr std::size_t initial_bytes = std::size_t{1} << 20;

    bool insert(std::span<const double> costs, const store& source, std::size_t row) {
        if (size() == genomes_.size()) [[unlikely]] {
            reserve_genomes(std::min(2 * size(), capacity_));
        }
        genomes_.assign(index_.insert(costs), source[row]);
        return true;
    }

    /// The archive must be empty or fill `genomes_`, so that the identifiers are consecutive.
    ANTIPHASE_COLD void reserve_genomes(std::size_t capacity) {
        if (capacity > genomes_.size()) {
            store genomes = genes_.make_store(capacity);
            for (std::size_t id = 0; id < size(); ++id) {
                genomes.assign(id, std::as_const(genomes_)[id]);
            }
            genomes_ = std::move(genomes);
        }
    }

    static point_table normalize_points(const point_table& points) {
        point_table normalized;
        find_bounds(points).normalize_all(points, normalized);
        return normalized;
    }

    ANTIPHASE_COLD void discard_crowded_points() {
        const std::vector<slot> ids = index_.list_sorted();
        const point_table points = index_.gather_points(ids);
        std::vector<bool> is_kept(ids.size());
        for (const slot i : thin_points(normalize_points(points), capacity_ - capacity_ / 4)) {
            is_kept[i] = true;
        }
        // The best point of each objective stays too, if that leaves a row free.
        for (std::size_t k = 0; k < std::min(points.get_width(), capacity_ / 4 - 1); ++k) {
            is_kept[std::ranges::min(list_indices(points), {},
                                     [&](slot i) { return points[i][k]; })] = true;
        }
        point_table bounds = discarded_.gather_points(discarded_.list_sorted());
        const store old_genomes = std::exchange(genomes_, genes_.make_store(capacity_));
        index_.reset(points.get_width());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (is_kept[i]) {
                insert(points[i], old_genomes, ids[i]);
            } else {
                bounds.append(points[i]);
            }
        }
        set_bounds(bounds.size() > capacity_ ? merge_neighbours(bounds) : bounds);
    }

    /// Returns the minimum in each objective of each pair of neighbours.
    static point_table merge_neighbours(const point_table& points) {
        std::vector<slot> order = list_indices(points);
        sort_spatially(normalize_points(points), std::span{order});
        point_table merged{points.get_width()};
        for (std::size_t i = 0; i < order.size(); ++i) {
            if (i % 2 == 0) {
                merged.append(points[order[i]]);
            }
            for (std::size_t k = 0; k < points.get_width(); ++k) {
                merged[i / 2][k] = std::min(merged[i / 2][k], points[order[i]][k]);
            }
        }
        return merged;
    }

    void set_bounds(const point_table& bounds) {
        discarded_.reset(index_.get_width());
        for (std::size_t i = 0; i < bounds.size(); ++i) {
            if (discarded_.remove_dominated(bounds[i])) {
                discarded_.insert(bounds[i]);
            }
        }
    }

    Genes genes_;
    store genomes_;
    std::size_t capacity_;
    pareto_index<> index_;
    pareto_index<> discarded_;  // dominates or equals each discarded point that no member does
};

}  // namespace antiphase::detail
