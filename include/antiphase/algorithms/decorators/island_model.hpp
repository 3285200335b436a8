#pragma once

#include <antiphase/algorithms/decorators/decorator.hpp>
#include <antiphase/core/ranking.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace antiphase::detail {

struct migration_settings {
    std::vector<std::vector<slot>> sources;  // for each island, the islands that send to it
    std::uint64_t interval = 20;
    std::size_t migrant_count = 2;
};

/// Assigns islands to processes. `share(island_count, transfer)` copies what
/// `transfer(archive, island)` serializes from the process of each island to all others.
template <class P>
concept island_placement =
    std::copy_constructible<P> && requires(const P& placement, std::size_t island) {
        { placement.is_local(island) } -> std::same_as<bool>;
    };

struct local_placement {
    static bool is_local(std::size_t /*island*/) { return true; }
    static void share(std::size_t /*island_count*/, const auto& /*transfer*/) {}
};

/// Optimizers that step together. Their batches, and their populations, are concatenated.
template <genotype_space Genes, optimizer<typename Genes::store> Island, island_placement Placement>
class island_model {
    using store = typename Genes::store;
    using view = population_view<store>;

public:
    static constexpr optimizer_capabilities capabilities = Island::capabilities;

    island_model(const Genes& genes, std::vector<Island> islands, migration_settings migration,
                 Placement placement)
        : islands_{std::move(islands)},
          migration_{std::move(migration)},
          placement_{std::move(placement)},
          batch_{genes},
          population_{genes},
          immigrants_{genes},
          emigrants_(islands_.size(), gather_buffer{genes}),
          batch_sizes_{islands_.size()} {}

    void generate_candidates(const step_context& context) {
        for_each_local([&](std::size_t k) {
            islands_[k].generate_candidates(make_island_context(context, k));
            batch_sizes_[k] = get_island_batch(k).size;
        });
        accepts_late_results_ = true;
        const auto transfer_batch_header = [&](auto& archive, std::size_t k) {
            bool is_accepting = get_island_batch(k).accepts_late_results;
            archive(batch_sizes_[k], is_accepting);
            accepts_late_results_ &= is_accepting;
        };
        placement_.share(size(), transfer_batch_header);
        batch_.reset(get_batch_offset(size()));
        for (std::size_t k = 0; k < size(); ++k) {
            const candidate_batch<store> candidates = get_island_batch(k);
            for (std::size_t i = 0; i < batch_sizes_[k]; ++i) {
                if (placement_.is_local(k)) {
                    batch_.append(candidates, i, candidates.get_parent_index(i));
                    accepts_late_results_ &= candidates.accepts_late_results;
                    batch_.set_last_group(derive_group(candidates.get_group(i), k));
                } else {
                    batch_.append_unspecified();
                }
            }
        }
        is_population_current_ = are_offsets_current_ = false;
    }

    /// The parent indices refer to each island's own population.
    candidate_batch<store> get_candidates() {
        candidate_batch<store> batch = batch_.get_batch();
        batch.accepts_late_results = accepts_late_results_;
        if (!std::exchange(are_offsets_current_, true)) {
            compute_parent_offsets();
        }
        batch.parent_offsets = {parent_offsets_.data(), batch.size};
        return batch;
    }

    /// The generations of the first island are those of the run.
    update_result update_state(const step_context& context) {
        bool completes_generation = false;
        for (std::size_t k = 0, first = 0; k < size(); first += batch_sizes_[k++]) {
            if (placement_.is_local(k)) {
                const candidate_batch<store> candidates = get_island_batch(k);
                for (std::size_t i = 0; i < batch_sizes_[k]; ++i) {
                    batch_.scatter(first + i, candidates, i);
                }
                const update_result result =
                    islands_[k].update_state(make_island_context(context, k));
                completes_generation |= k == 0 && result.completes_generation;
            }
        }
        placement_.share(1, [&](auto& archive, std::size_t) { archive(completes_generation); });
        if (completes_generation && context.generation > 0 &&
            context.generation % migration_.interval == 0) {
            migrate(context);
        }
        is_population_current_ = are_offsets_current_ = false;
        return {completes_generation};
    }

    /// Individuals without targets are offered to every island.
    ANTIPHASE_COLD void insert_individuals(const step_context& context, const view& individuals,
                                           std::span<const slot> target_indices) {
        std::vector<slot> local_indices(target_indices.size());
        for (std::size_t k = 0, first = 0; k < size(); ++k) {
            const std::size_t island_size = get_island_population(k).size;
            std::ranges::transform(target_indices, local_indices.begin(), [&](slot index) {
                return index - first < island_size ? static_cast<slot>(index - first) : no_index;
            });
            islands_[k].insert_individuals(make_island_context(context, k), individuals,
                                           local_indices);
            first += island_size;
        }
        is_population_current_ = are_offsets_current_ = false;
    }

    view get_population() {
        if (!std::exchange(is_population_current_, true)) {
            population_.reset();
            for (std::size_t k = 0; k < size(); ++k) {
                population_.append_all(get_island_population(k));
            }
        }
        return population_.get_view();
    }

