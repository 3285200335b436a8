#pragma once

#include <antiphase/evaluation/lanewise.hpp>
