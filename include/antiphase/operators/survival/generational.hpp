#pragma once

#include <antiphase/core/ranking.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/operators/survival/survival.hpp>

#include <cstddef>

namespace antiphase {

/// Generational replacement with elitism. Elites are neither varied nor re-evaluated. They have the
/// lowest indices in the next population, so they win ties against children.
class generational {
public:
    /// @param elite_count the number of best parents that survive
    /// @throws invalid_setting if `elite_count` is not an integer >= 0; `children` throws if it is
    ///     not less than the population size
    explicit generational(count elite_count = 0) : elite_count_{elite_count.checked("elites", 0)} {}

    std::size_t children(std::size_t population_size) const {
        return population_size - count{elite_count_}.checked("elites", 0, population_size - 1);
    }

    std::size_t most_moves() const { return elite_count_; }
    void reserve(std::size_t /*population_size*/) { elite_indices_.ensure_capacity(elite_count_); }

    void survive(const contest& candidates, succession& survivors, rng& /*random*/) {
        survivors.keep_children();
        (elite_count_ > 1000 ? detail::select_best_unordered : detail::rank_best_by_heap)(
            candidates.parents, elite_indices_);
        for (const slot elite : elite_indices_) {
            survivors.spare(elite);
        }
    }

    void serialize(serializer auto& archive) { archive.setting("elites", elite_count_); }

private:
    std::size_t elite_count_;
    detail::buffer<slot> elite_indices_;
};

}  // namespace antiphase
