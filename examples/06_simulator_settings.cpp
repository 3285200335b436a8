// Tunes the mixed-type parameters of a simulated cruise control, with a constraint on overshoot.
#include <antiphase/antiphase.hpp>

#include <algorithm>
#include <cmath>

namespace ga = antiphase;

namespace {

enum class drive_mode { economy, sport };

struct controller {
    double proportional = 1;
    double integral = 0.1;
    int period = 1;  // time steps between sensor samples
    drive_mode mode = drive_mode::economy;
    bool anti_windup = false;
};

/// Accelerates from rest to a speed of 1. The cost is the sum of error, fuel and sampling costs.
ga::constrained<double> simulate(const controller& c) {
    constexpr double time_step = 0.05;
    const double max_throttle = c.mode == drive_mode::sport ? 1.0 : 0.5;
    const double fuel_price = c.mode == drive_mode::sport ? 0.22 : 0.2;
    double speed = 0, max_speed = 0, thrust = 0, throttle = 0, error_integral = 0, cost = 0;
    for (int tick = 0; tick < 400; ++tick) {
        const double error = 1 - speed;
        if (tick % c.period == 0) {
            const double control_signal = c.proportional * error + c.integral * error_integral;
            throttle = std::clamp(control_signal, 0.0, max_throttle);
            if (!c.anti_windup || throttle == control_signal) {
                error_integral += error * time_step * c.period;
            }
            cost += 0.002;
        }
        thrust += (throttle - thrust) * time_step / 0.5;
        speed += (thrust - 0.3 * speed) * time_step;
        max_speed = std::max(max_speed, speed);
        cost += (std::abs(error) + fuel_price * throttle) * time_step;
    }
    return ga::constrained{cost}.at_most(max_speed, 1.01);
}

}  // namespace

int main() {
    const auto space = ga::parameters_of<controller>{}
                           .real("proportional", &controller::proportional, 0, 10)
                           .log_real("integral", &controller::integral, 1e-3, 10)
                           .integer("period", &controller::period, 1, 20)
                           .choice("mode", &controller::mode,
                                   {{"economy", drive_mode::economy}, {"sport", drive_mode::sport}})
                           .boolean("anti_windup", &controller::anti_windup);
    const auto result = ga::minimize(space, simulate, {.seed = 1, .evaluations = 5000});
    fmt::print("{}\n", result);
    fmt::print("The best sampling period is {} time steps.\n", result.best.period);
    return result.feasible ? 0 : 1;
}
