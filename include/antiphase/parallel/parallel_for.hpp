#pragma once

#include <antiphase/detail/function_ref.hpp>

#include <cstddef>

namespace antiphase::detail {

/// The threads of a run, as an optimizer may use them. `run(count, body)` calls `body(worker, i)`
/// once for each i below `count`, on several threads if that was measured to be faster.
struct parallel_for {
    using body = function_ref<void, std::size_t, std::size_t>;

    std::size_t worker_count;
    function_ref<void, std::size_t, body> run;
};

}  // namespace antiphase::detail
