#pragma once

#include <antiphase/algorithms/numeric/numeric_method.hpp>
#include <antiphase/detail/portable_math.hpp>

#include <cstddef>
#include <cstdint>

namespace antiphase::detail {

/// Changes one or a few variables at a time, by steps of every scale, and moves unless the result
/// is worse. It needs no order among values and no smoothness, and crosses plateaus.
class neighbour_search {
public:
    /// @param start if it has no result, the first neighbour that has one replaces it
    explicit neighbour_search(const evaluated_point& start) : current_{start} {}

    bool has_converged() const {
        return stagnation_ > trials_per_variable * (current_.x.size() + 2);
    }

    ANTIPHASE_NOINLINE bool propose(numeric_context& context, numeric_trial& trial) {
        issued_count_ = context.starts_batch ? 0 : issued_count_;
        if (issued_count_++ >= batch_size) {
            return false;
        }
        trial.label = {};
        trial.x = current_.x;
        change_variables(context, trial.x, 1);
        return true;
    }

    void observe(const numeric_context& /*context*/, const numeric_trial& trial) {
        stagnation_ = is_clearly_better(trial.rank, current_.rank) ? 0 : stagnation_ + 1;
        if (trial.rank <= current_.rank) {
            current_ = trial;
        }
    }

    /// Changes `min_count` variables of `x`, and a geometrically distributed number more.
    ANTIPHASE_NOINLINE static void change_variables(numeric_context& context, real_vector& x,
                                                    std::size_t min_count) {
        rng& random = context.random;
        std::size_t i = random.below(x.size());
        for (std::size_t count = 0; count < min_count || random.chance(extra_change_rate);
             ++count) {
            x[i] = draw_neighbour(context.domain, i, x[i], random);
            // Variables that interact are often declared next to each other.
            i = random.chance(0.5) ? (i + 1) % x.size() : random.below(x.size());
        }
        context.domain.confine(x, random);
    }

    void serialize(serializer auto& archive) {
        const std::size_t n = current_.x.size();
        archive(current_, stagnation_, issued_count_);
        archive.require(current_.x.size() == n, "a point has another number of variables");
    }

private:
    static constexpr std::size_t batch_size = 4;
    /// Several changes of each variable at each scale, and some of pairs, have then failed.
    static constexpr std::size_t trials_per_variable = 50;
    static constexpr double extra_change_rate = 0.3;
    static constexpr double redraw_rate = 0.3;  // an integer may be a label without an order

    static strict_double draw_neighbour(const numeric_domain& domain, std::size_t i,
                                        strict_double value, rng& random) {
        constexpr double min_real_step = 1e-3;  // other methods refine further
        const strict_double width = domain.get_width(i);
        if (domain.get_kind(i) == gene_kind::label) {
            return domain.draw_other_option(i, value, random);
        }
        if (random.chance(redraw_rate)) {
            return domain.draw_value(i, random);
        }
        const strict_double min_fraction =
            domain.get_kind(i) == gene_kind::real ? strict_double{min_real_step} : 0.5 / width;
        const strict_double step = width * portable::pow(min_fraction, random.between(0.1, 1));
        const bool is_upward =
            value == domain.get_low(i) || (value < domain.get_high(i) && random.chance(0.5));
        return is_upward ? value + step : value - step;
    }

    evaluated_point current_;
    std::uint64_t stagnation_ = 0;
    std::size_t issued_count_ = 0;
};

}  // namespace antiphase::detail
