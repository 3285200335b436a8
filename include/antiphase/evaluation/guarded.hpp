#pragma once

#include <antiphase/evaluation/evaluator.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// An evaluation fails if it throws or returns NaN. Without `guarded`, an exception ends the run and
// NaN ranks last.
namespace antiphase {

/// Thrown when a function under `on_failure::stop` still returns NaN after its retries.
class evaluation_failed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class on_failure { stop, worst };

namespace detail {

/// The message of the last exception that a guard caught, shared between threads.
class error_log {
public:
    std::string get_message() const {
        const std::lock_guard lock{mutex_};
        return message_;
    }

    /// Must be called from a catch block.
    void record_exception() {
        const std::lock_guard lock{mutex_};
        message_ = get_exception_text();
    }

private:
    mutable std::mutex mutex_;
    std::string message_;
};

template <search_space Space, fitness_for<Space> F>
class retrying_evaluator {
    using store = typename genotype_t<Space>::store;

public:
    using value = outcome_t<F, Space>;
    using outcome = counted_outcome<value>;

    retrying_evaluator(const Space& space, F& fitness, on_failure action, std::uint64_t max_retries,
                       error_log& errors)
        : inner_{make_evaluator(space, fitness)},
          action_{action},
          max_retries_{max_retries},
          errors_{&errors} {}

    void evaluate_block(const evaluation_job<store>& job, batch_part& remaining,
                        outcome* outcomes) {
        if constexpr (block_fitness<F>) {
            evaluate_whole_block(job, remaining, outcomes);
        } else {
            evaluate_first_genome(*this, job, remaining, outcomes);
        }
    }

    std::optional<value> evaluate_genome(const evaluation_job<store>& job,
                                         genome_range<store> genome, rng& noise,
                                         call_counter& calls) {
        return retry_until_success(
            job, calls, [&] { return inner_.evaluate_genome(job, genome, noise, calls); });
    }

private:
    /// Calls a block function once for the block, and then for each genome that failed. If the
    /// block call throws, it is not counted and every genome is evaluated alone, so that the run
    /// does not depend on how the batch was divided.
    void evaluate_whole_block(const evaluation_job<store>& job, batch_part& remaining,
                              outcome* outcomes) {
        std::vector<value> values(std::min(remaining.size, inner_.get_block_size()));
        bool has_values = true;
        try {
            batch_part block{remaining.first, values.size()};
            inner_.evaluate_block(job, block, values.data());
        } catch (const cancelled&) {
            throw;
        } catch (...) {
            has_values = false;
        }
        for (value& block_value : values) {
            call_counter calls;
            rng noise = job.get_noise(remaining.first);
            auto result = retry_until_success(job, calls, [&]() -> std::optional<value> {
                if (has_values && calls.evaluation_count == 0) {
                    calls = {1, has_nan(block_value) ? 1U : 0U, 0};
                    return std::move(block_value);
                }
                return inner_.evaluate_genome(job, job.genomes.subrange(remaining.first, 1), noise,
                                              calls);
            });
            *outcomes++ = calls.attach_to(std::move(result));
            remaining.remove_prefix(1);
        }
    }

    template <std::invocable Attempt>
    std::optional<value> retry_until_success(const evaluation_job<store>& job, call_counter& calls,
                                             Attempt attempt) {
        for (std::uint64_t retry_count = 0;; ++retry_count, ++calls.retry_count) {
            // A failure is not fatal if the budget prevents some of its retries.
            const bool is_fatal = retry_count == max_retries_ && action_ == on_failure::stop;
            try {
                if (std::optional<value> result = attempt(); result && !has_nan(*result)) {
                    return result;
                }
                if (is_fatal) {
                    throw_error<evaluation_failed>("an evaluation gave NaN, with {} retries",
                                                   retry_count);
                }
            } catch (const cancelled&) {
                throw;
            } catch (...) {
                // Without a counted call, the exception is not one of the fitness function.
                if (is_fatal || calls.evaluation_count == 0) {
                    throw;
                }
                errors_->record_exception();
            }
            if (retry_count == max_retries_ || calls.evaluation_count >= job.max_calls) {
                return std::nullopt;
            }
        }
    }

    evaluator_t<Space, F> inner_;
    on_failure action_;
    std::uint64_t max_retries_;
    error_log* errors_;
};

}  // namespace detail

/// Wraps any form of fitness function, and repeats an evaluation that throws or returns NaN. Every
/// call is counted, and none is made beyond the budget.
template <std::move_constructible F>
class guarded {
public:
    /// @param action whether the run stops or the genome ranks last when all attempts have failed
    /// @param retries the most calls after the first
    /// @throws invalid_setting unless `retries` is from 0 to 1,000,000
    guarded(F function, on_failure action, count retries = 0)
        : function_{std::move(function)},
          action_{action},
          max_retries_{retries.checked("retries", 0, 1'000'000)} {}

    /// Calls the function once, without the guard.
    template <std::destructible... Args>
        requires std::invocable<F&, Args&...>
    decltype(auto) operator()(Args&&... args) const {
        return function_(args...);
    }

    /// Returns the message of the last exception that was caught, or an empty string.
    std::string last_error() const { return errors_->get_message(); }

    std::uint64_t get_max_retries() const { return max_retries_; }
    F& get_wrapped_fitness() const { return function_; }

    template <search_space Space>
    detail::retrying_evaluator<Space, F> make_evaluator(const Space& space) const {
        return {space, function_, action_, max_retries_, *errors_};
    }

private:
    mutable F function_;
    on_failure action_;
    std::uint64_t max_retries_;
    std::shared_ptr<detail::error_log> errors_ = std::make_shared<detail::error_log>();
};

namespace detail {

/// Returns an upper bound on the calls that `fitness` makes for one genome.
template <callable F>
std::uint64_t get_max_calls([[maybe_unused]] F& fitness) {
    if constexpr (!fitness_wrapper<F>) {
        return 1;
    } else if constexpr (requires { fitness.get_max_retries(); }) {
        const std::uint64_t attempt_count = fitness.get_max_retries() + 1;
        const std::uint64_t inner_calls = get_max_calls(fitness.get_wrapped_fitness());
        return inner_calls > UINT64_MAX / attempt_count ? UINT64_MAX : attempt_count * inner_calls;
    } else {
        return UINT64_MAX;
    }
}

/// Returns the last message of the outermost guard in `fitness`, or an empty string.
template <callable F>
std::string get_last_error([[maybe_unused]] F& fitness) {
    if constexpr (!fitness_wrapper<F>) {
        return {};
    } else if constexpr (requires { fitness.last_error(); }) {
        return fitness.last_error();
    } else {
        return get_last_error(fitness.get_wrapped_fitness());
    }
}

}  // namespace detail
}  // namespace antiphase
