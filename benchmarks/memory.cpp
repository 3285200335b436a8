// Heap use in a run, and its limit: 2.5 times the packed genome plus 64 bytes per individual.
#include <antiphase/antiphase.hpp>

#include <malloc.h>

#include <algorithm>
#include <cstddef>

namespace ga = antiphase;

namespace {

std::size_t get_heap_usage() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void print_heap_usage(const char* name, const auto& recipe, std::size_t population) {
    const std::size_t initial_usage = get_heap_usage();
    std::size_t peak_usage = 0;
    ga::maximize(
        recipe.population(population), [](auto genome) { return static_cast<double>(genome[0]); },
        {.seed = 1, .generations = 3},
        [&](const auto&) { peak_usage = std::max(peak_usage, get_heap_usage() - initial_usage); });
    const double genome_bytes = static_cast<double>(ga::genes_of(recipe.space()).size()) / 8;
    fmt::print("{:<32} {:>10} {:>12.0f} {:>12.0f}\n", name, population,
               static_cast<double>(peak_usage) / static_cast<double>(population),
               2.5 * genome_bytes + 64);
}

}  // namespace

int main() {
    fmt::print("{:<32} {:>10} {:>12} {:>12}\n", "", "population", "bytes each", "limit");
    const auto make_bit_recipe = [](int length) {
        return ga::simple_ga(ga::bits{length}).elites(1);
    };
    print_heap_usage("1024 bits, tournament", make_bit_recipe(1024), 1000);
    print_heap_usage("64 bits, roulette", make_bit_recipe(64).selection(ga::roulette{}), 100'000);
    print_heap_usage("65 bits, roulette", make_bit_recipe(65).selection(ga::roulette{}), 100'000);
    print_heap_usage("7 bits, exponential rank",
                     make_bit_recipe(7).selection(ga::exponential_rank{}), 100'000);
    print_heap_usage("1,000,003 bits, tournament", make_bit_recipe(1'000'003), 101);
    print_heap_usage("30 x 20 Gray bits, tournament",
                     ga::simple_ga(ga::gray_coded(ga::reals{30, 0, 1}, 20)), 10'000);
}
