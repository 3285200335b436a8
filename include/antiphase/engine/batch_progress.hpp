#pragma once

#include <antiphase/core/batch_part.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/detail/errors.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace antiphase::detail {

/// Tracks which candidates of a batch have their scores. Scores may arrive in any order, but no
/// flag is touched in the common case that all arrive together.
class batch_progress {
public:
    void open(std::size_t size) {
        size_ = unscored_count_ = size;
        issued_count_ = 0;
        is_open_ = true;
        is_scored_.ensure_capacity(size);
    }

    void close() { is_open_ = false; }

    /// A batch is open from `open` to `close`, even if it is empty or has all its scores.
    bool is_open() const { return is_open_; }

    std::size_t get_unscored_count() const { return unscored_count_; }
    bool is_untouched() const { return unscored_count_ == size_ && issued_count_ == 0; }

    bool is_scored(std::size_t index) const {
        return unscored_count_ == 0 || (unscored_count_ < size_ && is_scored_[index] != 0);
    }

    /// Returns the first run of candidates without a score.
    batch_part find_unscored() const {
        return unscored_count_ == size_ ? batch_part{0, size_} : scan_for_unscored();
    }

    /// Returns the index of the next candidate that has been neither scored nor issued.
    std::optional<std::size_t> issue_next() {
        while (issued_count_ < size_ && is_scored(issued_count_)) {
            ++issued_count_;
        }
        return issued_count_ < size_ ? std::optional{issued_count_++} : std::nullopt;
    }

    /// @throws invalid_setting if `part` is outside the batch or already has a score
    void mark_scored(batch_part part) {
        if (unscored_count_ != size_ || part.first != 0 || part.size != size_) {
            set_flags(part);
        }
        unscored_count_ -= part.size;
    }

    void serialize(serializer auto& archive) {
        archive(size_, unscored_count_, is_open_, is_scored_);
        archive.require(unscored_count_ <= size_ && size_ <= is_scored_.size(),
                        "the open batch has inconsistent sizes");
        if (archive.get_format_version() > 1) {
            archive(issued_count_);
        } else {
            issued_count_ = 0;
        }
    }

private:
    ANTIPHASE_COLD batch_part scan_for_unscored() const {
        std::size_t first = 0;
        while (first < size_ && is_scored(first)) {
            ++first;
        }
        std::size_t end = first;
        while (end < size_ && !is_scored(end)) {
            ++end;
        }
        return {first, end - first};
    }

    ANTIPHASE_COLD void set_flags(batch_part part) {
        if (part.first > size_ || part.size > size_ - part.first) {
            throw_error("tell has {} scores from position {}, but the batch has {} genomes",
                        part.size, part.first, size_);
        }
        for (std::size_t i = part.first; i < part.get_end(); ++i) {
            if (is_scored(i)) {
                throw_error("tell has a score for position {}, which already has one", i);
            }
        }
        if (unscored_count_ == size_) {
            std::fill_n(is_scored_.data(), size_, 0);
        }
        std::fill_n(is_scored_.data() + part.first, part.size, 1);
    }

    std::size_t size_ = 0;
    std::size_t unscored_count_ = 0;
    std::size_t issued_count_ = 0;
    bool is_open_ = false;
    buffer<unsigned char> is_scored_;
};

}  // namespace antiphase::detail
