#pragma once

#include <antiphase/engine/optimizer.hpp>

#include <cstddef>
#include <span>
#include <utility>
#include <variant>

namespace antiphase::detail {

/// An optimizer that is one of several types, for a portfolio.
template <genome_store Store, optimizer<Store>... Alternatives>
class optimizer_variant {
public:
    static constexpr optimizer_capabilities capabilities{
        (Alternatives::capabilities.is_multi_objective || ...),
        (Alternatives::capabilities.accepts_individuals && ...),
        (Alternatives::capabilities.is_asynchronous && ...)};

    template <std::size_t Index, optimizer<Store> Alternative>
    optimizer_variant(std::in_place_index_t<Index> index, Alternative active)
        : active_{index, std::move(active)} {}

    void generate_candidates(const step_context& context) {
        std::visit([&](auto& active) { active.generate_candidates(context); }, active_);
    }

    candidate_batch<Store> get_candidates() {
        return std::visit<candidate_batch<Store>>(
            [](auto& active) { return active.get_candidates(); }, active_);
    }

    update_result update_state(const step_context& context) {
        return std::visit([&](auto& active) { return active.update_state(context); }, active_);
    }

    void insert_individuals(const step_context& context, const population_view<Store>& individuals,
                            std::span<const slot> target_indices) {
        std::visit(
            [&](auto& active) { active.insert_individuals(context, individuals, target_indices); },
            active_);
    }

    population_view<Store> get_population() {
        return std::visit(
            [](auto& active) -> population_view<Store> { return active.get_population(); },
            active_);
    }

    optimizer_status get_status() const {
        return std::visit([](const auto& active) { return active.get_status(); }, active_);
    }

    void serialize(serializer auto& archive) {
        std::visit([&](auto& active) { archive.algorithm(active); }, active_);
    }

private:
    std::variant<Alternatives...> active_;
};

}  // namespace antiphase::detail
