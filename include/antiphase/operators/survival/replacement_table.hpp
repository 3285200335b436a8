#pragma once

#include <antiphase/operators/survival/survival.hpp>

#include <cstddef>

namespace antiphase::detail {

/// Records which child occupies each population index, for survivals in which several children may
/// compete for the same index.
class replacement_table {
public:
    void reserve(std::size_t population_size) {
        occupants_.ensure_capacity(population_size);
        replaced_indices_.ensure_capacity(population_size);
    }

    grade get_occupant_grade(const contest& candidates, std::size_t index) const {
        return occupants_[index] == 0 ? candidates.parents.grades()[index]
                                      : candidates.children.grades()[occupants_[index] - 1];
    }

    void assign_child(std::size_t index, std::size_t child) {
        if (occupants_[index] == 0) {
            replaced_indices_[replaced_count_++] = static_cast<slot>(index);
        }
        occupants_[index] = static_cast<slot>(child + 1);
    }

    /// Assigns `child` to `index` unless the current occupant is better.
    void assign_unless_worse(const contest& candidates, std::size_t index, std::size_t child) {
        if (candidates.children.grades()[child] <= get_occupant_grade(candidates, index)) {
            assign_child(index, child);
        }
    }

    /// Writes the replacements to `survivors`, and clears the table.
    void commit_replacements(succession& survivors) {
        survivors.keep_parents();
        for (; replaced_count_ > 0; --replaced_count_) {
            const slot index = replaced_indices_[replaced_count_ - 1];
            survivors.replace(index, std::exchange(occupants_[index], 0) - 1);
        }
    }

private:
    buffer<slot> occupants_;  // 0 for the parent, otherwise the child's index + 1
    buffer<slot> replaced_indices_;
    std::size_t replaced_count_ = 0;
};

}  // namespace antiphase::detail
