// Triangles that exist only through rounding.
//
// Points meant to lie on a slanted line lie a little to either side of it. Where the line bounds
// the mesh, the exact triangulation fills the dents with triangles of next to no height:
//
//     a ------------------------- b     the hull edge
//      `-.___ c ___.---- d ___.--'      the line, its errors much enlarged
//
// Their cotangents are enormous, and they join points that are far apart along the line.
#pragma once

#include <quadriga/detail/union_find.hpp>

#include "measures.hpp"

namespace quadriga::detail::delaunay {

inline constexpr double float_roundoff = 0x1p-24;

/// How far rounding can have moved a point near `p` off a line, where the mesh's edges are
/// `spacing` long.
QUADRIGA_INLINE double rounding_distance(MeshBounds bounds, Point p, double spacing,
                                         double roundoff) {
  const double farthest =
      max(max(-bounds->low[0], -bounds->low[1]), max(bounds->high[0], bounds->high[1]));
  // A point near the origin may come from a difference of numbers as large as any in the mesh. The
  // second bound keeps one far outlier from setting the scale for all.
  const double scale = min(farthest, 4096 * (magnitude(p) + spacing));
  return 16 * roundoff * scale;  // turning and shifting a point cost about 6
}

/// Coordinates so coarse that their rounding nears the spacing describe no straight line.
inline constexpr double most_of_spacing = 1.0 / 256;

/// What was rounded before, when it was printed or had a larger origin, shows only by its flatness.
inline constexpr double least_of_spacing = 0x1p-24;

QUADRIGA_INLINE bool fits_floats(Point p) {
  return static_cast<float>(p.x) == p.x && static_cast<float>(p.y) == p.y;
}

/// The corner that lies within rounding of the opposite edge, between its ends; or -1.
QUADRIGA_INLINE int flat_corner(const MeshSource& mesh, MeshBounds bounds, Index t) {
  // Most triangles are far from flat, as any one of their angles shows.
  const Point u = edge_vector(mesh, t, 0), v = edge_vector(mesh, t, 1);
  if (QUADRIGA_LIKELY(64 * cross(u, v) > fabs(dot(u, v)))) return -1;
  for (int k = 0; k < 3; ++k) {
    const Point apex = mesh.point(t, k), a = mesh.point(t, k + 1), b = mesh.point(t, k + 2);
    if (dot(a - apex, b - apex) >= 0) continue;
    // Floats stay floats when they are widened, so the values say more than their type.
    const bool are_floats = fits_floats(apex) && fits_floats(a) && fits_floats(b);
    const double spacing = shortest_length(mesh, t);
    const double tolerance =
        clamp(rounding_distance(bounds, apex, spacing, are_floats ? float_roundoff : unit_roundoff),
              least_of_spacing * spacing, most_of_spacing * spacing);
    return doubled_area(apex, a, b) <= tolerance * length(b - a) ? k : -1;
  }
  return -1;
}

/// The flat triangles that can be peeled off the mesh, each through its long edge.
struct HullSlivers {
  Span<const Index> root;  ///< Of the outside, which is 0, and of each triangle after it.

  QUADRIGA_INLINE bool include(Index t) const { return root[t + 1] == 0; }
};

template <class Space>
HullSlivers find_hull_slivers(const Space& exec, MeshSource mesh, Scratch<Space>& scratch) {
  const MeshBounds bounds = measure_bounds(exec, mesh, scratch);
  const UnionFind<Space> sets{take<Index>(scratch, mesh.triangle_count() + 1)};
  for_each(
      "quadriga::delaunay::slivers::clear", exec, sets.parent.size,
      KOKKOS_LAMBDA(Index i) { sets.parent[i] = i; });
  // Each triangle joins at most one other, so a set with the outside holds only flat ones.
  for_each(
      "quadriga::delaunay::slivers::peel", exec, mesh.triangle_count(), KOKKOS_LAMBDA(Index t) {
        const int k = flat_corner(mesh, bounds, t);
        if (k >= 0) sets.unite(t + 1, mesh.across(t, k) + 1);
      });
  for_each(
      "quadriga::delaunay::slivers::flatten", exec, sets.parent.size,
      KOKKOS_LAMBDA(Index i) { sets.flatten(i); });
  return HullSlivers{sets.parent};
}

}  // namespace quadriga::detail::delaunay
