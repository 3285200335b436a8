// The program keeps its own loop: it asks for genomes, evaluates them, and tells their fitness
// values, either by batches or one candidate at a time in any order.
#include <antiphase/antiphase.hpp>

#include <chrono>
#include <cstdint>
#include <future>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

namespace ga = antiphase;

namespace {

constexpr std::uint64_t budget = 600;

/// Returns the surface area of a can, with the constraint that its volume is at least one litre.
ga::constrained<double> simulate(std::span<const double> can) {
    const double lid_area = std::numbers::pi * can[0] * can[0];
    return ga::constrained{2 * lid_area + 2 * std::numbers::pi * can[0] * can[1]}.at_least(
        lid_area * can[1], 1000);
}

auto make_engine() {
    const ga::reals radius_and_height{{1, 20}, {1, 40}};
    return ga::engine{ga::default_recipe(radius_and_height),
                      ga::goal::minimize,
                      /*seed=*/1,
                      {.evaluations = budget}};
}

/// The next batch is available when all of this one has been told.
auto optimize_by_batches() {
    auto engine = make_engine();
    while (engine.evaluations() < budget) {
        std::vector<ga::constrained<double>> scores;
        for (const std::span<const double> can : engine.ask()) {
            scores.push_back(simulate(can));
        }
        engine.tell(scores);
    }
    return engine.result();
}

/// Keeps up to 8 simulations running. The result depends on the order in which they finish.
auto optimize_by_candidates() {
    auto engine = make_engine();
    std::map<std::uint64_t, std::future<ga::constrained<double>>> pending;
    for (;;) {
        if (const auto candidate = pending.size() < 8 ? engine.ask_candidate() : std::nullopt) {
            pending[candidate->id] = std::async(std::launch::async, simulate, candidate->genome);
        } else if (pending.empty()) {
            return engine.result();
        } else {
            for (auto& [id, future] : pending) {
                if (future.wait_for(std::chrono::milliseconds{1}) == std::future_status::ready) {
                    engine.tell_candidate(id, future.get());
                    pending.erase(auto{id});
                    break;
                }
            }
        }
    }
}

}  // namespace

int main() { fmt::print("{}\n\n{}\n", optimize_by_batches(), optimize_by_candidates()); }
