#pragma once

#include <quadriga/delaunay/mesh_source.hpp>

namespace quadriga::detail::delaunay {

/// Whether two triangles share inner points, or a point of the mesh is in a triangle of which it is
/// no corner. There must be a triangle, and all must be positive. Blocks.
template <class Space>
bool find_overlap(const Space& exec, MeshSource source, Workspace<Space>& workspace);

}  // namespace quadriga::detail::delaunay
