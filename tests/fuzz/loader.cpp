// Any file must be loaded or be rejected. The input selects a valid checkpoint, and lists edits to
// it. For most inputs the checksum is recomputed, so that the edits reach the parser.
#include "../serialization/version_1_cases.hpp"

#include <antiphase/checkpoint.hpp>
#include <antiphase/trees.hpp>
#include <antiphase/trials.hpp>

#include <unistd.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ga = antiphase;

namespace {

using version_1::hash_score;

const std::string path = "/dev/shm/antiphase-fuzz-" + std::to_string(getpid());
const auto version_1_directory =
    std::filesystem::path{__FILE__}.parent_path() / "../stored/version-1";

struct valid_checkpoint {
    ga::detail::checkpoint_contents contents;
    /// Where an 8-byte word is small enough to be a size or an index. Most other bytes are genes.
    std::vector<std::size_t> integer_offsets;
    std::function<void()> load;  ///< reads `path`
};

std::vector<valid_checkpoint> checkpoints;

void add_file(const std::filesystem::path& source, const std::function<void()>& load) {
    valid_checkpoint file{ga::detail::read_checkpoint(source), {}, load};
    std::uint64_t word = 0;
    for (std::size_t i = 0; i + sizeof word <= file.contents.bytes.size(); ++i) {
        std::memcpy(&word, &file.contents.bytes[i], sizeof word);
        if (word < 0x10000 && (word == 0 || word % 0x100 != 0)) {
            file.integer_offsets.push_back(i);
            i += word == 0 ? 3 : 0;
        }
    }
    checkpoints.push_back(std::move(file));
}

/// Returns a function that loads `path` into copies of `run` and `observers`.
template <ga::callable Engine, ga::callable... Observers>
std::function<void()> make_loader(const Engine& run, const Observers&... observers) {
    return [=] {
        [](Engine copy, Observers... observer_copies) { ga::load(copy, path, observer_copies...); }(
            run, observers...);
    };
}

/// Adds a checkpoint after each of `evaluation_counts`, with three candidates pending.
template <ga::direction_type Direction = ga::goal>
void add_run(const auto& recipe, const auto& fitness, std::uint64_t budget,
             std::initializer_list<std::uint64_t> evaluation_counts,
             const Direction& direction = ga::goal::minimize) {
    ga::engine run{recipe, direction, 1, {.evaluations = budget}};
    const auto load = make_loader(run);
    std::deque<typename decltype(run)::candidate_type> pending;
    for (const std::uint64_t evaluation_count : evaluation_counts) {
        while (run.evaluations() < evaluation_count) {
            while (auto candidate = pending.size() < 4 ? run.ask_candidate() : std::nullopt) {
                pending.push_back(std::move(*candidate));
            }
            run.tell_candidate(pending.at(0).id, fitness(pending[0].genome));
            pending.pop_front();
        }
        if (!pending.empty()) {
            run.add_observation(pending[0].genome, fitness(pending[0].genome));
        }
        ga::save(run, path);
        add_file(path, load);
    }
}

/// Adds the last checkpoint again, to be read by `load_genomes`.
void add_genome_loader(const auto& space) {
    add_file(path, [=] { ga::load_genomes(space, path); });
}

double compute_ripples(std::span<const double> x) {
    return x[0] * x[0] + x[1] * x[1] + std::abs(x[2]) - std::cos(9 * x[0]);
}

void add_numeric_runs() {
    const ga::reals space{3, -3, 5};
    const auto constrained_ripples = [](std::span<const double> x) {
        return ga::constrained{compute_ripples(x)}.at_least(x[0] + x[1], 1);
    };
    add_run(ga::default_recipe(space), compute_ripples, 70, {5, 40});
    add_run(ga::default_recipe(space), compute_ripples, 20'000, {60, 700});
    add_run(ga::default_recipe(space), constrained_ripples, 5000, {20, 400});
    add_run(ga::any_recipe<ga::reals>{ga::cma_es(space)}, compute_ripples, 1000, {50});
    add_run(ga::any_recipe<ga::reals>{ga::differential_evolution(space)}, compute_ripples, 1000,
            {150});
    const auto noisy_ripples = [random = std::make_shared<ga::rng>(1)](std::span<const double> x) {
        return compute_ripples(x) + random->normal();
    };
    add_run(ga::any_recipe<ga::reals>{ga::default_recipe<ga::noise::present>(space)}, noisy_ripples,
            400, {100, 395});

    ga::engine run{ga::default_recipe(space), ga::goal::minimize, 1};
    ga::trial_table trials;
    const auto load = make_loader(run, trials);
    trials.record_trial({.status = ga::trial_status::ok, .parameters{1, 2, 3}, .objectives{4}});
    ga::save(run, path, trials);
    add_file(path, load);
}

void add_multi_objective_runs() {
    const ga::reals space{3, -3, 5};
    const ga::goals directions{ga::goal::minimize};
    const auto objectives = [](std::span<const double> x) {
        return ga::constrained{std::array{compute_ripples(x), x[0], x[1]}}.at_most(x[2], 2);
    };
    add_run(ga::default_front_recipe(space).population(6), objectives, 60, {25}, directions);
    add_run(ga::default_front_recipe(space).population(6), objectives, 50'000, {90}, directions);
    add_file(version_1_directory / "default-objectives.checkpoint",
             make_loader(ga::engine{ga::default_front_recipe(ga::reals{3, 0, 1}), directions, 1}));
    add_run(ga::nsga3(space).population(6), objectives, 1000, {40}, directions);
}

void add_discrete_runs() {
    const auto weighted_sum = [](std::span<const std::uint32_t> items) {
        return items[0] + 2 * items[1] + 5 * items[3];
    };
    const auto order_default = ga::default_recipe(ga::permutations{12});
    add_file(version_1_directory / "default-orders.checkpoint",
             make_loader(ga::engine{order_default, ga::goal::minimize, 1}));
    add_run(order_default, weighted_sum, 1000, {150});
    add_run(ga::default_recipe(ga::subsets{30, 4}), weighted_sum, 1000, {150});
    const auto string_default = ga::default_recipe(ga::strings{12, "acgt"});
    add_file(version_1_directory / "default-strings.checkpoint",
             make_loader(ga::engine{string_default, ga::goal::minimize, 1}));
    add_run(string_default, [](std::string_view text) { return text[0] + 2 * text[5]; }, 1000,
            {150});

    const ga::composite parts{ga::multiset_permutations{2, 3, 2}, ga::reals{3, -3, 5}};
    const auto sum_parts = [&](const auto& genome) {
        return weighted_sum(std::get<0>(genome)) + compute_ripples(std::get<1>(genome));
    };
    add_run(ga::default_recipe(parts), sum_parts, 400, {100, 380});
    add_genome_loader(parts);

    const ga::expression_trees trees{ga::primitive_set{}
                                         .add_variables({"x"})
                                         .add_functions({"+", "sin"})
                                         .add_random_constants(-2, 2),
                                     {.max_size = 7}};
    add_run(ga::default_recipe(trees), hash_score, 1000, {70});
    add_genome_loader(trees);

    const ga::bits bits{20};
    const auto count_ones = [](ga::bit_view genome) { return genome.count() % 7; };
    const ga::additive_fitness terms{
        std::vector<std::vector<std::size_t>>{{0, 1}, {1, 19}},
        [](std::size_t index, ga::bit_view genome) { return genome[index] ? 1.0 : 0.0; }};
    add_run(ga::default_recipe(bits), count_ones, 5000, {400});
    add_run(ga::any_recipe<ga::bits>{ga::default_recipe(bits, terms)}, count_ones, 5000, {200});
    add_run(ga::any_recipe<ga::bits>{ga::default_recipe<ga::noise::present>(bits)}, count_ones,
            5000, {250});
}

/// Adds each stored file of format version 1, and the same run in the current version.
void add_version_1_runs() {
    version_1::visit_runs([](const version_1::stored_run& stored, const auto& recipe,
                             auto direction, const auto& /*fitness*/, auto&... history) {
        const auto source = version_1_directory / (stored.name + ".checkpoint");
        ga::engine run{recipe, direction, 1};
        const auto load = make_loader(run, history...);
        add_file(source, load);
        ga::load(run, source, history...);
        ga::save(run, path, history...);
        add_file(path, load);
    });
    add_file(version_1_directory / "partial.checkpoint",
             [] { ga::load_genomes(ga::bits{14}, path); });
}

/// Each edit is 3 bytes of an index, a mode and a value. An even mode sets any byte, and an odd one
/// sets one of the 8 bytes after an element of `integer_offsets`.
void apply_edits(std::span<char> bytes, std::span<const std::size_t> integer_offsets,
                 std::span<const std::uint8_t> edits) {
    for (; edits.size() >= 5; edits = edits.subspan(5)) {
        const std::size_t index = edits[0] + (edits[1] * 256U) + (edits[2] * 65'536U);
        const std::size_t offset = edits[3] % 2 == 0
                                       ? index
                                       : integer_offsets[index % integer_offsets.size()] +
                                             (edits[3] < 128 ? 0 : edits[3] / 2U % 8);
        bytes[offset % bytes.size()] = static_cast<char>(edits[4]);
    }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    add_numeric_runs();
    add_multi_objective_runs();
    add_discrete_runs();
    add_version_1_runs();
    std::filesystem::remove(path);
    return 0;
}

/// The first byte selects the checkpoint. If the second is 0, the edits go to the header.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 2) {
        return -1;
    }
    const valid_checkpoint& original = checkpoints[data[0] % checkpoints.size()];
    const std::span edits{data + 2, size - 2};
    std::string bytes = original.contents.bytes;
    if (data[1] != 0) {
        apply_edits(bytes, original.integer_offsets, edits);
    }
    ga::detail::checkpoint_header header;
    header.version = original.contents.version;
    header.size = bytes.size();
    header.checksum = ga::detail::hash_bytes(bytes.data(), bytes.size());
    bytes.insert(0, reinterpret_cast<const char*>(&header), sizeof header);
    if (data[1] == 0) {
        apply_edits(std::span{bytes}.first(sizeof header), original.integer_offsets, edits);
    }
    std::ofstream{path, std::ios::binary} << bytes;
    try {
        original.load();
    } catch (const ga::checkpoint_error&) {
        // Any other exception is a finding, and so is the rejection of a file without edits.
        if (edits.empty()) {
            throw;
        }
    }
    std::filesystem::remove(path);
    return 0;
}
