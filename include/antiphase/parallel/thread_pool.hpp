#pragma once

#include <antiphase/detail/compiler.hpp>
#include <antiphase/detail/function_ref.hpp>
#include <antiphase/evaluation/deadline.hpp>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace antiphase::detail {

/// Threads that run one job at a time together with the caller. Each run has its own pool, so a run
/// inside a fitness function never waits for the threads of the enclosing run.
class thread_pool {
public:
    using job = function_ref<void, std::size_t>;

    ANTIPHASE_COLD explicit thread_pool(std::size_t thread_count) : threads_(thread_count - 1) {}
    thread_pool(const thread_pool&) = delete;
    thread_pool& operator=(const thread_pool&) = delete;

    ANTIPHASE_COLD ~thread_pool() {
        epoch_ = shutdown_epoch;
        notify_waiters();
        for (std::size_t i = 0; i < started_count_; ++i) {
            threads_[i].join();
        }
    }

    std::size_t size() const { return threads_.size() + 1; }

    /// Calls `function(0)`, and `function(i)` on each thread i that wakes before that call returns.
    /// `function` must not throw.
    ANTIPHASE_COLD void run_job(job function) {
        for (; started_count_ < threads_.size(); ++started_count_) {
            threads_[started_count_] =
                std::thread{[this, worker = started_count_ + 1] { run_worker(worker); }};
        }
        job_ = &function;
        ++epoch_;
        notify_waiters();
        function(0);
        ++epoch_;
        wait_until([this] { return active_count_ == 0; });
    }

private:
    static constexpr std::uint64_t shutdown_epoch = UINT64_MAX;

    // A job is available while `epoch_` is odd.
    ANTIPHASE_COLD void run_worker(std::size_t worker) {
        for (std::uint64_t last_epoch = 0;;) {
            std::uint64_t epoch = 0;
            wait_until([&] {
                epoch = epoch_;
                return epoch != last_epoch && epoch % 2 == 1;
            });
            if (epoch == shutdown_epoch) {
                return;
            }
            last_epoch = epoch;
            ++active_count_;
            if (epoch_ == epoch) {
                (*job_)(worker);
            }
            --active_count_;
            notify_waiters();
        }
    }

    // Spins for about as long as waking from sleep takes, which spans the gap between two short
    // generations, and then sleeps.
    ANTIPHASE_COLD void wait_until(function_ref<bool> is_ready) {
        for (const deadline spin{100e-6}; !spin.has_expired();) {
            if (is_ready()) {
                return;
            }
        }
        std::unique_lock lock{mutex_};
        ++waiter_count_;
        while (!is_ready()) {
            condition_.wait(lock);
        }
        --waiter_count_;
    }

    ANTIPHASE_COLD void notify_waiters() {
        if (waiter_count_ > 0) {
            const std::lock_guard lock{mutex_};
            condition_.notify_all();
        }
    }

    std::vector<std::thread> threads_;
    std::size_t started_count_ = 0;
    const job* job_ = nullptr;
    std::atomic<std::uint64_t> epoch_ = 0;
    std::atomic<std::size_t> active_count_ = 0;
    std::atomic<std::size_t> waiter_count_ = 0;
    std::mutex mutex_;
    std::condition_variable condition_;
};

}  // namespace antiphase::detail
