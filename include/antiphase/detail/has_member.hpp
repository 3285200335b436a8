#pragma once

#include <type_traits>

/// Defines the concept `has_member_NAME<T>`: whether `T` has a member called `NAME`, with any
/// signature. A hook that exists but cannot be called is then a compile error and not skipped.
///
/// The name is ambiguous in a class that inherits it from both `T` and a second base. A final class
/// cannot be a base, so only its members that are neither templates nor overloaded are detected.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member name
#define ANTIPHASE_DEFINE_HAS_MEMBER(NAME)                                                      \
    struct base_with_##NAME {                                                                  \
        int NAME;                                                                              \
    };                                                                                         \
    template <class T>                                                                         \
        requires std::is_class_v<T>                                                            \
    struct derived_with_##NAME : T, base_with_##NAME {};                                       \
    template <class T>                                                                         \
    concept has_member_##NAME =                                                                \
        std::is_class_v<T> &&                                                                  \
        ((std::is_final_v<T> && requires { &T::NAME; }) || (!std::is_final_v<T> && !requires { \
             &derived_with_##NAME<std::remove_const_t<T>>::NAME;                               \
         }))
// NOLINTEND(bugprone-macro-parentheses)
