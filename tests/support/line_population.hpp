#pragma once

#include "support/selection.hpp"

#include <utility>
#include <vector>

/// A population of one-dimensional genomes in [0, 1], with fitness values to maximise.
class line_population {
public:
    line_population(const std::vector<double>& coordinates, const std::vector<double>& fitness)
        : genomes_{space_.make_store(coordinates.size())},
          grades_{make_grades(fitness, ga::goal::maximize)} {
        for (std::size_t i = 0; i < coordinates.size(); ++i) {
            genomes_[i][0] = coordinates[i];
        }
    }
    explicit line_population(const std::vector<double>& fitness)
        : line_population{std::vector<double>(fitness.size()), fitness} {}

    ga::scores get_scores() {
        context_.genomes =
            ga::detail::make_probe(space_, ga::genome_range{std::as_const(genomes_)});
        return {grades_, ga::goal::maximize, &context_};
    }

private:
    ga::reals space_{1, 0, 1};
    ga::reals::store genomes_;
    std::vector<ga::grade> grades_;
    ga::detail::score_context context_;
};
