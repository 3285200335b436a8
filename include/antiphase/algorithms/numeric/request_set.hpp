#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace antiphase::detail {

/// Tracks evaluations that a method needs all of, such as those of a gradient. Those that get no
/// result, because they were cancelled, are issued again.
class request_set {
public:
    /// Begins a set of `size` requests. Results of earlier sets are then rejected.
    ANTIPHASE_NOINLINE void open(std::size_t size) {
        ++serial_;
        has_result_.assign(size, 0);
        missing_count_ = size;
        next_index_ = wait_count_ = 0;
    }

    std::size_t size() const { return has_result_.size(); }
    bool is_complete() const { return missing_count_ == 0; }

    /// Writes the next request to `label`. Returns false if all are pending.
    ANTIPHASE_NOINLINE bool issue(const numeric_context& context, trial_label& label) {
        skip_completed();
        if (next_index_ == size() && context.starts_batch &&
            ++wait_count_ > timeout_in_windows * context.step.pending_count) {
            next_index_ = wait_count_ = 0;
            skip_completed();
        }
        if (next_index_ == size()) {
            return false;
        }
        label = {.request = serial_, .index = next_index_++};
        return true;
    }

    /// Returns whether `label` is that of a missing result, which is then no longer missing.
    bool accept(const trial_label& label) {
        if (label.request != serial_ || label.index >= size() || has_result_[label.index] != 0) {
            return false;
        }
        has_result_[label.index] = 1;
        --missing_count_;
        return true;
    }

    void serialize(serializer auto& archive) {
        archive(serial_, has_result_, missing_count_, next_index_, wait_count_);
        archive.require(next_index_ <= size(), "a request index exceeds the number of requests");
    }

private:
    /// A request is lost if all pending candidates were replaced this many times without its
    /// result.
    static constexpr std::size_t timeout_in_windows = 8;

    void skip_completed() {
        while (next_index_ < size() && has_result_[next_index_] != 0) {
            ++next_index_;
        }
    }

    std::uint64_t serial_ = 0;
    std::vector<slot> has_result_;
    std::size_t missing_count_ = 0;
    std::size_t next_index_ = 0;
    std::size_t wait_count_ = 0;
};

}  // namespace antiphase::detail
