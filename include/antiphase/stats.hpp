#pragma once

// Needs Boost.Math.
#include <antiphase/stats/mean_tests.hpp>
#include <antiphase/stats/pairwise.hpp>
#include <antiphase/stats/rank_tests.hpp>
#include <antiphase/stats/summary.hpp>
