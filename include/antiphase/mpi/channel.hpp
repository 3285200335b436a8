#pragma once

#include <antiphase/mpi/session.hpp>
#include <antiphase/serialization/archive.hpp>

#include <climits>
#include <concepts>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace antiphase {
namespace mpi {

/// Carries messages of bytes on a duplicate of a communicator, so that they cannot be confused with
/// the program's own. A failed MPI call aborts the job.
class channel {
public:
    struct message {
        std::size_t source_rank;
        std::string bytes;
    };

    /// Every rank of `communicator` must call it.
    /// @param communicator the participating ranks
    /// @throws invalid_setting if `communicator` is `MPI_COMM_NULL`
    /// @throws std::logic_error if MPI is not initialized, or its thread level forbids calls from
    /// this thread
    explicit channel(MPI_Comm communicator)
        : communicator_{detail::duplicate_communicator(check_caller(communicator))},
          rank_{static_cast<std::size_t>(detail::get_mpi_rank(communicator_))},
          rank_count_{static_cast<std::size_t>(detail::get_mpi_size(communicator_))} {}

    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;

    ~channel() {
        for (pending_send& pending : pending_sends_) {
            detail::wait_until_complete(pending.request);
        }
        ANTIPHASE_CALL_MPI(MPI_Comm_free, &communicator_);
    }

    std::size_t get_rank() const { return rank_; }
    std::size_t get_rank_count() const { return rank_count_; }

    /// Sends a message without waiting for its receiver.
    /// @param target_rank the receiver
    /// @param bytes the message, which is copied
    /// @throws std::length_error if it exceeds 2 GiB
    void send_message(std::size_t target_rank, std::string_view bytes) {
        const int size = check_size(bytes.size());
        std::erase_if(pending_sends_,
                      [](pending_send& pending) { return detail::is_complete(pending.request); });
        pending_send& pending = pending_sends_.emplace_back(
            std::vector<char>(bytes.begin(), bytes.end()), MPI_REQUEST_NULL);
        ANTIPHASE_CALL_MPI(MPI_Isend, pending.bytes.data(), size, MPI_BYTE,
                           static_cast<int>(target_rank), 0, communicator_, &pending.request);
    }

    /// Returns a message from any rank, or nothing if none has arrived.
    std::optional<message> poll_message() const {
        MPI_Status status;
        if (!detail::probe_message(communicator_, &status)) {
            return std::nullopt;
        }
        int size = 0;
        ANTIPHASE_CALL_MPI(MPI_Get_count, &status, MPI_BYTE, &size);
        std::string bytes(static_cast<std::size_t>(size), '\0');
        MPI_Request request = MPI_REQUEST_NULL;
        ANTIPHASE_CALL_MPI(MPI_Irecv, bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0,
                           communicator_, &request);
        detail::wait_until_complete(request);
        return message{static_cast<std::size_t>(status.MPI_SOURCE), std::move(bytes)};
    }

    /// Returns the messages of all ranks, in rank order. It is the only collective operation, so a
    /// rank that has failed can answer with `propagate_exception` wherever the others are.
    /// @param bytes this rank's message
    /// @throws remote_error if another rank has failed, unless `record_exception` was called
    /// @throws std::length_error if the messages together exceed 2 GiB
    std::vector<std::string> exchange_messages(std::string_view bytes = {}) {
        std::vector<std::string> messages = gather_messages(bytes, false);
        if (failure_message_ && local_error_) {
            std::rethrow_exception(local_error_);
        }
        if (failure_message_) {
            throw remote_error{*failure_message_};
        }
        return messages;
    }

    /// Keeps the first exception that this rank reports in a message, to be thrown in place of the
    /// `remote_error` that it causes.
    /// @param error the exception
    /// @returns the message of that `remote_error`
    std::string record_exception(const std::exception_ptr& error) {
        local_error_ = local_error_ ? local_error_ : error;
        try {
            std::rethrow_exception(error);
        } catch (...) {
            return detail::format_text("rank {}: {}", rank_, detail::get_exception_text());
        }
    }

