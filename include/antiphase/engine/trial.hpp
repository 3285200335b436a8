#pragma once

#include <antiphase/core/serializer.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace antiphase {

enum class trial_status : std::uint64_t {
    ok,
    infeasible,  ///< it has a value, and violates a constraint
    failed       ///< it gave NaN or threw, after any retries
};

constexpr std::string_view to_string(trial_status status) {
    constexpr std::string_view names[] = {"ok", "infeasible", "failed"};
    return names[static_cast<std::size_t>(status)];
}

/// The finished evaluation of one genome, as an observer's `record_trial` receives it.
struct trial {
    std::uint64_t id = 0;  ///< ascending from 1, in the order of completion
    trial_status status = trial_status::failed;
    /// The value of each named parameter, real or integer; NaN if it is inactive.
    std::vector<double> parameters{};
    std::string genome{};               ///< the genome as text, in any other space
    std::vector<double> objectives{};   ///< empty if it failed
    std::vector<double> constraints{};  ///< the signed excess over each; above 0 is a violation
    double violation = 0;
    std::uint64_t call_count = 1;  ///< including retries and local search
    double duration = 0;           ///< in seconds; for a `batch` function, the mean over its call
    double elapsed = 0;            ///< seconds from the start of the run to the end of this trial

    void serialize(serializer auto& archive) {
        archive(id, status, parameters, genome, objectives, constraints, violation, call_count,
                duration, elapsed);
        archive.require(status <= trial_status::failed, "a trial has an unknown status");
    }
};

}  // namespace antiphase
