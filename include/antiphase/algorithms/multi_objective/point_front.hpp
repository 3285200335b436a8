#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace antiphase::detail {

/// All evaluations of a short multi-objective run, and which of them no other dominates. A point's
/// `outcome` has its costs and then its violation.
class point_front {
public:
    const std::vector<evaluated_point>& get_points() const { return points_; }

    /// Returns the indices of the non-dominated feasible points or, without any, of the least
    /// violation.
    const std::vector<slot>& get_front() const { return front_; }

    ANTIPHASE_NOINLINE void add_point(const evaluated_point& point) {
        points_.push_back(point);
        if (point.rank != failed_grade && std::ranges::none_of(front_, [&](slot index) {
                return dominates_weakly(points_[index], point);
            })) {
            std::erase_if(front_,
                          [&](slot index) { return dominates_weakly(point, points_[index]); });
            front_.push_back(static_cast<slot>(points_.size() - 1));
        }
    }

    /// Sets `members` to at most `count` points: those of the front, and then the latest others.
    ANTIPHASE_NOINLINE void select_members(std::size_t count,
                                           std::vector<evaluated_point>& members) const {
        members.resize(std::min(count, points_.size()));
        const std::size_t front_count = std::min(members.size(), front_.size());
        for (std::size_t k = 0; k < front_count; ++k) {
            members[k] = points_[front_[k * front_.size() / front_count]];
        }
        for (std::size_t k = front_count, index = points_.size(); k < members.size();) {
            if (!std::binary_search(front_.begin(), front_.end(), --index)) {
                members[k++] = points_[index];
            }
        }
    }

    void serialize(serializer auto& archive, std::size_t dimension) {
        std::vector<evaluated_point> stored = points_;
        archive(stored);
        require_dimension(archive, stored, dimension);
        if (archive.loading()) {
            *this = {};
            for (const evaluated_point& point : stored) {
                add_point(point);
            }
        }
    }

private:
    static bool dominates_weakly(const evaluated_point& a, const evaluated_point& b) {
        if (!is_feasible(a.rank) || !is_feasible(b.rank)) {
            return a.rank <= b.rank;
        }
        for (std::size_t k = 0; k + 1 < std::min(a.outcome.size(), b.outcome.size()); ++k) {
            if (to_grade(a.outcome[k]) > to_grade(b.outcome[k])) {
                return false;
            }
        }
        return true;
    }

    std::vector<evaluated_point> points_;
    std::vector<slot> front_;  // ascending
};

}  // namespace antiphase::detail
