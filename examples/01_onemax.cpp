// The smallest program: a search space and a fitness function.
#include <antiphase/antiphase.hpp>

namespace ga = antiphase;

int main() {
    const auto result =
        ga::maximize(ga::bits{100}, [](ga::bit_view genome) { return genome.count(); });
    fmt::print("{}\n", result);
}
