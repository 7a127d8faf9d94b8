// The vertices of the Voronoi diagram: one point for each circle, however many triangles it has.
#pragma once

#include <quadriga/delaunay/voronoi.hpp>
#include <quadriga/detail/union_find.hpp>

#include "measures.hpp"
#include "predicates.hpp"

namespace quadriga::detail::delaunay {

/// Corner q faces quadrant q.
QUADRIGA_INLINE Point box_corner(const Rectangle& box, int q) {
  return {q == 0 || q == 3 ? box.max_x : box.min_x, q < 2 ? box.max_y : box.min_y};
}

/// Sets bit q if corner q is at least as near to `site` as to site + `step`.
QUADRIGA_INLINE unsigned corners_nearer_to(Point site, Point step, const Rectangle& box) {
  unsigned corners = 0;
  for (int q = 0; q < 4; ++q)
    corners |= unsigned{2 * dot(box_corner(box, q) - site, step) <= dot(step, step)} << q;
  return corners;
}

/// How far rounding, of the sites and in computing it, can have moved a circumcentre: a few dozen
/// roundoffs, levered by the radius over the shortest edge, but never so far that a cell between
/// these sites could vanish.
QUADRIGA_INLINE double centre_tolerance(const MeshSource& mesh, Index t, Point centre) {
  const double shortest = shortest_length(mesh, t);
  const double lever = clamp(magnitude(centre - mesh.point(t, 0)) / shortest, 1.0, 256.0);
  return min(32 * unit_roundoff * lever * max(magnitude(centre), magnitude(mesh.point(t, 0))),
             shortest / 16);
}

/// Opposite two sites that nearly coincide, the third's cell hardly bends at the circumcentre, and
/// rounding could dent it there. So that vertex moves outwards, by more than rounding can undo.
QUADRIGA_INLINE Point vertex_of(const MeshSource& mesh, Index t) {
  const Point centre = circumcentre(mesh, t);
  const int k = shortest_edge(mesh, t);
  const Point apex = mesh.point(t, k), outwards = mesh.point(t, k + 1) - apex;
  if (QUADRIGA_LIKELY(magnitude(edge_vector(mesh, t, k)) > 0x1p-32 * magnitude(outwards)))
    return centre;
  const double step =
      16 * unit_roundoff * max(magnitude(centre), magnitude(apex)) / length(outwards);
  return {fma(step, outwards.x, centre.x), fma(step, outwards.y, centre.y)};
}

/// Moves a point onto each side of the box that is within `tolerance`.
QUADRIGA_INLINE Point snap_to_box(Point p, const Rectangle& box, double tolerance) {
  const auto snap = [&](double value, double low, double high) {
    return fabs(value - low) <= tolerance ? low : fabs(value - high) <= tolerance ? high : value;
  };
  return {snap(p.x, box.min_x, box.max_x), snap(p.y, box.min_y, box.max_y)};
}

/// Each triangle's vertex. Neighbours whose circumcentres only rounding tells apart get the same.
template <class Space>
Span<const Point> place_vertices(const Space& exec, MeshSource mesh, Rectangle box,
                                 Scratch<Space>& scratch) {
  const Index count = mesh.triangle_count();
  const auto centres = take<Point>(scratch, count);
  Scratch meanwhile(exec, scratch.workspace());
  const auto tolerances = take<double>(meanwhile, count);
  const UnionFind<Space> circles{take<Index>(meanwhile, count)};
  for_each(
      "quadriga::delaunay::voronoi::centres", exec, count, KOKKOS_LAMBDA(Index t) {
        const Point centre = vertex_of(mesh, t);
        tolerances[t] = centre_tolerance(mesh, t, centre);
        centres[t] = snap_to_box(centre, box, tolerances[t]);
        circles.parent[t] = t;
      });
  for_each(
      "quadriga::delaunay::voronoi::join", exec, count, KOKKOS_LAMBDA(Index t) {
        for (int k = 0; k < 3; ++k) {
          const Index other = mesh.across(t, k);
          if (other > t &&
              magnitude(centres[t] - centres[other]) <= min(tolerances[t], tolerances[other]))
            circles.unite(t, other);
        }
      });
  for_each(
      "quadriga::delaunay::voronoi::share", exec, count, KOKKOS_LAMBDA(Index t) {
        if (const Index root = circles.flatten(t); root != t) centres[t] = centres[root];
      });
  return centres;
}

}  // namespace quadriga::detail::delaunay
