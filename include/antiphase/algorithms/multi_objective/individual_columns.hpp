#pragma once

#include <antiphase/engine/constraint_columns.hpp>
#include <antiphase/engine/population.hpp>

#include <cstddef>
#include <span>

namespace antiphase::detail {

/// What made a candidate of the multi-objective default; `none` for an established member.
enum class variation_kind { none, genetic, differential, repair, sample, final_sample };

/// The strategy parameters of one individual of the multi-objective default. They stay with a
/// candidate through the cache and through an asynchronous run.
class individual_columns {
public:
    static constexpr std::size_t own_count = 5;

    template <genome_store Store>
    individual_columns(const population_view<Store>& individuals, std::size_t index)
        : values_{individuals.get_strategy_parameters(index)} {}

    bool has_kind(variation_kind kind) const { return values_[0] == static_cast<int>(kind); }
    void set_kind(variation_kind kind) const { values_[0] = static_cast<int>(kind); }

    /// The number of repair steps since the last variation.
    double& get_repair_count() const { return values_[1]; }
    /// In a noisy run, this matches a sample with its member; 0 until one is assigned.
    double& get_id() const { return values_[2]; }
    /// The evaluations beyond the first of which the costs are the mean.
    double& get_extra_sample_count() const { return values_[3]; }
    /// The number of final samples. If it is above 0, the costs are the mean of only those.
    double& get_final_sample_count() const { return values_[4]; }

    std::span<const double> get_constraints() const { return read_constraint_columns(values_); }

    void reset(variation_kind kind) const {
        std::ranges::fill(values_, 0);
        set_kind(kind);
    }

private:
    std::span<double> values_;
};

}  // namespace antiphase::detail
