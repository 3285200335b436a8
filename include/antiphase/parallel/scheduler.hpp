#pragma once

#include <antiphase/core/batch_part.hpp>
#include <antiphase/core/settings.hpp>
#include <antiphase/detail/function_ref.hpp>
#include <antiphase/parallel/executor.hpp>
#include <antiphase/parallel/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>
#include <vector>

namespace antiphase::detail {

/// Distributes a range of items over threads where that is faster. The distribution never changes a
/// result.
class scheduler {
public:
    /// Processes `remaining` from its front, and removes the completed items. It may stop early.
    using task = function_ref<void, std::size_t /*worker*/, batch_part& /*remaining*/>;
    using completion_handler = function_ref<void, batch_part>;

    /// The measured duration of one kind of item.
    struct cost_estimate {
        double item_seconds = 1;  // pessimistic until measured
        unsigned run_count = 0;
    };

    ANTIPHASE_COLD scheduler(count threads, executor_ref executor)
        : executor_{executor},
          pool_{executor ? 1 : resolve_thread_count(threads.checked("threads", 0, 4096))},
          unfinished_(
              executor ? count{executor.concurrency()}.checked("an executor's concurrency", 1, 4096)
                       : pool_.size()) {}

    std::size_t get_worker_count() const { return unfinished_.size(); }

    /// Runs `process` over `items` in chunks of at least `min_chunk_size`, and calls `on_completed`
    /// for each run of completed items in ascending order. It then rethrows the exception of the
    /// earliest item that threw, if any did.
    ANTIPHASE_NOINLINE void run(batch_part items, std::size_t min_chunk_size, cost_estimate& cost,
                                task process, completion_handler on_completed) {
        const std::size_t worker_count = get_worker_count();
        const bool is_parallel =
            worker_count > 1 && items.size > min_chunk_size &&
            static_cast<double>(items.size) * cost.item_seconds > min_parallel_seconds;
        // Reading the clock is significant for work that is too short to parallelize.
        const bool is_timed = is_parallel || (worker_count > 1 && cost.run_count++ % 8 == 0);
        const double start_time = is_timed ? get_monotonic_seconds() : 0;
        const std::size_t chunk_size =
            is_parallel ? std::max(min_chunk_size, get_chunk_size(items.size, cost)) : items.size;
        next_index_.store(items.first, std::memory_order_relaxed);
        is_halted_.store(false, std::memory_order_relaxed);
        const auto run_worker = [&](std::size_t worker) {
            process_chunks(worker, chunk_size, items.get_end(), process);
        };
        if (is_parallel && executor_) {
            executor_.run(worker_count, run_worker);
        } else if (is_parallel) {
            pool_.run_job(run_worker);
        } else {
            run_worker(0);
        }
        if (is_timed) {
            cost.item_seconds = (get_monotonic_seconds() - start_time) *
                                static_cast<double>(is_parallel ? worker_count : 1) /
                                static_cast<double>(items.size);
        }
        report_completed(items.first, std::min<std::size_t>(next_index_, items.get_end()),
                         on_completed);
    }

private:
    static constexpr double min_parallel_seconds = 20e-6;

    struct unfinished_chunk {
        batch_part items{0, 0};
        std::exception_ptr error;
    };

    static std::size_t resolve_thread_count(std::size_t threads) {
        return threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
    }

    /// About two microseconds of work: long compared with claiming a chunk, and short compared with
    /// a batch.
    std::size_t get_chunk_size(std::size_t item_count, const cost_estimate& cost) const {
        return std::min(1 + static_cast<std::size_t>(2e-6 / cost.item_seconds),
                        1 + item_count / (4 * get_worker_count()));
    }

    ANTIPHASE_COLD void process_chunks(std::size_t worker, std::size_t chunk_size, std::size_t end,
                                       task process) {
        while (!is_halted_) {
            const std::size_t first = next_index_.fetch_add(chunk_size);
            if (first >= end) {
                return;
            }
            batch_part chunk{first, std::min(chunk_size, end - first)};
            try {
                process(worker, chunk);
            } catch (...) {
                unfinished_[worker].error = std::current_exception();
            }
            if (chunk.size > 0) {
                unfinished_[worker].items = chunk;
                is_halted_ = true;
            }
        }
    }

    /// Reports [first, end) without the unfinished chunks.
    ANTIPHASE_COLD void report_completed(std::size_t first, std::size_t end,
                                         completion_handler on_completed) {
        std::exception_ptr error;
        while (first < end) {
            unfinished_chunk sentinel{{end, 0}, nullptr};
            unfinished_chunk* gap = &sentinel;
            for (unfinished_chunk& chunk : unfinished_) {
                gap = chunk.items.size > 0 && chunk.items.first < gap->items.first ? &chunk : gap;
            }
            if (gap->items.first > first) {
                on_completed({first, gap->items.first - first});
            }
            first = gap->items.get_end();
            error = error ? error : gap->error;
            *gap = {};
        }
        if (error) {
            std::rethrow_exception(error);
        }
    }

    executor_ref executor_;
    thread_pool pool_;
    std::vector<unfinished_chunk> unfinished_;  // one for each worker
    alignas(64) std::atomic<std::size_t> next_index_ = 0;
    std::atomic<bool> is_halted_ = false;
};

}  // namespace antiphase::detail
