#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase::detail {

/// The population of the numeric portfolio: the best distinct points of all its searches.
class elite_set {
public:
    bool empty() const { return members_.empty(); }
    std::span<evaluated_point> get_members() { return members_; }

    /// Returns the best point, and the latest of equals. These three require a member.
    const evaluated_point& get_best() const { return best_; }
    const evaluated_point& get_worst() const { return members_[worst_index_]; }
    slot get_best_index() const { return best_index_; }

    ANTIPHASE_NOINLINE void insert(const evaluated_point& point) {
        const bool is_full = members_.size() >= min_capacity;
        if ((is_full && point.rank > get_worst().rank) ||
            std::ranges::any_of(members_, [&](const evaluated_point& member) {
                return member.rank == point.rank && std::ranges::equal(member.x, point.x);
            })) {
            return;
        }
        const auto index = static_cast<slot>(is_full ? worst_index_ : members_.size());
        members_.resize(std::max<std::size_t>(members_.size(), index + 1));
        members_[index] = point;
        if (point.rank <= best_.rank) {
            best_ = point;
            best_index_ = index;
        }
        find_worst();
    }

    /// Under noise a low cost is mostly luck, so the population is the latest points instead.
    void insert_latest(const evaluated_point& point) {
        constexpr std::size_t latest_count = 8;
        members_.resize(std::min(members_.size() + 1, latest_count));
        std::rotate(members_.begin(), members_.end() - 1, members_.end());
        members_.front() = best_ = point;
        best_index_ = 0;
        find_worst();
    }

    /// Makes `point` the best if it is better, without making it a member.
    void offer_best(const evaluated_point& point) {
        if (!empty() && point.rank < best_.rank) {
            best_ = point;
        }
    }

    /// Must be called after a member was replaced through `get_members`.
    void update_indices() {
        if (!empty()) {
            const auto best = std::ranges::min_element(members_, {}, &evaluated_point::rank);
            best_ = *best;
            best_index_ = static_cast<slot>(best - members_.begin());
            find_worst();
        }
    }

    /// Replaces the members by `count` without a result.
    void reset(std::size_t count, std::size_t dimension) {
        *this = {};
        best_.x.resize(dimension);
        members_.assign(count, best_);
    }

    void serialize(serializer auto& archive, std::size_t dimension) {
        archive(members_, best_, best_index_, worst_index_);
        require_dimension(archive, members_, dimension);
        archive.require(empty() || (best_.x.size() == dimension && worst_index_ < members_.size()),
                        "the elites have inconsistent sizes");
    }

private:
    /// Enough for migration and for the statistics of observers.
    static constexpr std::size_t min_capacity = 20;

    void find_worst() {
        worst_index_ = static_cast<slot>(
            std::ranges::max_element(members_, {}, &evaluated_point::rank) - members_.begin());
    }

    std::vector<evaluated_point> members_;
    evaluated_point best_;
    slot best_index_ = 0;  // of the member that was last the best
    slot worst_index_ = 0;
};

}  // namespace antiphase::detail
