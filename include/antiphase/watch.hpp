#pragma once

#include <antiphase/antiphase.hpp>
#include <antiphase/observers/ctrl_c.hpp>
#include <antiphase/observers/history.hpp>
#include <antiphase/observers/performance.hpp>
#include <antiphase/observers/progress_line.hpp>
