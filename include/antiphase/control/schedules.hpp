#pragma once

#include <antiphase/control/control.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <algorithm>
#include <cstdint>

namespace antiphase {
namespace detail {

/// Interpolation between two values over a number of generations, or over the budget of the run.
class schedule_base {
public:
    /// A schedule over the budget of the run.
    /// @param from, to the initial and final values
    /// @throws invalid_setting if `from` or `to` is not finite
    schedule_base(double from, double to)
        : from_{check_finite("schedule start value", from)},
          to_{check_finite("schedule end value", to)} {}
    /// A schedule of fixed length.
    /// @param from, to the initial and final values
    /// @param generations the generation at which `to` is reached
    /// @throws invalid_setting if `from` or `to` is not finite, or `generations` is less than 1
    schedule_base(double from, double to, count generations) : schedule_base{from, to} {
        generations_ = generations.checked("schedule generations", 1);
    }

    double low() const { return std::min(from_, to_); }
    double high() const { return std::max(from_, to_); }

protected:
    /// Calls `interpolate(fraction)` only for a fraction in (0, 1), so both endpoints are exact.
    template <std::invocable<double> Interpolate>
    double compute_value(const progress& state, Interpolate interpolate) const {
        const double fraction = generations_ == 0
                                    ? rounded(state.spent)
                                    : divide_exactly(static_cast<double>(state.generation),
                                                     static_cast<double>(generations_));
        return fraction <= 0   ? from_
               : fraction >= 1 ? to_
                               : std::clamp(interpolate(fraction), low(), high());
    }

    void serialize_settings(serializer auto& archive, const char* shape) const {
        archive.setting("schedule", shape);
        archive.setting("the end of a schedule", to_);
        archive.setting("the generations of a schedule", generations_);
    }

    double from_;
    double to_;
    std::uint64_t generations_ = 0;
};

}  // namespace detail

/// A linear schedule: `linear{from, to}` or `linear{from, to, generations}`. The value remains `to`
/// after the end of the schedule.
struct linear : detail::schedule_base {
    using schedule_base::schedule_base;

    /// Returns the value at `state`.
    double operator()(const progress& state) const {
        return compute_value(state, [this](double fraction) {
            return from_ + detail::rounded(fraction * (to_ - from_));
        });
    }

    void serialize(serializer auto& archive) { serialize_settings(archive, "linear"); }
};

/// A geometric schedule, with the constructors of `linear`. They also throw `invalid_setting` if
/// `from` or `to` is not positive.
class exponential : public detail::schedule_base {
public:
    using schedule_base::schedule_base;

    /// Returns the value at `state`.
    double operator()(const progress& state) const {
        return compute_value(state, [this](double fraction) {
            return from_ * detail::portable::exp(detail::rounded(fraction * log_ratio_));
        });
    }

    void serialize(serializer auto& archive) { serialize_settings(archive, "exponential"); }

private:
    double log_ratio_ =
        detail::portable::log(detail::check_positive("exponential schedule end value", to_)) -
        detail::portable::log(detail::check_positive("exponential schedule start value", from_));
};

}  // namespace antiphase
