#pragma once

#include <antiphase/operators/survival/steady_state.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace antiphase {

/// Generation gap (De Jong, 1975): the children of each generation replace a fraction of the
/// population.
template <replacement Replacement = replace_by_tournament>
class generation_gap {
public:
    /// @param fraction the fraction to replace, rounded to at least one individual
    /// @param policy chooses the individuals to replace; by default uniformly
    /// @throws invalid_setting if `fraction` is not in (0, 1]
    explicit generation_gap(double fraction, Replacement policy = replace_by_tournament{1})
        : fraction_{detail::check_probability("generation gap",
                                              detail::check_positive("generation gap", fraction))},
          replacement_{policy},
          steady_state_{std::move(policy)} {}

    std::size_t children(std::size_t population_size) const {
        const double exact_count =
            detail::rounded(fraction_ * static_cast<double>(population_size));
        return std::max<std::size_t>(1, static_cast<std::size_t>(2 * exact_count + 1) / 2);
    }

    void reserve(std::size_t population_size) {
        steady_state_ = steady_state{replacement_, children(population_size)};
        steady_state_.reserve(population_size);
    }

    void prepare(preparation& context) { steady_state_.prepare(context); }

    void survive(const contest& candidates, succession& survivors, rng& random) {
        steady_state_.survive(candidates, survivors, random);
    }

    void serialize(serializer auto& archive) {
        archive.setting("generation gap", fraction_);
        archive.part(steady_state_);
    }

private:
    double fraction_;
    Replacement replacement_;
    steady_state<Replacement> steady_state_;
};

}  // namespace antiphase
