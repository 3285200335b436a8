#pragma once

#include <antiphase/core/progress.hpp>
#include <antiphase/core/scores.hpp>
#include <antiphase/detail/has_member.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace antiphase {

struct contest;

/// When a policy's `prepare` hook is called.
enum class hook_phase {
    on_initialize,  ///< once before the run, to collect `requires_progress` and `parameter_count`
    before_variation,  ///< before each step
    after_evaluation   ///< crossovers and mutations only, when the offspring have their grades
};

/// The argument of a policy's `prepare` hook. Most policies need only the `progress` base; one that
/// wraps another passes the whole object on with `antiphase::prepare`.
struct preparation : progress {
    hook_phase phase = hook_phase::before_variation;
    std::span<slot> parent_indices{};  ///< of the offspring; for crossovers and mutations
    double crossover_rate = 0;
    std::uint64_t key = 0;  ///< seeds a random stream that belongs to this step
    /// `parameter_count` inherited values for each row of the offspring's store.
    double* strategy_parameters = nullptr;
    std::size_t parameter_count = 0;
    std::size_t next_parameter_index = 0;  ///< a self-adaptive control claims it and increments it
    std::size_t first_child = 0;           ///< the row of the first offspring in their store
    const contest* outcome = nullptr;      ///< set in `after_evaluation`
    /// Set by a policy in `on_initialize`. If none sets it, the other phases are skipped.
    bool requires_progress = false;
};

namespace detail {
ANTIPHASE_DEFINE_HAS_MEMBER(prepare);
}  // namespace detail

/// Calls `policy.prepare`, if the policy has one. A `prepare(const progress&)` is called only in
/// `before_variation`, and a `prepare(preparation&)` in every phase.
template <std::copy_constructible Policy>
void prepare(Policy& policy, preparation& context) {
    if constexpr (requires(const progress& state) { policy.prepare(state); }) {
        context.requires_progress = true;
        if (context.phase == hook_phase::before_variation) {
            policy.prepare(context);
        }
    } else if constexpr (requires { policy.prepare(context); }) {
        policy.prepare(context);
    } else {
        static_assert(!detail::has_member_prepare<Policy>,
                      "a policy's prepare must be callable as (const antiphase::progress&)");
    }
}

}  // namespace antiphase
