#pragma once

// The precompiled header of the CMake target antiphase::precompiled. It needs that target's
// library.
#include <antiphase/checkpoint.hpp>
#include <antiphase/serialization/precompiled_instantiations.hpp>
#include <antiphase/watch.hpp>
