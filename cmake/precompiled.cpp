// The library of antiphase::precompiled.
#define ANTIPHASE_INSTANTIATE template
#include <antiphase/precompiled.hpp>
