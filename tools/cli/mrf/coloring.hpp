#pragma once

#include <quadriga/io/array.hpp>

namespace quadriga::cli {

/// A colour for each node. Throws in a build without Kokkos Kernels.
std::vector<std::int32_t> color_nodes(int nodes, const io::Array<std::int32_t>& edges);

}  // namespace quadriga::cli
