#pragma once

#include <antiphase/detail/compiler.hpp>
#include <antiphase/evaluation/deadline.hpp>
#include <antiphase/parallel/executor.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace antiphase::detail {

/// Runs tasks in the background in the order of submission, and returns them as they finish. All
/// members must be called from one thread.
class task_queue {
public:
    struct task {
        virtual ~task() = default;
        virtual void run(std::size_t worker) = 0;

        std::exception_ptr error;  // what `run` threw
    };

    /// @param worker_count 0 to run each task on the calling thread, inside `wait_for_task`
    /// @param executor if set, it runs the workers; it is called once, from a background thread
    task_queue(std::size_t worker_count, executor_ref executor)
        : worker_count_{worker_count}, executor_{executor} {}

    task_queue(const task_queue&) = delete;
    task_queue& operator=(const task_queue&) = delete;

    ANTIPHASE_COLD ~task_queue() {
        {
            const std::lock_guard lock{mutex_};
            is_closed_ = true;
        }
        task_submitted_.notify_all();
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    /// Returns the number of tasks that were submitted and have been neither returned nor dropped.
    std::size_t get_task_count() const { return task_count_; }

    ANTIPHASE_COLD void submit(std::unique_ptr<task> new_task) {
        if (executor_ && worker_count_ > 0 && threads_.empty()) {
            threads_.emplace_back([this] { run_executor(); });
        } else if (!executor_ && threads_.size() < std::min(worker_count_, task_count_ + 1)) {
            threads_.emplace_back([this, worker = threads_.size()] { run_worker(worker); });
        }
        const std::lock_guard lock{mutex_};
        queued_.push_back(std::move(new_task));
        ++task_count_;
        task_submitted_.notify_one();
    }

    /// Returns a finished task, or null if there is none within `timeout_seconds` or none at all.
    ANTIPHASE_COLD std::unique_ptr<task> wait_for_task(double timeout_seconds = deadline::never) {
        std::unique_lock lock{mutex_};
        if (worker_count_ == 0 && !queued_.empty()) {
            run_next_task(lock, 0);
        }
        const auto is_ready = [this] {
            return !finished_.empty() || task_count_ == 0 || executor_error_;
        };
        if (timeout_seconds < max_timeout_seconds) {
            task_finished_.wait_for(lock, std::chrono::duration<double>{timeout_seconds}, is_ready);
        } else {
            task_finished_.wait(lock, is_ready);
        }
        if (finished_.empty() && executor_error_ && task_count_ > 0) {
            std::rethrow_exception(executor_error_);
        }
        if (finished_.empty()) {
            return nullptr;
        }
        --task_count_;
        return pop_front(finished_);
    }

    /// Drops the tasks that have not started.
    ANTIPHASE_COLD void drop_queued_tasks() {
        const std::lock_guard lock{mutex_};
        task_count_ -= queued_.size();
        queued_.clear();
    }

private:
    using task_list = std::vector<std::unique_ptr<task>>;

    static constexpr double max_timeout_seconds = 1e9;  // within the range of the clock

    static std::unique_ptr<task> pop_front(task_list& tasks) {
        std::unique_ptr<task> front = std::move(tasks.front());
        tasks.erase(tasks.begin());
        return front;
    }

    ANTIPHASE_COLD void run_executor() {
        try {
            executor_.run(worker_count_, [this](std::size_t worker) { run_worker(worker); });
        } catch (...) {
            const std::lock_guard lock{mutex_};
            executor_error_ = std::current_exception();
            task_finished_.notify_one();
        }
    }

    ANTIPHASE_COLD void run_worker(std::size_t worker) {
        std::unique_lock lock{mutex_};
        while (!is_closed_) {
            if (queued_.empty()) {
                task_submitted_.wait(lock);
            } else {
                run_next_task(lock, worker);
            }
        }
    }

    ANTIPHASE_COLD void run_next_task(std::unique_lock<std::mutex>& lock, std::size_t worker) {
        std::unique_ptr<task> next = pop_front(queued_);
        lock.unlock();
        try {
            next->run(worker);
        } catch (...) {
            next->error = std::current_exception();
        }
        lock.lock();
        finished_.push_back(std::move(next));
        task_finished_.notify_one();
    }

    std::size_t worker_count_;
    executor_ref executor_;
    std::vector<std::thread> threads_;
    std::size_t task_count_ = 0;
    std::mutex mutex_;  // guards the members below
    std::condition_variable task_submitted_;
    std::condition_variable task_finished_;
    task_list queued_;
    task_list finished_;
    std::exception_ptr executor_error_;
    bool is_closed_ = false;
};

}  // namespace antiphase::detail
