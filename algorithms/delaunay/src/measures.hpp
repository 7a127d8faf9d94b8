// Areas and angles that stay accurate for the slivers which exact predicates let through.
#pragma once

#include <quadriga/delaunay/mesh_source.hpp>
#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/reduce.hpp>
#include <quadriga/detail/scratch.hpp>

#include "predicates.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE double magnitude(Point p) { return max(fabs(p.x), fabs(p.y)); }
QUADRIGA_INLINE double length(Point p) { return sqrt(dot(p, p)); }

/// The edge opposite corner k, counter-clockwise.
QUADRIGA_INLINE Point edge_vector(const MeshSource& mesh, Index t, int k) {
  return mesh.point(t, k + 2) - mesh.point(t, k + 1);
}

/// The corner opposite it.
QUADRIGA_INLINE int shortest_edge(const MeshSource& mesh, Index t) {
  const auto edge = [&](int k) { return edge_vector(mesh, t, k); };
  int k = 0;
  for (int other = 1; other < 3; ++other) {
    if (dot(edge(other), edge(other)) < dot(edge(k), edge(k))) k = other;
  }
  return k;
}

QUADRIGA_INLINE double shortest_length(const MeshSource& mesh, Index t) {
  return length(edge_vector(mesh, t, shortest_edge(mesh, t)));
}

/// Twice the signed area, as if computed in twice the precision.
QUADRIGA_INLINE double doubled_area(Point a, Point b, Point c) {
  const Point u = b - a, v = c - a;
  const Point du{subtraction_error(b.x, a.x), subtraction_error(b.y, a.y)};
  const Point dv{subtraction_error(c.x, a.x), subtraction_error(c.y, a.y)};
  const double right = u.y * v.x;
  return (fma(u.x, v.y, -right) - fma(u.y, v.x, -right)) + (cross(u, dv) + cross(du, v));
}

/// Of the angle at corner k of a counter-clockwise triangle.
QUADRIGA_INLINE double cotangent(const MeshSource& mesh, Index t, int k) {
  const Point apex = mesh.point(t, k), a = mesh.point(t, k + 1), b = mesh.point(t, k + 2);
  const double along = dot(a - apex, b - apex);
  return along / max(doubled_area(apex, a, b), max(0x1p-120 * fabs(along), 0x1p-1000));
}

/// Stepped off the shortest edge, whose direction rounding disturbs least at that distance.
QUADRIGA_INLINE Point circumcentre(const MeshSource& mesh, Index t) {
  const int k = shortest_edge(mesh, t);
  const Point from = mesh.point(t, k + 1), along = edge_vector(mesh, t, k);
  const double cot = cotangent(mesh, t, k);
  return {from.x + (along.x - cot * along.y) / 2, from.y + (along.y + cot * along.x) / 2};
}

/// In the space's memory, so that the host need not wait for it.
using MeshBounds = const Bounds<2>*;

template <class Space>
MeshBounds measure_bounds(const Space& exec, MeshSource mesh, Scratch<Space>& scratch) {
  Bounds<2>* const bounds = take<Bounds<2>>(scratch, 1).data;
  reduce_into<Bounds<2>>(
      "quadriga::delaunay::bounds", exec, mesh.hull.size,
      KOKKOS_LAMBDA(Index i, Bounds<2> & part) {
        const Point p = mesh.points[mesh.hull[i]];
        part.add({p.x, p.y});
      },
      left_at(exec, bounds));
  return bounds;
}

}  // namespace quadriga::detail::delaunay
