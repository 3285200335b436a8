#pragma once

#include <antiphase/antiphase.hpp>
#include <antiphase/islands.hpp>
#include <antiphase/mpi/optimize.hpp>
#include <antiphase/mpi/session.hpp>
#include <antiphase/mpi/usage_errors.hpp>
