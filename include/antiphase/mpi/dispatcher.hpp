#pragma once

#include <antiphase/mpi/channel.hpp>
#include <antiphase/parallel/task_queue.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace antiphase::detail {

struct work_request {
    std::uint64_t id = 0;
    std::string bytes{};
    deadline time_limit{};      // for the handler
    deadline pause_time{};      // the request is skipped if it has not started by then
    bool is_mandatory = false;  // it is never skipped, so that a run always makes progress
};

struct work_reply {
    std::uint64_t id = 0;
    std::string bytes{};         // what the handler wrote, also if it then threw; none if skipped
    std::exception_ptr error{};  // from another rank, a `remote_error` or `cancelled`
};

inline bool is_cancellation(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const cancelled&) {
        return true;
    } catch (...) {
        return false;
    }
}

struct dispatcher_options {
    const stop_request* stop = nullptr;
    /// Whether rank 0 must stay free to dispatch. If not, it may execute requests between polls.
    bool is_asynchronous = false;
    /// This rank's background threads; 0 to execute requests on the calling thread.
    std::size_t thread_count = 0;
    executor_ref executor{};
};

/// The master-worker mechanism: rank 0 submits requests, and each goes to whichever rank is free.
/// An exception or a stop request on any rank makes all ranks skip the requests that have not
/// started. Between `start` and `shut_down`, the channel must not be used for anything else.
class dispatcher {
public:
    /// Executes a request and writes its reply. The first argument is the index of the thread.
    using handler = std::function<void(std::size_t, const work_request&, archive&)>;

    /// Every rank must call it.
    dispatcher(mpi::channel& channel, handler handle_request, const dispatcher_options& options)
        : channel_{&channel},
          handle_request_{std::move(handle_request)},
          local_stop_{options.stop},
          has_threads_{options.thread_count > 0},
          executes_inline_{!has_threads_ &&
                           channel.get_rank_count() <=
                               (options.is_asynchronous ? 1 : max_ranks_with_inline_execution)},
          loads_(channel.get_rank_count()),
          local_queue_{options.thread_count, options.executor} {
        std::size_t capacity = has_threads_ || channel.get_rank() == 0 ? options.thread_count : 1;
        for (const std::string& bytes : channel.exchange_messages(serialize_to_bytes(capacity))) {
            restore(capacities_.emplace_back(), bytes);
        }
        for (std::size_t index = 0, end = std::ranges::max(capacities_); index < end; ++index) {
            for (std::size_t rank = capacities_.size(); rank-- > 0;) {
                if (index < capacities_[rank]) {
                    idle_ranks_.push_back(rank);
                }
            }
        }
        slot_count_ = idle_ranks_.size() + (executes_inline_ ? 1 : 0);
    }

    dispatcher(const dispatcher&) = delete;
    dispatcher& operator=(const dispatcher&) = delete;
    ~dispatcher() { shut_down(); }

    /// Returns the number of requests that can execute at the same time.
    std::size_t get_slot_count() const { return slot_count_; }

    /// Every rank must call it. On rank 0 it returns when all are ready. The other ranks execute
    /// requests until rank 0 calls `shut_down`.
    void start() {
        channel_->exchange_messages();
        if (channel_->get_rank() == 0) {
            serving_rank_count_ = channel_->get_rank_count() - 1;
            return;
        }
        try {
            serve_requests();
        } catch (...) {
            abort_job(channel_->record_exception(std::current_exception()));
        }
    }

    /// Discards the remaining requests and replies, and releases the other ranks.
    void shut_down() {
        if (serving_rank_count_ == 0) {
            return;
        }
        drop_queued_requests();
        stop_all_ranks();
        while (wait_for_reply()) {
        }
        send_to_workers(message_type::shutdown);
        // Each rank's acknowledgement is its last message, so none is left unreceived.
        for (const backoff delay; receive_messages(), serving_rank_count_ > 0;) {
            delay.sleep();
        }
    }

    void submit_request(work_request request) {
        queued_.push_back(std::move(request));
        if (!executes_inline_) {
            poll_events();
        }
    }

