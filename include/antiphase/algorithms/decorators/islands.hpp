#pragma once

#include <antiphase/algorithms/decorators/island_model.hpp>
#include <antiphase/algorithms/decorators/topology.hpp>
#include <antiphase/spaces/space_equality.hpp>

#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

namespace antiphase {

/// The island model: populations that evolve separately, each by its own recipe, and periodically
/// exchange their best. By default, two migrants move along a ring every 20 generations.
template <recipe Recipe, detail::island_placement Placement = detail::local_placement>
class [[nodiscard]] islands {
    static_assert(detail::optimizer_t<Recipe>::capabilities.accepts_individuals,
                  "an island needs an optimizer that accepts individuals");

public:
    using space_type = typename Recipe::space_type;

    /// @throws invalid_setting unless there are 1 to 10,000 recipes, all on the same space
    explicit islands(std::vector<Recipe> recipes, Placement placement = {})
        : recipes_{std::move(recipes)}, placement_{std::move(placement)} {
        count{size()}.checked("islands", 1, max_islands);
        for (std::size_t k = 1; k < size(); ++k) {
            if (!detail::are_spaces_equal(recipes_[k].space(), space())) {
                detail::throw_error(
                    "island {} has another space than island 0, but must have the same", k);
            }
        }
        connect_islands(ring{});
    }
    islands(std::initializer_list<Recipe> recipes) : islands(std::vector<Recipe>(recipes)) {}
    islands(count island_count, const Recipe& description)
        : islands(
              std::vector<Recipe>(island_count.checked("islands", 1, max_islands), description)) {}

    /// Returns a copy with the routes for which `is_connected(source, target, island_count)`.
    template <antiphase::topology Topology>
    islands topology(const Topology& is_connected) const {
        islands modified = *this;
        modified.connect_islands(is_connected);
        return modified;
    }

    /// Returns a copy with exactly these routes.
    /// @throws invalid_setting if a route has an index that is not an island's
    islands topology(const std::vector<route>& routes) const {
        islands modified = *this;
        modified.migration_.sources.assign(size(), {});
        for (const auto& [from, to] : routes) {
            const std::size_t source = from.checked("the start of a route", 0, size() - 1);
            const std::size_t target = to.checked("the end of a route", 0, size() - 1);
            if (source != target) {
                modified.migration_.sources[target].push_back(static_cast<slot>(source));
            }
        }
        return modified;
    }

    /// Returns a copy in which, every `interval` generations, copies of an island's `migrants` best
    /// move along each route.
    /// @throws invalid_setting if `interval` is 0 or `migrants` is negative
    islands migration(count interval, count migrants = 2) const {
        islands modified = *this;
        modified.migration_.interval = interval.checked("migration interval", 1);
        modified.migration_.migrant_count = migrants.checked("migrants", 0, detail::max_population);
        return modified;
    }

    template <detail::island_placement Other>
    islands<Recipe, Other> with_placement(Other placement) const {
        islands<Recipe, Other> placed(recipes_, std::move(placement));
        placed.migration_ = migration_;
        return placed;
    }

    const space_type& space() const { return recipes_[0].space(); }
    std::size_t size() const { return recipes_.size(); }

    auto make_optimizer(const restart_options& options) const {
        std::vector<detail::optimizer_t<Recipe>> optimizers;
        optimizers.reserve(size());
        for (const Recipe& description : recipes_) {
            optimizers.push_back(description.make_optimizer(options));
        }
        return detail::island_model{genes_of(space()), std::move(optimizers), migration_,
                                    placement_};
    }

private:
    template <recipe, detail::island_placement>
    friend class islands;

    static constexpr std::size_t max_islands = 10'000;

    void connect_islands(const antiphase::topology auto& is_connected) {
        migration_.sources.assign(size(), {});
        for (std::size_t target = 0; target < size(); ++target) {
            // In descending cyclic order from the target, so that no source is first for all.
            for (std::size_t distance = 1; distance < size(); ++distance) {
                const std::size_t source = (target + size() - distance) % size();
                if (is_connected(source, target, size())) {
                    migration_.sources[target].push_back(static_cast<slot>(source));
                }
            }
        }
    }

    std::vector<Recipe> recipes_;
    Placement placement_;
    detail::migration_settings migration_;
};

}  // namespace antiphase
