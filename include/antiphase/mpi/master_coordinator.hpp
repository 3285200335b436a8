#pragma once

#include <antiphase/engine/run.hpp>
#include <antiphase/mpi/dispatcher.hpp>
#include <antiphase/serialization/engine_state.hpp>

#include <cstdint>
#include <utility>

namespace antiphase::detail {

/// Copies rank 0's engine to the other ranks.
/// @throws checkpoint_error if this rank's recipe differs from rank 0's
template <recipe Recipe, direction_type Direction>
void broadcast_engine(mpi::channel& channel, engine<Recipe, Direction>& run) {
    auto& core = run.get_core();
    try {
        broadcast_values(channel, run, core.resumed_evaluations, core.verification_evaluations);
    } catch (const checkpoint_error& error) {
        if (channel.get_rank() == 0) {
            throw;
        }
        throw_error<checkpoint_error>("cannot load the run of rank 0: {}", error.what());
    }
}

/// The coordinator of a run whose engine is on rank 0 alone.
template <callable Engine>
class master_coordinator : public single_engine {
public:
    master_coordinator(mpi::channel& channel, dispatcher& requests, Engine& run)
        : channel_{&channel}, dispatcher_{&requests}, run_{&run} {}

    /// On the other ranks, it returns when the run has ended.
    void share_initial_state() {
        broadcast_engine(*channel_, *run_);  // which also compares the recipes
        dispatcher_->start();
    }

    /// Another rank's stop request counts like a local one: once there is an evaluation.
    stop_reason agree_on(stop_reason reason) const {
        return reason == stop_reason::none && dispatcher_->is_stopped() && run_->evaluations() > 0
                   ? stop_reason::request
                   : reason;
    }

private:
    mpi::channel* channel_;
    dispatcher* dispatcher_;
    Engine* run_;
};

}  // namespace antiphase::detail