    /// Returns a reply, or nothing if there is none within `timeout_seconds` or no request at all.
    std::optional<work_reply> wait_for_reply(double timeout_seconds = deadline::never) {
        const deadline timeout{timeout_seconds};
        for (const backoff delay; replies_.empty() && get_request_count() > 0;) {
            poll_events();
            if (!replies_.empty()) {
                break;
            }
            if (executes_inline_ && !queued_.empty()) {
                prefetch_requests();
                assign_request(0);
            } else if (timeout.has_expired()) {
                break;
            }
            if (std::optional<work_reply> reply = wait_for_local_reply(delay)) {
                accept_reply(0, std::move(*reply));
            }
        }
        return replies_.empty() ? std::nullopt : std::optional{pop_front(replies_)};
    }

    /// Returns the number of requests that were submitted, and neither answered nor dropped.
    std::size_t get_request_count() const {
        return queued_.size() + assigned_count_ + replies_.size();
    }

    void drop_queued_requests() { queued_.clear(); }

    /// Returns whether any rank has reported a stop request or an exception.
    bool is_stopped() const { return stopped_.requested(); }

    /// Makes every rank skip all further requests that are not mandatory.
    void stop_all_ranks() {
        if (!is_stopped()) {
            stopped_.request();
            if (channel_->get_rank() == 0) {
                send_to_workers(message_type::stop);
            } else {
                send_message(0, message_type::stop);
            }
        }
    }

private:
    // With more ranks, the waiting that rank 0 causes costs more than its share of the work.
    static constexpr std::size_t max_ranks_with_inline_execution = 8;

    enum class message_type : char { request, reply, stop, shutdown };

    struct local_task final : task_queue::task {
        local_task(const dispatcher& parent, work_request submitted)
            : owner{&parent}, request{std::move(submitted)} {}

        void run(std::size_t thread_index) override {
            if (!owner->should_skip(request)) {
                owner->handle_request_(thread_index, request, output);
            }
        }

        const dispatcher* owner;
        work_request request;
        archive output;
    };

    template <std::movable T>
    static T pop_front(std::deque<T>& items) {
        T front = std::move(items.front());
        items.pop_front();
        return front;
    }

    bool should_skip(const work_request& request) const {
        return !request.is_mandatory && (is_stopped() || request.pause_time.has_expired());
    }

    void check_local_stop() {
        if (local_stop_ != nullptr && local_stop_->requested()) {
            stop_all_ranks();
        }
    }

    /// A message is its payload, its fields, the size of the payload and its type.
    template <std::destructible... Fields>
    void send_message(std::size_t rank, message_type type, std::string payload = {},
                      Fields... fields) {
        std::size_t payload_size = payload.size();
        payload += serialize_to_bytes(fields..., payload_size, type);
        channel_->send_message(rank, payload);
    }

    void send_to_workers(message_type type) {
        for (std::size_t rank = 1; rank < channel_->get_rank_count(); ++rank) {
            send_message(rank, type);
        }
    }

    void receive_messages() {
        while (std::optional<mpi::channel::message> message = channel_->poll_message()) {
            std::pair<std::size_t, message_type> trailer;
            const std::string_view bytes = message->bytes;
            restore(trailer, bytes.substr(bytes.size() - sizeof(std::size_t) - 1));
            const auto [payload_size, type] = trailer;
            archive fields{bytes.substr(payload_size)};
            std::string payload{bytes.substr(0, payload_size)};
            if (type == message_type::request) {
                receive_request(fields, std::move(payload));
            } else if (type == message_type::reply) {
                receive_reply(message->source_rank, fields, std::move(payload));
            } else if (type == message_type::shutdown) {
                --serving_rank_count_;
            } else if (channel_->get_rank() == 0) {
                stop_all_ranks();
            } else {
                stopped_.request();
            }
        }
    }

    /// Assigns the oldest queued request. Deadlines travel as durations, because clocks differ.
    void assign_request(std::size_t rank) {
        work_request request = pop_front(queued_);
        if (rank == 0) {
            local_queue_.submit(std::make_unique<local_task>(*this, std::move(request)));
        } else {
            send_message(rank, message_type::request, std::move(request.bytes), request.id,
                         request.time_limit.get_remaining_seconds(),
                         request.pause_time.get_remaining_seconds(), request.is_mandatory);
        }
        ++loads_[rank];
        ++assigned_count_;
    }

