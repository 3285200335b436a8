#pragma once

#include <antiphase/serialization/archive.hpp>

#include <concepts>
#include <cstdint>

namespace antiphase::detail {

/// Collects the settings of a space or an optimizer and skips its state, so that it also applies to
/// genomes that cannot be stored.
class settings_digest : public archive {
public:
    settings_digest() { is_settings_only_ = true; }

    template <std::destructible... T>
    void operator()(T&... values) {
        [[maybe_unused]] const auto visit = [this](auto& value) {
            if constexpr (requires { value.serialize(*this); }) {
                value.serialize(*this);
            }
        };
        (visit(values), ...);
    }

    void part(auto& policy) { (*this)(policy); }
    void algorithm(auto& optimizer) { (*this)(optimizer); }
    static void fixed(const auto& /*values*/) {}
    static void genomes(const auto& /*genes*/, const auto& /*store*/) {}

    std::uint64_t hash() const { return hash_bytes(written().data(), written().size()); }
};

}  // namespace antiphase::detail
