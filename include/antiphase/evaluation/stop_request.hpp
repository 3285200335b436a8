#pragma once

#include <atomic>

namespace antiphase {

/// Ends a run from another thread or from a signal handler. No evaluation starts after the request,
/// and the run returns its best result so far.
class stop_request {
public:
    void request() noexcept { requested_.store(true, std::memory_order_relaxed); }
    bool requested() const noexcept { return requested_.load(std::memory_order_relaxed); }

private:
    std::atomic<bool> requested_ = false;
};

/// An evaluation that sees a stop request may throw this to abort. It then counts neither as an
/// evaluation nor as a failure, and the run ends with `stop_reason::request`.
struct cancelled {};

}  // namespace antiphase
