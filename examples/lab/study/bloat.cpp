#include "study/variable_length.hpp"

#include <bit>

namespace lab {
namespace {

/// A gene sets one of 64 switches to one of four positions, of which 0 is correct. Only the first
/// gene for a switch is expressed, so 64 genes suffice, and later genes are introns that protect a
/// genome from disruptive crossover.
int count_correct_switches(const byte_sequence_space::value& genes) {
    std::uint64_t assigned_mask = 0;
    std::uint64_t correct_mask = 0;
    for (auto gene = genes.begin(); gene != genes.end() && assigned_mask != UINT64_MAX; ++gene) {
        const std::uint64_t switch_mask = std::uint64_t{1} << *gene % 64;
        correct_mask |= *gene < 64 ? switch_mask & ~assigned_mask : 0;
        assigned_mask |= switch_mask;
    }
    return std::popcount(correct_mask);
}

struct bloat_controls {
    static void each(const byte_sequence_space& space, const auto& add_recipe) {
        const auto make_ga = [](const byte_sequence_space& genome_space,
                                const ga::any_selection& selection = ga::tournament{}) {
            return make_variable_length_ga(
                genome_space, selection,
                ga::in_turn{ga::gene_insertion{0.5}, ga::gene_deletion{0.5}}, 0.8);
        };
        const auto add_control = [&](const char* name,
                                     const ga::any_recipe<byte_sequence_space>& recipe) {
            add_recipe({name}, recipe);
        };
        add_control("none", make_ga(space));
        add_control("cap of 200, cut right", make_ga(space.at_most(200)));
        add_control("cap of 200, cut at random",
                    make_ga(space.at_most(200, ga::overflow::cut_random)));
        add_control("parsimony, 0.01 a gene", make_ga(space, ga::parsimony{0.01}));
        add_control("cap and random 5 in 20",
                    make_ga(space.at_most(200), ga::periodic_random{20, 5}));
        add_control("shorter mating", make_ga(space, ga::shorter_mating{}));
        add_control("similar-length crossover",
                    make_ga(space).crossover(
                        ga::any_crossover<byte_sequence_space>{ga::similar_length_crossover{}}));
        add_control("replace the longest fifth",
                    make_ga(space).survival(ga::generation_gap{0.2, ga::replace_longest{}}));
    }
};

}  // namespace

void compare_bloat_controls(study_context& context) {
    const length_observer observer{2, 0};
    const std::int64_t run_count = context.get_run_count(context.request.full ? 101 : 15);
    const any_problem<byte_sequence_space> problem{
        "Switches", {random_byte{}, 20, 60}, count_correct_switches, ga::goal::maximize};
    const ga::experiment_results results = context.run_experiment(
        ga::experiment{context.make_options({.runs = run_count, .evaluations = 40'200})}.add(
            problem.measuring(observer), bloat_controls{}),
        "bloat");
    const ga::problem_results& problem_results = results.problems[0];

    context.report.heading("Bloat controls");
    context.report.paragraph(fmt::format(
        "A gene sets one of 64 switches, and only the first gene for a switch is expressed. The "
        "fitness is the number of correct switches, so the optimum needs 64 genes. "
        "{} runs of 40,200 evaluations, with 200 genomes and tournaments of two. "
        "Figures are medians.",
        run_count));
    ga::report::table table{{"control", "best fitness", "final mean length"}};
    std::vector<ga::report::series> length_series;
    for (const ga::cell& cell : problem_results.cells) {
        length_series.push_back(observer.make_length_series(cell.configuration.name, cell));
        table.add({cell.configuration.name, ga::report::number_text(compute_median(cell.bests())),
                   ga::report::number_text(length_series.back().y.back())});
    }
    context.report.add(table);
    context.report.paragraph(ga::judge(problem_results).sentence, true);
    context.report.plot(
        "bloat-lengths",
        ga::report::xy_plot({"Switches", "evaluations / 200", "mean length"}, length_series,
                            ga::report::drawing::lines, ga::report::spacing::linear,
                            ga::report::spacing::logarithmic),
        "The median over runs, with the interquartile range.");
    context.report.add(ga::report::figures_of(problem_results), "bloat");
}

}  // namespace lab
