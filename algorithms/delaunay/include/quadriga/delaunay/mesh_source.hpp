#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/delaunay/triangulate.hpp>

namespace quadriga::detail::delaunay {

/// A shift by whole periods.
struct Offset {
  int x = 0, y = 0;

  QUADRIGA_INLINE Offset operator+(Offset other) const { return {x + other.x, y + other.y}; }
  QUADRIGA_INLINE Offset operator-(Offset other) const { return {x - other.x, y - other.y}; }
  QUADRIGA_INLINE bool operator==(Offset other) const { return x == other.x && y == other.y; }
};

/// A finished mesh as kernels read it. Entry 3t + k of `triangles` is called a corner.
struct MeshSource {
  PointSource points;
  Span<const Index> triangles, neighbours, hull, first_occurrence;
  MeshKind kind = MeshKind::delaunay;
  std::int64_t boundary_edges = 0;
  Span<const Index> segments = {};
  Span<const std::int8_t> offsets = {};
  Point box_corner = {}, periods = {};  ///< A period is 0 along an axis that has none.

  /// Whether the triangles cover the convex hull, and a walk among them cannot cycle.
  QUADRIGA_INLINE bool is_plain() const { return kind == MeshKind::delaunay; }
  QUADRIGA_INLINE bool is_periodic() const { return offsets.size > 0; }
  QUADRIGA_INLINE bool is_constrained(Index corner) const {
    return segments.size > 0 && segments[corner] >= 0;
  }

  QUADRIGA_INLINE Offset offset(std::int64_t corner) const {
    return is_periodic() ? Offset{offsets[2 * corner], offsets[2 * corner + 1]} : Offset();
  }
  QUADRIGA_INLINE Point shifted(Point p, Offset by) const {
    return {fma(static_cast<double>(by.x), periods.x, p.x),
            fma(static_cast<double>(by.y), periods.y, p.y)};
  }

  QUADRIGA_INLINE Index triangle_count() const { return static_cast<Index>(triangles.size / 3); }
  QUADRIGA_INLINE Index point_count() const { return static_cast<Index>(first_occurrence.size); }
  /// Corner k of triangle t, counted round once more at most.
  QUADRIGA_INLINE static Index corner(Index t, int k) { return 3 * t + (k < 3 ? k : k - 3); }
  QUADRIGA_INLINE Index vertex(Index t, int k) const { return triangles[corner(t, k)]; }
  QUADRIGA_INLINE Index across(Index t, int k) const { return neighbours[corner(t, k)]; }
  QUADRIGA_INLINE Point point(Index t, int k) const {
    const Point p = points[vertex(t, k)];
    return QUADRIGA_UNLIKELY(is_periodic()) ? shifted(p, offset(corner(t, k))) : p;
  }
  QUADRIGA_INLINE int position_of(Index v, Index t) const {
    return (vertex(t, 1) == v) + 2 * (vertex(t, 2) == v);
  }
  /// The corner of its neighbour `other` that faces t, if they share one edge; else it may be 3.
  QUADRIGA_INLINE int facing(Index t, Index other) const {
    return (across(other, 1) == t) + 2 * (across(other, 2) == t);
  }

  /// Likewise for the neighbour across corner k. With few periodic points, two triangles can share
  /// several edges, and two vertices too.
  QUADRIGA_INLINE int opposite(Index t, int k) const {
    const Index other = across(t, k);
    if (!is_periodic()) return facing(t, other);
    const Offset step = offset(corner(t, k + 2)) - offset(corner(t, k + 1));
    int j = 0;
    while (j < 2 &&
           !(vertex(other, j + 1) == vertex(t, k + 2) && vertex(other, j + 2) == vertex(t, k + 1) &&
             offset(corner(other, j + 1)) - offset(corner(other, j + 2)) == step))
      ++j;
    return j;
  }

  /// What takes a place beside the neighbour across corner k, which faces t with its corner j, to
  /// the same place beside t.
  QUADRIGA_INLINE Offset shift_from(Index t, int k, int j) const {
    return offset(corner(t, k + 1)) - offset(corner(across(t, k), j + 2));
  }

  /// The corner of the same vertex in the next triangle counter-clockwise, or -1 past the boundary.
  QUADRIGA_INLINE Index turn(Index own) const {
    const Index t = own / 3;
    const int k = (own + 1) % 3;
    return across(t, k) < 0 ? -1 : corner(across(t, k), opposite(t, k) + 1);
  }

  /// Prefetches the point beyond an edge. The points are in the input's order, which may be any.
  QUADRIGA_INLINE void expect_apex(Index t, int k) const {
    const Index other = max(neighbours[3 * t + k], 0);
    prefetch(points.address(triangles[corner(other, facing(t, other))]));
  }
  /// Prefetches for a pass over the rows that is at t.
  QUADRIGA_INLINE void expect_corners(Index t) const {
    constexpr Index lead = 24;
    if (3 * std::int64_t{t + lead} >= triangles.size) return;
    for (int k = 0; k < 3; ++k) prefetch(points.address(vertex(t + lead, k)));
  }
};

/// A periodic mesh has its own points.
template <class Memory>
MeshSource as_source(const BasicMesh<Memory>& mesh, PointSource points = {}) {
  const auto [box, in_x, in_y] = mesh.periodicity;
  return {in_x || in_y ? PointSource{describe(mesh.vertices)} : points,
          as_span(mesh.triangles),
          as_span(mesh.neighbours),
          as_span(mesh.hull),
          as_span(mesh.first_occurrence),
          mesh.kind,
          mesh.boundary_edges,
          as_span(mesh.segments),
          as_span(mesh.offsets),
          {box.min_x, box.min_y},
          {in_x ? box.max_x - box.min_x : 0, in_y ? box.max_y - box.min_y : 0}};
}

template <class Space, class Points>
MeshSource as_source_with(const Mesh<Space>& mesh, const Points& points) {
  if (points.extent(0) != mesh.first_occurrence.extent(0))
    fail(bad_shape, "points: there are ", points.extent(0), ", but the mesh was made from ",
         mesh.first_occurrence.extent(0), mesh.sources.extent(0) > 0 ? "; pass mesh.vertices" : "");
  return as_source(mesh, as_points<Space>(points, "points"));
}

inline void require_apart(const ResultStorage& result, const MeshSource& mesh) {
  result.require_apart_from("points", mesh.points.coordinates);
  result.require_apart_from("the mesh", mesh.triangles, mesh.neighbours, mesh.hull,
                            mesh.first_occurrence, mesh.segments);
}

inline std::int64_t edge_count(MeshSource mesh) {
  if (mesh.triangles.size > 0)
    return (mesh.triangles.size + (mesh.is_plain() ? mesh.hull.size : mesh.boundary_edges)) / 2;
  return mesh.hull.size > 0 ? mesh.hull.size - 1 : 0;
}

enum class MatrixKind { adjacency, laplacian };

inline std::int64_t entry_count(MeshSource mesh, MatrixKind kind) {
  return 2 * edge_count(mesh) + (kind == MatrixKind::laplacian ? mesh.point_count() : 0);
}

/// The compiled half of quadriga/sparse/delaunay.hpp, which needs no Kokkos Kernels. Returns the
/// number of entries, which for few periodic points is under entry_count.
template <class Space>
Index fill_matrix(const Space& exec, MeshSource mesh, MatrixKind kind, Span<Index> row_begin,
                  Span<Index> columns, Span<double> values, Workspace<Space>& workspace);

}  // namespace quadriga::detail::delaunay
