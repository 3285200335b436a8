#pragma once

#include <antiphase/algorithms/cma_es/cma_constants.hpp>
#include <antiphase/algorithms/defaults/portfolio_searches.hpp>
#include <antiphase/algorithms/generation_counter.hpp>
#include <antiphase/engine/gather_buffer.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

// Reads the default for reals from a checkpoint of format version 1. That format has no sections
// and no row counts, so finding the population takes the size formulas of the release that wrote
// it.
namespace antiphase::detail {

enum class portfolio_stage : std::uint64_t { sample, surrogate, cma_es, de, refinement };

template <real_space Genes>
struct version_1_portfolio {
    population<reals::store> best;
    gather_buffer<Genes> individuals;  // the population of the stage that was running
    search_kind best_kind = by_sampling;
    generation_counter counter{};
};

template <real_space Genes>
version_1_portfolio<Genes> read_version_1_portfolio(serializer auto& archive, const Genes& genes,
                                                    std::size_t start_count) {
    using real_population = population<reals::store>;
    const std::size_t sample_size =
        std::max(start_count, std::min<std::size_t>(2 * genes.size() + 4, 24));
    const auto read_population = [&](std::uint64_t size) {
        archive.expect(size);
        real_population rows{genes.make_store(size)};
        rows.serialize(archive, genes);
        return rows;
    };
    archive.setting("method", "the default for reals");
    real_population members = read_population(sample_size);
    version_1_portfolio<Genes> stored{read_population(1), gather_buffer{genes}};
    using enum portfolio_stage;
    portfolio_stage stage = sample;
    portfolio_stage best_stage = sample;
    std::uint64_t round = 0;
    std::uint64_t remaining = 0;
    bool has_converged = false;
    archive(stage, round, remaining, best_stage, has_converged, stored.counter);
    archive.require(std::max(stage, best_stage) <= refinement,
                    "the default for reals has an unknown stage");
    constexpr search_kind kinds[] = {by_sampling, by_surrogate, by_global_cma, by_evolution,
                                     by_local_cma};
    stored.best_kind = kinds[std::to_underlying(best_stage)];

    const std::uint64_t n = genes.size();
    const std::uint64_t growth = std::uint64_t{1} << std::min<std::uint64_t>(round, 5);
    std::size_t member_count = members.size();
    // The private state of each algorithm is read into these, and discarded.
    std::uint64_t number = 0;
    buffer<double> numbers;
    if (stage == surrogate) {
        members =
            read_population(sample_size + (remaining <= 30 * n + 150 ? remaining : 20 * n) + 4);
        archive(member_count);
    } else if (stage == de) {
        const std::uint64_t trials =
            std::clamp(remaining / 2, std::min(remaining, 1000 * n), 4000 * n * growth);
        members = read_population(std::clamp<std::uint64_t>(trials / (45 * n), 12, 90 * growth));
        read_population(members.size());
        buffer<std::array<double, 2>> rates;
        std::array<double, 12> success_history{};
        archive(numbers, number, member_count, number, number, rates, number, success_history);
    } else if (stage != sample) {
        const std::uint64_t lambda = cma_constants::get_default_lambda(n);
        member_count =
            stage == cma_es && round > 0
                ? std::min(4 * lambda * growth, std::max(lambda, remaining / (100 + 25 * n)))
                : lambda;
        read_population(member_count);
        members = read_population(member_count);
        archive(number, numbers, numbers, numbers, numbers, numbers, numbers, numbers, number,
                number, number, number);
    }
    archive.require(member_count <= members.size(), "a population is larger than its capacity");
    for (std::size_t i = 0; i < member_count; ++i) {
        if (members.grades[i] != failed_grade) {
            stored.individuals.append(members, i);
        }
    }
    if (stored.individuals.size() == 0 && stored.best.grades[0] != failed_grade) {
        stored.individuals.append(stored.best, 0);
    }
    return stored;
}

}  // namespace antiphase::detail
