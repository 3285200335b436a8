#pragma once

// Needs Boost.Math and nlohmann/json. For runs across MPI ranks, add experiment/across_ranks.hpp.
#include <antiphase/antiphase.hpp>
#include <antiphase/experiment/error_thresholds.hpp>
#include <antiphase/experiment/high_rate.hpp>
#include <antiphase/experiment/ioh_output.hpp>
#include <antiphase/experiment/measures.hpp>
#include <antiphase/experiment/progress_bar.hpp>
#include <antiphase/experiment/runner.hpp>
#include <antiphase/experiment/tidy_output.hpp>
#include <antiphase/experiment/verdict.hpp>
#include <antiphase/report/write_report.hpp>
#include <antiphase/stats.hpp>
