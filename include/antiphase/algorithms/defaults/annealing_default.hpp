#pragma once

#include <antiphase/algorithms/annealing/adaptive_annealing.hpp>
#include <antiphase/algorithms/defaults/growing_ga.hpp>

#include <span>

namespace antiphase::detail {

/// The default optimizer for orders and strings. A checkpoint of format version 1 has a
/// `growing_ga`, whose population it shows until its first batch, and whose best individual it
/// continues from.
template <genotype_space Genes, move_set<Genes> Moves>
class annealing_default : public adaptive_annealing<Genes, Moves> {
    using base = adaptive_annealing<Genes, Moves>;
    using typename base::view;

public:
    annealing_default(const Genes& genes, const start_genomes<Genes>& start)
        : base{genes, start}, migrated_population_{genes} {}

    void generate_candidates(const step_context& context) {
        migrated_population_.reset();
        base::generate_candidates(context);
    }

    void insert_individuals(const step_context& context, const view& individuals,
                            std::span<const slot> target_indices) {
        if (migrated_population_.size() == 0) {
            return base::insert_individuals(context, individuals, target_indices);
        }
        insert_into(migrated_population_.get_view(), individuals, target_indices);
        base::insert_individuals(context, migrated_population_.get_view(), {});
    }

    view get_population() {
        return migrated_population_.size() > 0 ? migrated_population_.get_view()
                                               : base::get_population();
    }

    void serialize(serializer auto& archive) {
        if constexpr (permutation_space<Genes> || integer_space<Genes>) {
            if (archive.get_format_version() == 1) {
                return read_version_1(archive);
            }
        }
        base::serialize(archive);
        archive(migrated_population_);
    }

private:
    ANTIPHASE_COLD void read_version_1(serializer auto& archive) {
        restarting_optimizer stored{this->genes_,
                                    growing_ga<Genes>{{}, this->genes_, this->start_}};
        archive.algorithm(stored);
        archive.discard_open_batch();
        migrated_population_.reset();
        migrated_population_.append_all(stored.get_population());
        base::insert_individuals({rng{0}, 0, 0, goal::minimize, {}}, stored.get_population(), {});
    }

    gather_buffer<Genes> migrated_population_;
};

}  // namespace antiphase::detail
