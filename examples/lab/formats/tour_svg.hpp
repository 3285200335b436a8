#pragma once

#include "formats/tsplib.hpp"

#include <span>
#include <string>

namespace lab {

/// Renders a tour and its length as SVG. Cities without coordinates are drawn on a circle.
std::string render_tour_svg(const tsplib_file& file,
                            std::span<const antiphase::problems::city> tour);

}  // namespace lab
