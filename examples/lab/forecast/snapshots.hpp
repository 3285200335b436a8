#pragma once

#include "forecast/columns.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace lab {

inline constexpr std::size_t snapshot_count = 10;
inline constexpr std::size_t top_tag_count = 200;

/// A tag's fraction of the top tags' total count in each snapshot, or 0 if it is not a top tag.
using tag_shares = std::array<double, snapshot_count>;

/// Reads the tags that are among the top tags in any snapshot, sorted by name.
std::vector<tag_shares> read_shares(const std::string& file, const count_columns& column_names);
/// Generates 300 tags with Zipf-distributed counts, individual trends and noise.
std::vector<tag_shares> generate_shares();

}  // namespace lab
