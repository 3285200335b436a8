#pragma once

#include <antiphase/core/preparation.hpp>
#include <antiphase/core/reserve.hpp>
#include <antiphase/core/serializer.hpp>
#include <antiphase/detail/assert.hpp>
#include <antiphase/detail/buffer.hpp>
#include <antiphase/operators/crossover/crossover.hpp>

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

namespace antiphase {

/// Non-destructive crossover: a pair that is crossed is also copied, and all four offspring are
/// mutated. The offspring count is unchanged, so fewer distinct pairs are used.
template <std::copy_constructible Crossover>
class non_destructive {
public:
    /// @param inner the crossover to apply
    explicit non_destructive(Crossover inner) : inner_{std::move(inner)} {}

    template <genotype_space Space>
        requires crossover_for<Crossover, Space>
    auto crossover_policy_for() const {
        auto policy = detail::as_crossover_policy<Space>(inner_);
        return non_destructive<decltype(policy)>(std::move(policy));
    }

    void reserve(const genotype_space auto& space) { detail::reserve(inner_, space); }

    /// Decides which pairs are crossed, and gives each the parent indices of the preceding pair, so
    /// that `context.parent_indices` records the true parents of every child.
    void prepare(preparation& context) {
        context.requires_progress = true;
        parent_indices_ = context.parent_indices.data();  // null except in before_variation
        const std::size_t pairs = context.parent_indices.size() / 2;
        crossed_.ensure_capacity(pairs);
        rng random{context.key};
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            crossed_[pair] =
                pair > 0 && !crossed_[pair - 1] && random.chance(context.crossover_rate);
            if (crossed_[pair]) {
                context.parent_indices[2 * pair] = context.parent_indices[2 * pair - 2];
                context.parent_indices[2 * pair + 1] = context.parent_indices[2 * pair - 1];
            }
        }
        antiphase::prepare(inner_, context);
    }

    template <genotype_space Space>
        requires crossover_policy<Crossover, Space>
    void cross(const Space& space, const matings<typename Space::store>& block, double /*rate*/,
               rng& random) {
        ANTIPHASE_ASSERT(parent_indices_ != nullptr);
        const bool* const crossed =
            crossed_.data() + (block.parent_indices.data() - parent_indices_) / 2;
        for (std::size_t pair = 0; pair < block.pairs(); ++pair) {
            if (crossed[pair]) {
                inner_.cross(space, block.part(2 * pair, 2), 1, random);
            } else {
                block.clone(pair);
            }
        }
    }

    void serialize(serializer auto& archive) {
        archive.setting("crossover", "non-destructive");
        archive.part(inner_);
    }

private:
    Crossover inner_;
    const slot* parent_indices_ = nullptr;
    detail::buffer<bool> crossed_;
};

}  // namespace antiphase
