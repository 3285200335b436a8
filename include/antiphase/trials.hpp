#pragma once

// Needs a POSIX system. For the report of one run, add report/run_report.hpp.
#include <antiphase/antiphase.hpp>
#include <antiphase/observers/result_json.hpp>
#include <antiphase/observers/trial_log.hpp>
#include <antiphase/observers/trial_table.hpp>
