#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace antiphase::detail {

/// The proposals of a surrogate search that have no result yet, oldest first.
class pending_trials {
public:
    std::span<const numeric_trial> get_trials() const { return trials_; }

    /// Returns whether the batch can have another proposal.
    bool begin_proposal(const numeric_context& context) {
        if (context.starts_batch) {
            batch_count_ = 0;
            // Those beyond the number that the engine has were cancelled.
            const std::size_t count = std::min(trials_.size(), context.step.pending_count);
            trials_.erase(trials_.begin(), trials_.end() - static_cast<std::ptrdiff_t>(count));
        }
        return batch_count_++ < batch_size;
    }

    /// Labels `trial`, and adds it.
    void add(numeric_trial& trial) {
        trial.label = {.request = ++last_serial_};
        trials_.push_back(trial);
    }

    void remove(const trial_label& label) {
        std::erase_if(trials_, [&](const numeric_trial& trial) {
            return trial.label.request == label.request;
        });
    }

    void serialize(serializer auto& archive, std::size_t dimension) {
        archive(trials_, last_serial_, batch_count_);
        require_dimension(archive, trials_, dimension);
    }

private:
    /// A few threads can share a batch, and it is about as efficient as single proposals.
    static constexpr std::size_t batch_size = 4;

    std::vector<numeric_trial> trials_;
    std::uint64_t last_serial_ = 0;
    std::size_t batch_count_ = 0;
};

}  // namespace antiphase::detail
