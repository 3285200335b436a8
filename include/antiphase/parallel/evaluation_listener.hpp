#pragma once

#include <antiphase/core/outcome.hpp>
#include <antiphase/spaces/genome_range.hpp>

#include <cstddef>

namespace antiphase::detail {

/// Receives each evaluation of a batch evaluator as soon as it ends, on any thread.
template <genome_store Store, outcome Outcome>
struct evaluation_listener {
    virtual ~evaluation_listener() = default;

    /// Must not throw.
    /// @param outcome null if the function threw
    virtual void report_evaluation(const Store& genomes, std::size_t index, const Outcome* outcome,
                                   double seconds) = 0;
};

}  // namespace antiphase::detail
