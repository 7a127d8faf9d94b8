#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/delaunay/triangulate.hpp>

namespace quadriga::detail::delaunay {

/// A finished mesh as kernels read it. Entry 3t + k of `triangles` is called a corner.
struct MeshSource {
  PointSource points;
  Span<const Index> triangles, neighbours, hull, first_occurrence;

  QUADRIGA_INLINE Index triangle_count() const { return static_cast<Index>(triangles.size / 3); }
  QUADRIGA_INLINE Index point_count() const { return static_cast<Index>(first_occurrence.size); }
  /// Corner k of triangle t, counted round once more at most.
  QUADRIGA_INLINE static Index corner(Index t, int k) { return 3 * t + (k < 3 ? k : k - 3); }
  QUADRIGA_INLINE Index vertex(Index t, int k) const { return triangles[corner(t, k)]; }
  QUADRIGA_INLINE Index across(Index t, int k) const { return neighbours[corner(t, k)]; }
  QUADRIGA_INLINE Point point(Index t, int k) const { return points[vertex(t, k)]; }
  QUADRIGA_INLINE int position_of(Index v, Index t) const {
    return (vertex(t, 1) == v) + 2 * (vertex(t, 2) == v);
  }
  /// The corner of its neighbour `other` that faces t.
  QUADRIGA_INLINE int facing(Index t, Index other) const {
    return (across(other, 1) == t) + 2 * (across(other, 2) == t);
  }

  /// Prefetches the point beyond an edge. The points are in the input's order, which may be any.
  QUADRIGA_INLINE void expect_apex(Index t, int k) const {
    const Index other = max(neighbours[3 * t + k], 0);
    prefetch(points.address(triangles[3 * other + facing(t, other)]));
  }
  /// Prefetches for a pass over the rows that is at t.
  QUADRIGA_INLINE void expect_corners(Index t) const {
    constexpr Index lead = 24;
    if (3 * std::int64_t{t + lead} >= triangles.size) return;
    for (int k = 0; k < 3; ++k) prefetch(points.address(vertex(t + lead, k)));
  }
};

template <class Memory>
MeshSource as_source(const BasicMesh<Memory>& mesh, PointSource points = {}) {
  return {points, as_span(mesh.triangles), as_span(mesh.neighbours), as_span(mesh.hull),
          as_span(mesh.first_occurrence)};
}

template <class Space, class Points>
MeshSource as_source_with(const Mesh<Space>& mesh, const Points& points) {
  if (points.extent(0) != mesh.first_occurrence.extent(0))
    fail(bad_shape, "points: there are ", points.extent(0), ", but the mesh was made from ",
         mesh.first_occurrence.extent(0));
  return as_source(mesh, as_points<Space>(points, "points"));
}

inline void require_apart(const ResultStorage& result, const MeshSource& mesh) {
  result.require_apart_from("points", mesh.points.coordinates);
  result.require_apart_from("the mesh", mesh.triangles, mesh.neighbours, mesh.hull,
                            mesh.first_occurrence);
}

inline std::int64_t edge_count(MeshSource mesh) {
  if (mesh.triangles.size > 0) return (mesh.triangles.size + mesh.hull.size) / 2;
  return mesh.hull.size > 0 ? mesh.hull.size - 1 : 0;
}

enum class MatrixKind { adjacency, laplacian };

inline std::int64_t entry_count(MeshSource mesh, MatrixKind kind) {
  return 2 * edge_count(mesh) + (kind == MatrixKind::laplacian ? mesh.point_count() : 0);
}

/// The compiled half of quadriga/sparse/delaunay.hpp, which needs no Kokkos Kernels.
template <class Space>
void fill_matrix(const Space& exec, MeshSource mesh, MatrixKind kind, Span<Index> row_begin,
                 Span<Index> columns, Span<double> values, Workspace<Space>& workspace);

}  // namespace quadriga::detail::delaunay