    optimizer_status get_status() const {
        optimizer_status total = islands_[0].get_status();
        for (std::size_t k = 1; k < size(); ++k) {
            total.method = "islands";
            const optimizer_status status = islands_[k].get_status();
            total.overflow_count += status.overflow_count;
            total.expects_noise |= status.expects_noise;
            total.uses_constraints |= status.uses_constraints;
        }
        return total;
    }

    std::size_t size() const { return islands_.size(); }

    /// Returns the index in the batch of the first candidate of `island`.
    std::size_t get_batch_offset(std::size_t island) const {
        std::size_t offset = 0;
        for (std::size_t k = 0; k < island; ++k) {
            offset += batch_sizes_[k];
        }
        return offset;
    }

    /// Updates the copies that every process has of the islands of other processes.
    void share_islands() {
        placement_.share(size(), [&](auto& archive, std::size_t k) {
            archive.algorithm(islands_[k]);
            batch_.serialize_rows(archive, {get_batch_offset(k), batch_sizes_[k]});
        });
        is_population_current_ = are_offsets_current_ = false;
    }

    void serialize(serializer auto& archive) {
        archive.setting("the number of islands", size());
        archive.setting("routes", migration_.sources);
        archive.setting("migration interval", migration_.interval);
        archive.setting("migrants", migration_.migrant_count);
        for (Island& island : islands_) {
            archive.algorithm(island);
        }
        archive.fixed(batch_sizes_);
        archive(batch_);
        if (archive.get_format_version() > 1) {
            archive(accepts_late_results_);
        }
        is_population_current_ = are_offsets_current_ = false;
    }

private:
    /// The first island has the run's own stream, so that one island is a plain run.
    static step_context make_island_context(step_context context, std::size_t island) {
        context.random =
            island == 0 ? context.random : context.random.keyed(~std::uint64_t{island});
        context.late_count = 0;  // the island of each late result is not known here
        return context;
    }

    candidate_batch<store> get_island_batch(std::size_t k) { return islands_[k].get_candidates(); }
    view get_island_population(std::size_t k) { return islands_[k].get_population(); }

    void compute_parent_offsets() {
        parent_offsets_.ensure_capacity(batch_.size());
        slot* next = parent_offsets_.data();
        for (std::size_t k = 0, offset = 0; k < size(); offset += get_island_population(k++).size) {
            next = std::fill_n(next, batch_sizes_[k], static_cast<slot>(offset));
        }
    }

    void for_each_local(std::invocable<std::size_t> auto visit) {
        for (std::size_t k = 0; k < size(); ++k) {
            if (placement_.is_local(k)) {
                visit(k);
            }
        }
    }

    std::span<slot> rank_members(const view& members, std::size_t count) {
        order_.ensure_capacity(count);
        rank_best({members.get_grades(), goal::minimize}, {order_.data(), count});
        return {order_.data(), count};
    }

    ANTIPHASE_COLD void migrate(const step_context& context) {
        for_each_local([&](std::size_t k) {
            const view members = get_island_population(k);
            emigrants_[k].reset();
            for (const slot i :
                 rank_members(members, std::min(migration_.migrant_count, members.size))) {
                emigrants_[k].append(members, i);
            }
        });
        placement_.share(size(), [&](auto& archive, std::size_t k) { archive(emigrants_[k]); });
        for_each_local([&](std::size_t k) {
            select_immigrants(k);
            if (const candidate_batch<store> migrants = immigrants_.get_batch();
                migrants.size > 0) {
                islands_[k].insert_individuals(make_island_context(context, k), migrants,
                                               migrants.parent_indices);
            }
        });
    }

    /// Migrants replace the worst members, and at most half of them. A population of one accepts
    /// only a migrant that is not worse. Each migrant's parent index is the member that it
    /// replaces.
    void select_immigrants(std::size_t island) {
        const std::vector<slot>& sources = migration_.sources[island];
        const view members = get_island_population(island);
        const std::span<const slot> order = rank_members(members, members.size);
        const std::size_t capacity = std::max<std::size_t>(1, members.size / 2);
        immigrants_.reset();
        // The best of every source comes before the second best of any.
        for (std::size_t rank = 0; rank < std::min(migration_.migrant_count, members.size);
             ++rank) {
            for (const slot source : sources) {
                const view migrants = emigrants_[source].get_view();
                if (rank < migrants.size && immigrants_.size() < capacity &&
                    (members.size > 1 || migrants.get_grades()[rank] <= members.get_grades()[0])) {
                    // The member supplies any strategy parameters that the migrant lacks.
                    const std::size_t row = immigrants_.size();
                    const slot target = order[members.size - 1 - row];
                    immigrants_.append(members, target, target);
                    immigrants_.get_view().copy(row, migrants, rank);
                }
            }
        }
    }

    std::vector<Island> islands_;
    migration_settings migration_;
    Placement placement_;
    gather_buffer<Genes> batch_;
    gather_buffer<Genes> population_;
    gather_buffer<Genes> immigrants_;
    std::vector<gather_buffer<Genes>> emigrants_;
    buffer<std::size_t> batch_sizes_;
    buffer<slot> order_;
    buffer<slot> parent_offsets_;
    bool accepts_late_results_ = true;
    bool is_population_current_ = false;
    bool are_offsets_current_ = false;
};

}  // namespace antiphase::detail
