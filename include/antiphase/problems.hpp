#pragma once

// All benchmark problems, with their search spaces and known optima.
#include <antiphase/problems/binary.hpp>
#include <antiphase/problems/knapsack/knapsack_ga.hpp>
#include <antiphase/problems/max_sat.hpp>
#include <antiphase/problems/multi_objective.hpp>
#include <antiphase/problems/nk_landscape.hpp>
#include <antiphase/problems/numerical.hpp>
#include <antiphase/problems/tsp/tour_ga.hpp>
