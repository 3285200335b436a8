#pragma once

#include <concepts>
#include <type_traits>

namespace antiphase::detail {

/// A non-owning reference to a callable. <functional> would add a tenth to users' compile time.
template <class Result, std::destructible... Args>
    requires std::is_void_v<Result> || std::move_constructible<Result>
class function_ref {
public:
    template <std::invocable<Args...> F>
        requires(!std::same_as<F, function_ref>)
    function_ref(const F& function)
        : function_{&function}, invoke_{[](const void* erased, Args... args) -> Result {
              return (*static_cast<const F*>(erased))(args...);
          }} {}

    Result operator()(Args... args) const { return invoke_(function_, args...); }

private:
    const void* function_;
    Result (*invoke_)(const void*, Args...);
};

}  // namespace antiphase::detail
