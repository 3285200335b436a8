#pragma once

#include <antiphase/evaluation/fitness.hpp>
#include <antiphase/runtime/any_operator.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace antiphase {

/// Holds any function from a genome to a number. It makes one indirect call for a block of genomes,
/// where a `std::function` would make one for each.
template <search_space Space>
class any_fitness {
    using genomes = genome_range<const typename Space::store>;

public:
    using outcome = double;

    /// An integer result that a double cannot represent makes the run throw `invalid_setting`.
    template <other_than<any_fitness> F>
        requires number<std::remove_cvref_t<std::invoke_result_t<F&, view_t<Space>>>>
    any_fitness(F function) : function_{model<F>{std::move(function)}} {}

    static std::size_t block_size() { return 0; }

    auto worker() const {
        return
            [this](genomes block, std::span<double> scores) { function_->evaluate(block, scores); };
    }

private:
    struct interface {
        virtual ~interface() = default;
        virtual void evaluate(genomes block, std::span<double> scores) = 0;
    };

    template <std::copy_constructible F>
    struct model final : interface {
        explicit model(F wrapped) : function{std::move(wrapped)} {}

        void evaluate(genomes block, std::span<double> scores) override {
            for (std::size_t i = 0; i < block.size(); ++i) {
                scores[i] = detail::convert_exactly(function(block[i]));
            }
        }

        F function;
    };

    detail::polymorphic<interface> function_;
};

}  // namespace antiphase
