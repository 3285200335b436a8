// A typical small program, whose compile time compile_time.sh measures.
#include <antiphase/checkpoint.hpp>
#include <antiphase/watch.hpp>

namespace ga = antiphase;

int main() {
    const auto space = ga::parameters{}
                           .log_real("rate", 1e-6, 1e-1)
                           .integer("layers", 1, 8)
                           .choice("solver", {"sgd", "adam"});
    const auto loss = [](ga::parameter_view p) {
        return ga::constrained{p["rate"] + p["layers"]}.at_least(p["layers"], 2);
    };
    ga::history history;
    fmt::print("{}\n", ga::minimize(space, loss, {.evaluations = 200}, history,
                                    ga::checkpoint{"run.checkpoint"}));
}
