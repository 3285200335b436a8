#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/operators/selection/selection.hpp>

#include <utility>

namespace antiphase::detail {

/// The base of selections that wrap another selection.
template <selection Inner>
class selection_decorator {
public:
    void prepare(preparation& context) { antiphase::prepare(inner_, context); }

protected:
    explicit selection_decorator(Inner inner) : inner_{as_selection_policy(std::move(inner))} {}

    selection_policy_t<Inner> inner_;
};

}  // namespace antiphase::detail
