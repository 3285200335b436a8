#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace antiphase {

template <class T, class Eraser>
concept other_than = !std::same_as<T, Eraser>;

namespace detail {

/// A copyable value of any class that derives from `Interface`, like C++26's `std::polymorphic`.
/// Every type-erased value of the library is one of these.
template <class Interface>
    requires std::has_virtual_destructor_v<Interface>
class polymorphic {
public:
    template <std::derived_from<Interface> Model>
    explicit polymorphic(Model model)
        : object_{std::make_unique<Model>(std::move(model))},
          clone_{[](const Interface& object) -> std::unique_ptr<Interface> {
              return std::make_unique<Model>(static_cast<const Model&>(object));
          }} {}

    polymorphic(const polymorphic& other)
        : object_{other.clone_(*other.object_)}, clone_{other.clone_} {}
    polymorphic(polymorphic&&) noexcept = default;

    polymorphic& operator=(polymorphic other) noexcept {
        object_ = std::move(other.object_);
        clone_ = other.clone_;
        return *this;
    }

    ~polymorphic() = default;

    Interface* operator->() const { return object_.get(); }

private:
    std::unique_ptr<Interface> object_;
    std::unique_ptr<Interface> (*clone_)(const Interface&);
};

}  // namespace detail
}  // namespace antiphase
