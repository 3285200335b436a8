#pragma once

#include <antiphase/algorithms/multi_objective/equality_repair.hpp>
#include <antiphase/algorithms/multi_objective/individual_columns.hpp>
#include <antiphase/core/objective_scale.hpp>
#include <antiphase/engine/population.hpp>
#include <antiphase/spaces/mixed_genes.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace antiphase::detail {

/// Replaces some of a GA's offspring on reals. SBX varies each gene alone, so differential steps
/// take the fraction that their survival rate earns, which is high when variables interact. With
/// equality constraints, repairs of the last batch's infeasible candidates come first.
template <real_space Genes>
class real_variation {
public:
    void replace_offspring(const Genes& genes, const population_view<reals::store>& members,
                           const candidate_batch<reals::store>& offspring, rng& random) {
        const point_table points = normalize_members(members);
        const strict_double differential_rate = get_survival_rate(1);
        const double fraction = std::clamp<double>(
            differential_rate / (differential_rate + get_survival_rate(0)), 0.1, 0.9);
        // Repairs take at most 80% of a batch, and come from the end of the list.
        const std::size_t repair_count = std::min(repairs_.size(), offspring.size * 4 / 5);
        for (std::size_t i = 0; i < offspring.size; ++i) {
            const std::span<double> genome = offspring.get_mutable_genomes()[i];
            const individual_columns columns{offspring, i};
            if (i < repair_count) {
                const std::span<const double> row = repairs_[repairs_.size() - 1];
                for (std::size_t k = 0; k < genome.size(); ++k) {
                    genome[k] = clamp_gene(
                        genes, k,
                        genes.lows()[k] +
                            (strict_double{genes.highs()[k]} - genes.lows()[k]) * row[k]);
                }
                columns.set_kind(variation_kind::repair);
                columns.get_repair_count() = row.back();
                repairs_.resize(repairs_.size() - 1);
            } else if (members.size >= 4 && random.chance(fraction)) {
                step_differentially(genes, members, points, offspring.get_parent_index(i), genome,
                                    random);
                columns.set_kind(variation_kind::differential);
            } else {
                continue;
            }
            settle(genes, offspring.get_mutable_genomes().subrange(i, 1), random);
            repair(genes, offspring.get_mutable_genomes().subrange(i, 1), random);
        }
    }

    /// Learns from a batch before its survival.
    void record_candidates(const Genes& genes, const population_view<reals::store>& candidates) {
        for (std::size_t k = 0; k < 2; ++k) {
            trial_counts_[k] = strict_double{trial_counts_[k]} * 0.9;
            survivor_counts_[k] = strict_double{survivor_counts_[k]} * 0.9;
        }
        count_kinds(candidates, trial_counts_);
        if (genes.size() <= equality_repair<>::max_variable_count) {
            plan_repairs(genes, candidates);
        }
    }

    void record_survivors(const population_view<reals::store>& members) {
        count_kinds(members, survivor_counts_);
    }

    void serialize(serializer auto& archive, const Genes& genes) {
        archive(trial_counts_, survivor_counts_, model_, repairs_);
        archive.require(repairs_.size() == 0 || repairs_.get_width() == genes.size() + 1,
                        "a planned repair has another number of genes");
    }

private:
    static double clamp_gene(const Genes& genes, std::size_t k, double value) {
        return is_nan(value) ? genes.lows()[k]
                             : std::clamp(value, genes.lows()[k], genes.highs()[k]);
    }

    strict_double get_survival_rate(std::size_t k) const {
        return (strict_double{survivor_counts_[k]} + 0.5) / (strict_double{trial_counts_[k]} + 10);
    }

    static void count_kinds(const population_view<reals::store>& individuals,
                            std::array<double, 2>& counts) {
        for (std::size_t i = 0; i < individuals.size; ++i) {
            const individual_columns columns{individuals, i};
            counts[0] = rounded(counts[0] + (columns.has_kind(variation_kind::genetic) ? 1 : 0));
            counts[1] =
                rounded(counts[1] + (columns.has_kind(variation_kind::differential) ? 1 : 0));
        }
    }

