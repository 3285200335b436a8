#pragma once

#include <antiphase/mpi/channel.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace antiphase::detail {

/// The `island_placement` that gives each rank consecutive islands. Until `distribute_islands`,
/// which affects every copy, all islands are local.
class rank_placement {
public:
    rank_placement(mpi::channel& channel, std::size_t island_count)
        : channel_{&channel}, island_count_{island_count} {}

    void distribute_islands() const { *is_distributed_ = true; }
    bool is_distributed() const { return *is_distributed_; }

    std::size_t get_first_island(std::size_t rank) const {
        const std::size_t rank_count = channel_->get_rank_count();
        return (rank * island_count_ + rank_count - 1) / rank_count;
    }

    bool is_local(std::size_t island) const {
        return !is_distributed() ||
               island * channel_->get_rank_count() / island_count_ == channel_->get_rank();
    }

    template <std::invocable<archive&, std::size_t> Transfer>
    void share(std::size_t island_count, const Transfer& transfer) const {
        if (!is_distributed()) {
            return;
        }
        const auto transfer_islands = [&](archive& bytes, std::size_t rank) {
            const std::size_t end = std::min(island_count, get_first_island(rank + 1));
            for (std::size_t island = get_first_island(rank); island < end; ++island) {
                transfer(bytes, island);
            }
        };
        archive output;
        transfer_islands(output, channel_->get_rank());
        const std::vector<std::string> messages = channel_->exchange_messages(output.written());
        for (std::size_t rank = 0; rank < messages.size(); ++rank) {
            if (archive input{messages[rank]}; rank != channel_->get_rank()) {
                transfer_islands(input, rank);
            }
        }
    }

private:
    mpi::channel* channel_;
    std::size_t island_count_;
    std::shared_ptr<bool> is_distributed_ = std::make_shared<bool>(false);
};

}  // namespace antiphase::detail
