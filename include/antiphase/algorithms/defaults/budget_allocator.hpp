#pragma once

#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/strict_double.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Divides evaluations among methods by weighted fair queueing: each has a clock that advances with
/// its evaluations, and the earliest goes next. The clock of a method runs faster for each other
/// one that has succeeded since it did, and much slower while it leads.
template <std::size_t MethodCount>
class budget_allocator {
public:
    static constexpr std::size_t no_leader = MethodCount;

    std::size_t get_leader() const { return leader_; }
    void set_leader(std::size_t method) { leader_ = method; }

    /// Returns the fraction of its base weight that `method` has.
    strict_double get_share(std::size_t method) const {
        strict_double share = 1;
        for (const std::uint64_t success : successes_) {
            share *= success > successes_[method] ? share_decay : 1;
        }
        return fmax(share, min_share);
    }

    void record_success(std::size_t method) { successes_[method] = ++success_count_; }

    /// Charges `method` for an evaluation.
    /// @param cost in generations of one evaluation for each variable, divided by its base weight
    void charge(std::size_t method, strict_double cost) {
        clocks_[method] +=
            cost / (method == leader_ ? strict_double{leader_weight} : get_share(method));
    }

    /// Returns the method that goes next among those in `mask`, which must not be empty.
    /// @param advances_others whether those not in `mask` save up no claim meanwhile
    std::size_t choose(std::uint64_t mask, bool advances_others) {
        std::size_t earliest = MethodCount;
        for (std::size_t method = 0; method < MethodCount; ++method) {
            if ((mask >> method & 1) != 0 &&
                (earliest == MethodCount || clocks_[method] < clocks_[earliest])) {
                earliest = method;
            }
        }
        for (std::size_t method = 0; advances_others && method < MethodCount; ++method) {
            clocks_[method] = fmax(clocks_[method], clocks_[earliest]);
        }
        return (mask >> leader_ & 1) != 0 && clocks_[leader_] < clocks_[earliest] + leader_credit
                   ? leader_
                   : earliest;
    }

    void serialize(serializer auto& archive) {
        archive(clocks_, successes_, success_count_, leader_);
        archive.require(leader_ <= no_leader, "the leading method does not exist");
    }

private:
    /// The leader gets most evaluations, but one that only creeps cannot starve the others.
    static constexpr double leader_weight = 32;
    /// How far its clock may be ahead, so that a descent that ends soon is not interrupted.
    static constexpr double leader_credit = 10;
    /// A method that has not succeeded keeps a share, since some pay off only after a long time.
    static constexpr double share_decay = 0.5;
    static constexpr double min_share = 0.1;

    std::array<strict_double, MethodCount> clocks_{};
    std::array<std::uint64_t, MethodCount> successes_{};  // the number of each one's last success
    std::uint64_t success_count_ = 0;
    std::size_t leader_ = no_leader;
};

}  // namespace antiphase::detail
