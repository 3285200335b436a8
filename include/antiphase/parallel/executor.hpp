#pragma once

#include <antiphase/detail/function_ref.hpp>

#include <concepts>
#include <cstddef>

namespace antiphase {

using executor_task = detail::function_ref<void, std::size_t>;

/// A user's thread pool. `run(n, task)` calls `task(0)` to `task(n - 1)`, with any degree of
/// concurrency, and returns when all have returned. No task throws or depends on another's start.
template <class E>
concept executor = requires(E& pool, std::size_t task_count, const executor_task& task) {
    { pool.concurrency() } -> std::convertible_to<std::size_t>;
    pool.run(task_count, task);
};

/// A non-owning reference to an executor of any type, or to none.
class executor_ref {
public:
    executor_ref() = default;

    template <executor E>
        requires(!std::same_as<const E, const executor_ref>)
    executor_ref(E& pool)
        : pool_{&pool},
          concurrency_{static_cast<std::size_t>(pool.concurrency())},
          run_{[](const void* erased, std::size_t task_count, const executor_task& task) {
              const_cast<E*>(static_cast<const E*>(erased))->run(task_count, task);
          }} {}

    explicit operator bool() const { return pool_ != nullptr; }
    std::size_t concurrency() const { return concurrency_; }

    void run(std::size_t task_count, const executor_task& task) const {
        run_(pool_, task_count, task);
    }

private:
    const void* pool_ = nullptr;
    std::size_t concurrency_ = 0;
    void (*run_)(const void*, std::size_t, const executor_task&) = nullptr;
};

}  // namespace antiphase
