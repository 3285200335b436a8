#pragma once

#include <concepts>
#include <stdexcept>

namespace antiphase {

/// Stored state that cannot be written or used.
class checkpoint_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The argument of a `serialize` member, for both writing and reading. `archive(x, y)` stores or
/// restores state; `archive.setting(name, value)` records a value that must be equal in the stored
/// and the resumed run; `archive.part(policy)` does both for a policy that may have neither.
template <class A>
concept serializer = requires(A& archive, int& state) {
    { archive.loading() } -> std::same_as<bool>;
    archive(state);
    archive.setting("name", 1);
};

}  // namespace antiphase