    /// Makes the next `exchange_messages` of the other ranks throw. Call it from a catch block.
    void propagate_exception() {
        if (failure_message_ || is_closed_) {
            return;
        }
        try {
            throw;
        } catch (const remote_error& error) {
            gather_messages(error.what(), true);
        } catch (...) {
            gather_messages(record_exception(std::current_exception()), true);
        }
    }

private:
    struct pending_send {
        std::vector<char> bytes;  // unlike a string's, their address survives a move
        MPI_Request request;
    };

    static MPI_Comm check_caller(MPI_Comm communicator) {
        detail::check_mpi_active();
        if (communicator == MPI_COMM_NULL) {
            detail::throw_error("communicator is MPI_COMM_NULL, but must include this rank");
        }
        int is_main_thread = 0;
        ANTIPHASE_CALL_MPI(MPI_Is_thread_main, &is_main_thread);
        if (is_main_thread == 0 && detail::get_thread_level() < MPI_THREAD_SERIALIZED) {
            detail::throw_error<std::logic_error>(
                "this thread did not initialize MPI, so it needs MPI_Init_thread with at least "
                "MPI_THREAD_SERIALIZED");
        }
        return communicator;
    }

    static int check_size(std::size_t byte_count) {
        if (byte_count > INT_MAX) {
            detail::throw_error<std::length_error>("a message has {} bytes, but MPI allows 2 GiB",
                                                   byte_count);
        }
        return static_cast<int>(byte_count);
    }

    /// A failure is sent with a negative size.
    std::vector<std::string> gather_messages(std::string_view bytes, bool is_failure) {
        const int size = check_size(bytes.size());
        const int signed_size = is_failure ? -size : size;
        std::vector<int> signed_sizes(rank_count_);
        MPI_Request request = MPI_REQUEST_NULL;
        ANTIPHASE_CALL_MPI(MPI_Iallgather, &signed_size, 1, MPI_INT, signed_sizes.data(), 1,
                           MPI_INT, communicator_, &request);
        detail::wait_until_complete(request);
        std::vector<int> sizes;
        std::vector<int> offsets;
        std::size_t total_size = 0;
        is_closed_ = true;  // if the total is too large, all ranks throw
        for (const int rank_size : signed_sizes) {
            offsets.push_back(static_cast<int>(total_size));
            sizes.push_back(std::abs(rank_size));
            check_size(total_size += static_cast<std::size_t>(sizes.back()));
        }
        is_closed_ = false;
        std::string all_bytes(total_size, '\0');
        ANTIPHASE_CALL_MPI(MPI_Allgatherv, bytes.data(), size, MPI_BYTE, all_bytes.data(),
                           sizes.data(), offsets.data(), MPI_BYTE, communicator_);
        std::vector<std::string> messages;
        for (std::size_t rank = 0; rank < rank_count_; ++rank) {
            messages.push_back(all_bytes.substr(static_cast<std::size_t>(offsets[rank]),
                                                static_cast<std::size_t>(sizes[rank])));
            if (signed_sizes[rank] < 0 && !failure_message_) {
                failure_message_ = messages.back();
            }
        }
        return messages;
    }

    MPI_Comm communicator_;
    std::size_t rank_;
    std::size_t rank_count_;
    std::vector<pending_send> pending_sends_;
    std::optional<std::string> failure_message_;
    std::exception_ptr local_error_;
    bool is_closed_ = false;
};

}  // namespace mpi

namespace detail {

/// Replaces `values` on every rank by those of rank 0.
template <std::destructible... T>
void broadcast_values(mpi::channel& channel, T&... values) {
    const bool is_root = channel.get_rank() == 0;
    const std::vector<std::string> messages =
        channel.exchange_messages(is_root ? serialize_to_bytes(values...) : "");
    if (archive input{messages[0]}; !is_root) {
        input(values...);
    }
}

/// Returns `body(channel)` on every rank, or throws on every rank if it throws on any.
template <std::invocable<mpi::channel&> Body>
auto call_collectively(MPI_Comm communicator, Body body) {
    mpi::channel channel{communicator};
    try {
        auto result = body(channel);
        channel.exchange_messages();
        return result;
    } catch (...) {
        channel.propagate_exception();
        throw;
    }
}

}  // namespace detail
}  // namespace antiphase
