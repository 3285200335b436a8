#pragma once

#include <antiphase/engine/optimizer.hpp>
#include <antiphase/runtime/any_operator.hpp>
#include <antiphase/serialization/archive.hpp>

#include <span>
#include <utility>

namespace antiphase {
namespace detail {

template <genome_store Store>
class any_optimizer {
    using view = population_view<Store>;

public:
    static constexpr optimizer_capabilities capabilities{};

    template <optimizer<Store> Optimizer>
    any_optimizer(std::in_place_t /*tag*/, Optimizer wrapped)
        : optimizer_{model<Optimizer>{std::move(wrapped)}} {}

    void generate_candidates(const step_context& context) {
        optimizer_->generate_candidates(context);
    }
    candidate_batch<Store> get_candidates() { return optimizer_->get_candidates(); }
    update_result update_state(const step_context& context) {
        return optimizer_->update_state(context);
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        optimizer_->insert_individuals(context, individuals, target_indices);
    }

    view get_population() { return optimizer_->get_population(); }
    optimizer_status get_status() const { return optimizer_->get_status(); }
    void serialize(archive& stored) { optimizer_->serialize(stored); }

private:
    struct interface {
        virtual ~interface() = default;
        virtual void generate_candidates(const step_context& context) = 0;
        virtual candidate_batch<Store> get_candidates() = 0;
        virtual update_result update_state(const step_context& context) = 0;
        virtual void insert_individuals(const step_context& context, const view& individuals,
                                        std::span<const slot> target_indices) = 0;
        virtual view get_population() = 0;
        virtual optimizer_status get_status() const = 0;
        virtual void serialize(archive& stored) = 0;
    };

    template <optimizer<Store> Optimizer>
    struct model final : interface {
        explicit model(Optimizer algorithm) : wrapped{std::move(algorithm)} {}

        void generate_candidates(const step_context& context) override {
            wrapped.generate_candidates(context);
        }

        candidate_batch<Store> get_candidates() override {
            candidate_batch<Store> batch = wrapped.get_candidates();
            batch.accepts_late_results &= Optimizer::capabilities.is_asynchronous;
            return batch;
        }

        update_result update_state(const step_context& context) override {
            return wrapped.update_state(context);
        }

        void insert_individuals(const step_context& context, const view& individuals,
                                std::span<const slot> target_indices) override {
            wrapped.insert_individuals(context, individuals, target_indices);
        }

        view get_population() override { return wrapped.get_population(); }
        optimizer_status get_status() const override { return wrapped.get_status(); }
        void serialize(archive& stored) override { stored.algorithm(wrapped); }

        Optimizer wrapped;
    };

    polymorphic<interface> optimizer_;
};

}  // namespace detail

/// Holds any single-objective recipe on a space whose genomes can be stored. The run is the same as
/// with the recipe itself.
template <search_space Space>
class any_recipe {
    using optimizer_type = detail::any_optimizer<typename genotype_t<Space>::store>;

public:
    using space_type = Space;

    template <other_than<any_recipe> Recipe>
        requires recipe<Recipe>
    any_recipe(const Recipe& wrapped) : recipe_{model<Recipe>{wrapped}} {
        static_assert(!detail::multi_objective_recipe<Recipe>,
                      "any_recipe needs a single objective");
    }

    const Space& space() const { return recipe_->get_space(); }

    optimizer_type make_optimizer(const restart_options& options) const {
        return recipe_->make_optimizer(options);
    }

private:
    struct interface {
        virtual ~interface() = default;
        virtual const Space& get_space() const = 0;
        virtual optimizer_type make_optimizer(const restart_options& options) const = 0;
    };

    template <recipe Recipe>
    struct model final : interface {
        // Braces would make `islands<any_recipe>` the one island of another, recursively.
        explicit model(const Recipe& description) : wrapped(description) {}

        const Space& get_space() const override { return wrapped.space(); }

        optimizer_type make_optimizer(const restart_options& options) const override {
            return {std::in_place, wrapped.make_optimizer(options)};
        }

        Recipe wrapped;
    };

    detail::polymorphic<interface> recipe_;
};

}  // namespace antiphase
