#pragma once

#include <antiphase/detail/clock.hpp>
#include <antiphase/evaluation/stop_request.hpp>

namespace antiphase::detail {

/// A time after which no evaluation starts. A stop request makes it expire immediately.
class deadline {
public:
    static constexpr double never = 1e300;

    deadline() = default;
    explicit deadline(double timeout_seconds, const stop_request* stop = nullptr)
        : end_time_{timeout_seconds < never ? get_monotonic_seconds() + timeout_seconds : never},
          stop_{stop} {}

    /// Returns a copy that expires no later than `time`, on the clock of `get_monotonic_seconds`.
    deadline limit_to(double time) const {
        deadline result = *this;
        result.end_time_ = time < end_time_ ? time : end_time_;
        return result;
    }

    double get_remaining_seconds() const {
        return end_time_ < never ? end_time_ - get_monotonic_seconds() : never;
    }

    bool is_set() const { return end_time_ < never || stop_ != nullptr; }
    bool is_stop_requested() const { return stop_ != nullptr && stop_->requested(); }

    bool has_expired() const {
        return is_stop_requested() || (end_time_ < never && get_monotonic_seconds() >= end_time_);
    }

    /// Up to a scheduler tick late, but cheap enough to call after every evaluation, which is the
    /// only way to stop in time when evaluations suddenly become slow.
    bool has_expired_coarsely() const {
        return is_stop_requested() || (end_time_ < never && get_coarse_seconds() >= end_time_);
    }

private:
    double end_time_ = never;
    const stop_request* stop_ = nullptr;
};

}  // namespace antiphase::detail
