#pragma once

#include <quadriga/delaunay/mesh_source.hpp>

namespace quadriga {

/// The Voronoi cell of each input point. It is empty for a duplicate, and where it misses the box.
template <class Memory>
struct BasicVoronoiCells {
  /// (n + 1): cell i is the polygon in rows [offsets(i), offsets(i + 1)). It is strictly convex,
  /// and runs counter-clockwise from its least (x, y).
  ResultView<std::int32_t*, Memory> offsets;
  ResultView<double* [2], Memory> vertices;
  ResultView<double*, Memory> areas;

  detail::ResultStorage storage;
};
template <class Space>
using VoronoiCells = BasicVoronoiCells<typename Space::memory_space>;

namespace detail::delaunay {
template <class Space>
void clip_cells(const Space& exec, MeshSource mesh, Rectangle box, VoronoiCells<Space>& cells,
                Workspace<Space>& workspace);
}

/// The Voronoi diagram of at most 2^27 points, clipped to `box`, which need not hold them. Blocks
/// twice, to learn the numbers of vertices.
template <class Space, class Points>
void voronoi(const Space& exec, const Points& points, const Mesh<Space>& mesh, const Rectangle& box,
             VoronoiCells<Space>& cells, Workspace<Space>& workspace) {
  detail::delaunay::clip_cells(exec, detail::delaunay::as_source_with<Space>(mesh, points), box,
                               cells, workspace);
}

/// Blocks.
template <class Space, class Points>
VoronoiCells<Space> voronoi(const Space& exec, const Points& points, const Mesh<Space>& mesh,
                            const Rectangle& box) {
  return detail::in_one_call<VoronoiCells<Space>>(exec, [&](auto& cells, auto& workspace) {
    voronoi(exec, points, mesh, box, cells, workspace);
  });
}

}  // namespace quadriga