    void receive_request(archive& fields, std::string payload) {
        work_request request{.bytes = std::move(payload)};
        double limit_seconds = 0;
        double pause_seconds = 0;
        fields(request.id, limit_seconds, pause_seconds, request.is_mandatory);
        request.time_limit = deadline{limit_seconds, local_stop_};
        request.pause_time = deadline{pause_seconds, local_stop_};
        local_queue_.submit(std::make_unique<local_task>(*this, std::move(request)));
    }

    void send_reply(work_reply reply) {
        const bool is_cancelled = reply.error && is_cancellation(reply.error);
        send_message(0, message_type::reply, std::move(reply.bytes), reply.id, is_cancelled,
                     reply.error && !is_cancelled ? channel_->record_exception(reply.error) : "");
    }

    void receive_reply(std::size_t rank, archive& fields, std::string payload) {
        work_reply reply{.bytes = std::move(payload)};
        bool is_cancelled = false;
        std::string error_message;
        fields(reply.id, is_cancelled, error_message);
        if (is_cancelled) {
            reply.error = std::make_exception_ptr(cancelled{});
        } else if (!error_message.empty()) {
            reply.error = std::make_exception_ptr(mpi::remote_error{error_message});
        }
        accept_reply(rank, std::move(reply));
    }

    void accept_reply(std::size_t rank, work_reply reply) {
        --assigned_count_;
        if (--loads_[rank] < capacities_[rank]) {
            idle_ranks_.push_back(rank);
        }
        if (reply.error) {
            stop_all_ranks();
        }
        replies_.push_back(std::move(reply));
    }

    /// Waits for one delay, or less if a request of this rank finishes. A rank without threads
    /// executes the request here.
    std::optional<work_reply> wait_for_local_reply(const backoff& delay) {
        if (local_queue_.get_task_count() == 0) {
            delay.sleep();
            return std::nullopt;
        }
        const auto finished = local_queue_.wait_for_task(delay.get_delay_seconds());
        if (!finished) {
            return std::nullopt;
        }
        const auto& task = static_cast<const local_task&>(*finished);
        return work_reply{task.request.id, task.output.written(), task.error};
    }

    /// On rank 0: collects the replies that are ready, and gives every idle rank a request.
    void poll_events() {
        check_local_stop();
        receive_messages();
        while (has_threads_ && loads_[0] > 0) {
            std::optional<work_reply> reply = wait_for_local_reply({});
            if (!reply) {
                break;
            }
            accept_reply(0, std::move(*reply));
        }
        // If rank 0 executes requests inline, the last one is its own.
        for (const std::size_t reserved_count = executes_inline_ ? 1 : 0; !queued_.empty();) {
            if (should_skip(queued_.front())) {
                replies_.push_back({pop_front(queued_).id});
            } else if (!idle_ranks_.empty() && queued_.size() > reserved_count) {
                assign_request(pop_front(idle_ranks_));
            } else {
                break;
            }
        }
    }

    /// Gives each rank a second request, to execute while rank 0 is busy. The last requests are
    /// not queued behind others.
    void prefetch_requests() {
        for (std::size_t rank = 1; rank < loads_.size() && queued_.size() > loads_.size(); ++rank) {
            if (loads_[rank] == capacities_[rank]) {
                assign_request(rank);
            }
        }
    }

    void serve_requests() {
        serving_rank_count_ = 1;
        for (backoff delay; receive_messages(), serving_rank_count_ > 0;) {
            std::optional<work_reply> reply = wait_for_local_reply(delay);
            check_local_stop();
            if (reply) {
                if (reply->error) {
                    stopped_.request();  // rank 0 learns of it from the reply
                }
                send_reply(std::move(*reply));
                delay = {};
            }
        }
        send_message(0, message_type::shutdown);
    }

    mpi::channel* channel_;
    handler handle_request_;
    const stop_request* local_stop_;
    stop_request stopped_;
    bool has_threads_;
    bool executes_inline_;
    std::size_t slot_count_ = 0;
    std::size_t serving_rank_count_ = 0;  // a worker counts only itself

    // These are used on rank 0.
    std::vector<std::size_t> capacities_;  // for each rank, its concurrent requests
    std::vector<std::size_t> loads_;       // for each rank, its unanswered requests
    std::deque<std::size_t> idle_ranks_;   // one entry for each unused unit of capacity
    std::size_t assigned_count_ = 0;
    std::deque<work_request> queued_;
    std::deque<work_reply> replies_;

    task_queue local_queue_;  // last, so that its threads end first
};

}  // namespace antiphase::detail
