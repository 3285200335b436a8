#pragma once

// Everything that needs only fmt and threads, except the opt-in tools in the folders below solve/.
#include <antiphase/engine/engine.hpp>
#include <antiphase/engine/run.hpp>
#include <antiphase/engine/simple_ga.hpp>
#include <antiphase/genome/bits.hpp>
#include <antiphase/genome/coded_reals.hpp>
#include <antiphase/genome/reals.hpp>
#include <antiphase/select/proportional.hpp>
#include <antiphase/select/random_selection.hpp>
#include <antiphase/select/rank.hpp>
#include <antiphase/select/stochastic_tournament.hpp>
#include <antiphase/select/tournament.hpp>
#include <antiphase/solve/optimize.hpp>
#include <antiphase/vary/bit_flip.hpp>
#include <antiphase/vary/effective_mutation.hpp>
#include <antiphase/vary/point_crossover.hpp>
#include <antiphase/vary/uniform_crossover.hpp>
