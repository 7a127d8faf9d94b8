// The vertices of the Voronoi diagram: one point for each circle, however many triangles it has.
#pragma once

#include <quadriga/delaunay/voronoi.hpp>
#include <quadriga/detail/union_find.hpp>

#include "measures.hpp"
#include "predicates.hpp"

namespace quadriga::detail::delaunay {

inline void check_cells(Index n, const Rectangle& box) {
  if (n > 1 << 27)
    fail(past_limit, "points: ", n, " are more than the limit of 2^27 for Voronoi cells");
  if (!(box.min_x < box.max_x && box.min_y < box.max_y &&
        max(max(-box.min_x, box.max_x), max(-box.min_y, box.max_y)) <= 0x1p250))
    fail(bad_argument, "box: [", box.min_x, ", ", box.max_x, "] x [", box.min_y, ", ", box.max_y,
         "] is empty or reaches beyond 2^250");
}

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

// The next two take a face whose first corner is its sharpest.

/// How far rounding, of the sites and in computing it, can have moved a circumcentre: a few dozen
/// roundoffs, levered by the radius over the shortest edge, but never so far that a cell between
/// these sites could vanish.
QUADRIGA_INLINE double centre_tolerance(const Face& face, Point centre) {
  const double shortest = length(face.c - face.b);
  const double lever = clamp(magnitude(centre - face.a) / shortest, 1.0, 256.0);
  return min(32 * unit_roundoff * lever * max(magnitude(centre), magnitude(face.a)), shortest / 16);
}

/// Opposite two sites that nearly coincide, the third's cell hardly bends at the circumcentre, and
/// rounding could dent it there. So that vertex moves outwards, by more than rounding can undo.
QUADRIGA_INLINE Point vertex_of(const Face& face, double twice_area) {
  // Stepped off the shortest edge, whose direction rounding disturbs least at that distance.
  const Point apex = face.a, along = face.c - face.b, outwards = face.b - apex;
  const double most = 0x1p300 / magnitude(along);  // far beyond any box
  const double cot = clamp(face.cotangent(twice_area), -most, most);
  const Point centre{face.b.x + (along.x - cot * along.y) / 2,
                     face.b.y + (along.y + cot * along.x) / 2};
  if (QUADRIGA_LIKELY(magnitude(along) > 0x1p-32 * magnitude(outwards))) return centre;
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

/// What the cells need of a triangle.
struct alignas(32) Circle {
  Point centre;
  double inverse_area;  ///< Of twice the area.
  int corner_below;     ///< The corner that the triangle is straight above, or -1.
};

/// Neighbours whose circumcentres only rounding tells apart get the same.
template <class Space>
Span<const Circle> place_circles(const Space& exec, MeshSource mesh, Rectangle box,
                                 Scratch<Space>& scratch) {
  const Index count = mesh.triangle_count();
  const auto circles = take<Circle>(scratch, count);
  Scratch meanwhile(exec, scratch.workspace());
  const auto tolerances = take<double>(meanwhile, count);
  const UnionFind<Space> same{take<Index>(meanwhile, count)};
  for_each(
      "quadriga::delaunay::voronoi::centres", exec, count, KOKKOS_LAMBDA(Index t) {
        mesh.expect_corners(t);
        const Face face(mesh, t), sharp(mesh, t, face.sharpest_corner());
        const double twice_area = sharp.doubled_area();
        const Point centre = vertex_of(sharp, twice_area);
        const Middle middle = middle_of(face.a, face.b, face.c);
        tolerances[t] = centre_tolerance(sharp, centre);
        circles[t] = {flush_tiny(snap_to_box(centre, box, tolerances[t])),
                      1 / max(twice_area, 0x1p-1000), middle.corner | -int{!middle.is_below}};
        same.parent[t] = t;
      });
  for_each(
      "quadriga::delaunay::voronoi::join", exec, count, KOKKOS_LAMBDA(Index t) {
        for (int k = 0; k < 3; ++k) {
          const Index other = max(mesh.across(t, k), 0);
          const double distance = magnitude(circles[t].centre - circles[other].centre);
          if (distance <= tolerances[t] && mesh.across(t, k) > t && distance <= tolerances[other])
            same.unite(t, other);
        }
      });
  for_each(
      "quadriga::delaunay::voronoi::share", exec, count, KOKKOS_LAMBDA(Index t) {
        if (const Index root = same.flatten(t); root != t) circles[t].centre = circles[root].centre;
      });
  return circles;
}

}  // namespace quadriga::detail::delaunay
