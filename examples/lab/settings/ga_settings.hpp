#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lab {

/// The Simple GA's command-line options. Counts are signed, so that the library can reject a
/// negative one by name.
struct ga_settings {
    std::optional<std::int64_t> population;
    std::optional<std::int64_t> elites;
    std::optional<std::string> selection;
    std::optional<std::string> crossover;
    std::optional<std::string> mutation;
    std::optional<double> p_cx;
    std::optional<double> p_m;

    /// `population` is excluded, because it also applies to other algorithms.
    bool selects_simple_ga() const {
        return selection || crossover || mutation || elites || p_cx || p_m;
    }
};

}  // namespace lab
