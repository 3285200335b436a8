#pragma once

#include <antiphase/algorithms/decorators/islands.hpp>
#include <antiphase/antiphase.hpp>
