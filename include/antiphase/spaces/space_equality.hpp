#pragma once

#include <antiphase/detail/text_formatter.hpp>
#include <antiphase/spaces/identity.hpp>
#include <antiphase/spaces/space.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace antiphase::detail {

/// Returns the text under which a setting is stored and compared. A range is given by its hash.
template <std::destructible T>
std::string format_setting(std::string_view name, const T& value) {
    if constexpr (std::ranges::range<T> && !std::convertible_to<T, std::string_view>) {
        return format_text("{} with the hash {:016x}", name, compute_hash(value));
    } else {
        return format_text("{} {}", name, value);
    }
}

/// The serializer that collects the settings of a space.
struct space_description {
    std::string text;

    static bool loading() { return false; }
    static std::uint64_t get_format_version() { return 0; }
    void operator()(auto&... /*state*/) const {}
    void setting(std::string_view name, const auto& value) { text += format_setting(name, value); }

    void part(auto& space) {
        if constexpr (requires { space.serialize(*this); }) {
            space.serialize(*this);
        }
    }
};

/// Returns whether two spaces have the same settings. A user's functions cannot be compared.
template <search_space Space>
bool are_spaces_equal(Space a, Space b) {
    space_description descriptions[2];
    descriptions[0].part(a);
    descriptions[1].part(b);
    return descriptions[0].text == descriptions[1].text;
}

}  // namespace antiphase::detail