    /// Failed members have no costs, and get zeros.
    static point_table normalize_members(const population_view<reals::store>& members) {
        point_table costs{members.owner->get_objective_count()};
        costs.resize(members.size);
        for (std::size_t i = 0; i < members.size; ++i) {
            if (members.get_grades()[i] != failed_grade) {
                std::ranges::copy(members.owner->get_costs(members.first + i), costs[i].begin());
            }
        }
        point_table points;
        find_bounds(costs).normalize_all(costs, points);
        return points;
    }

    /// Adds to the parent a multiple of the difference between two members: the nearest to it in
    /// objective space among a few drawn at random.
    static void step_differentially(const Genes& genes,
                                    const population_view<reals::store>& members,
                                    const point_table& points, std::size_t parent,
                                    std::span<double> genome, rng& random) {
        const auto draw_neighbour = [&](std::size_t excluded) {
            std::pair nearest{objective_scale::max_cost, parent};
            for (int draw = 0; draw < 5; ++draw) {
                if (const std::size_t i = random.below(members.size);
                    i != excluded && i != parent) {
                    nearest =
                        std::min(nearest, {compute_squared_distance(points[i], points[parent]), i});
                }
            }
            return nearest.second;
        };
        const std::size_t first = draw_neighbour(parent);
        const std::size_t second = draw_neighbour(first);
        const strict_double factor = random.between(0.2, 0.8);
        const auto genomes = members.get_genomes();
        for (std::size_t k = 0; k < genome.size(); ++k) {
            const strict_double difference = strict_double{genomes[first][k]} - genomes[second][k];
            genome[k] = clamp_gene(genes, k, genomes[parent][k] + factor * difference);
        }
    }

    void plan_repairs(const Genes& genes, const population_view<reals::store>& candidates) {
        constexpr double max_repair_count = 8;
        const std::size_t n = genes.size();
        point_table rows{n + 1};  // the genes in the unit cube, and the number of repairs
        std::vector<std::pair<std::size_t, std::size_t>> infeasible;  // the row and the candidate
        for (std::size_t i = 0; i < candidates.size; ++i) {
            const individual_columns columns{candidates, i};
            if (columns.get_constraints().size() < 2 ||
                !std::ranges::all_of(columns.get_constraints(), is_finite)) {
                continue;
            }
            rows.resize(rows.size() + 1);
            const std::span<double> row = rows[rows.size() - 1];
            for (std::size_t k = 0; k < n; ++k) {
                const strict_double width = strict_double{genes.highs()[k]} - genes.lows()[k];
                const strict_double gene = candidates.get_genomes()[i][k];
                row[k] =
                    width > 0 && is_finite(width) ? double{(gene - genes.lows()[k]) / width} : 0;
            }
            row[n] = columns.get_repair_count() + 1;
            model_.record(row.first(n), columns.get_constraints());
            if (!is_feasible(candidates.get_grades()[i]) && row[n] <= max_repair_count) {
                infeasible.emplace_back(rows.size() - 1, i);
            }
        }
        repairs_.reset(n + 1);
        if (infeasible.empty() || !model_.find_equalities()) {
            return;
        }
        // Repairs lead their batch, so in this order those in progress are continued first.
        std::ranges::reverse(infeasible);
        for (const auto& [row, i] : infeasible) {
            if (model_.move_point(rows[row].first(n),
                                  individual_columns{candidates, i}.get_constraints())) {
                repairs_.append(rows[row]);
            }
        }
    }

    // Of genetic and of differential offspring, with exponential decay.
    std::array<double, 2> trial_counts_{};
    std::array<double, 2> survivor_counts_{};
    equality_repair<> model_;
    point_table repairs_;
};

}  // namespace antiphase::detail
