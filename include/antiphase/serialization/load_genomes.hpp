#pragma once

#include <antiphase/algorithms/optimize.hpp>
#include <antiphase/serialization/checkpoint.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace antiphase {
namespace detail {

/// Format version 1 has only the best genome at a position that does not depend on the algorithm.
template <search_space Space>
void read_version_1_best(archive& input, const Space& space,
                         gather_buffer<genotype_t<Space>>& best) {
    for (const goal direction : {goal::minimize, goal::maximize}) {
        try {
            archive copy = input;
            best_tracker tracker{space, direction};
            tracker.serialize(copy, space);
            return best.append_all(tracker.get_best());
        } catch (const checkpoint_error&) {
            continue;
        }
    }
    throw checkpoint_error{
        "a multi-objective checkpoint of format version 1 has its genomes only for its own recipe; "
        "use antiphase::load and engine.population()"};
}

}  // namespace detail

/// Returns the distinct genomes of a checkpoint, best first, for `start_from`. The checkpoint may
/// be from any algorithm and any fitness function on the same space.
/// @param problem a space, or a recipe; no more are returned than the first batch of a recipe has
/// @throws checkpoint_error if the file is damaged or from another space
template <task Task>
auto load_genomes(const Task& problem, const std::filesystem::path& path) {
    if constexpr (recipe<Task>) {
        auto genomes = load_genomes(problem.space(), path);
        // The size of the first batch is the most start genomes that any recipe has rows for.
        auto algorithm = problem.make_optimizer({});
        algorithm.generate_candidates({rng{0}, 0, 0, goal::minimize, {}});
        const std::size_t capacity = std::max<std::size_t>(1, algorithm.get_candidates().size);
        while (genomes.size() > capacity) {
            genomes.pop_back();
        }
        return genomes;
    } else {
        Task space = problem;
        detail::stored_individuals stored{genes_of(space)};
        detail::read_contents(path, detail::read_checkpoint(path), [&](archive& input) {
            std::vector<std::string> observer_states;
            detail::transfer_observers(input, observer_states);
            if (input.get_format_version() == 1) {
                input.part(space);
                detail::read_version_1_best(input, space, stored.best);
            } else {
                input.section("space", [&] { input.part(space); });
                input.section("population", [&] { input(stored); });
            }
        });
        const population_view members = stored.members.get_view();
        detail::buffer<slot> order{members.size};
        detail::rank_best({members.get_grades(), goal::minimize}, order);
        for (const slot index : order) {
            stored.best.append(members, index);
        }
        const population_view ranked = stored.best.get_view();
        std::vector<typename Task::value> genomes;
        for (std::size_t i = 0, first_equal = 0; i < ranked.size; ++i) {
            // Equal genomes have equal grades, so they are near each other.
            first_equal =
                ranked.get_grades()[i] == ranked.get_grades()[first_equal] ? first_equal : i;
            const std::size_t first = std::max(first_equal, i - std::min<std::size_t>(i, 100));
            if (!detail::contains_genome(ranked.get_subview(first, i - first), ranked, i)) {
                genomes.push_back(detail::decode_genome(space, ranked.owner->genomes, i));
            }
        }
        return genomes;
    }
}

}  // namespace antiphase
