#pragma once

#include <cstddef>

namespace antiphase::detail {

/// Type-erased length and distance queries on a range of genomes, for selection and survival. A
/// function pointer is null if the space does not support that query.
struct genome_probe {
    const void* space = nullptr;
    const void* store = nullptr;
    std::size_t first = 0;
    std::size_t (*length)(const genome_probe&, std::size_t) = nullptr;
    double (*distance)(const genome_probe&, std::size_t, const genome_probe&,
                       std::size_t) = nullptr;
};

}  // namespace antiphase::detail
