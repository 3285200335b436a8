#pragma once

#include <antiphase/antiphase.hpp>
#include <antiphase/serialization/checkpoint.hpp>
#include <antiphase/serialization/load_genomes.hpp>
