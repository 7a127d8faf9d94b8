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
QUADRIGA_INLINE int flat_corner(Face face, MeshBounds bounds) {
  // Most triangles are far from flat, as any one of their angles shows.
  const Point u = face.c - face.b, v = face.a - face.c;
  if (QUADRIGA_LIKELY(64 * cross(u, v) > fabs(dot(u, v)))) return -1;
  for (int k = 0; k < 3; ++k, face = face.turned()) {
    const Point apex = face.a, a = face.b, b = face.c;
    if (dot(a - apex, b - apex) >= 0) continue;
    // Floats stay floats when they are widened, so the values say more than their type.
    const bool are_floats = fits_floats(apex) && fits_floats(a) && fits_floats(b);
    const double spacing = face.shortest_length();
    const double tolerance =
        clamp(rounding_distance(bounds, apex, spacing, are_floats ? float_roundoff : unit_roundoff),
              least_of_spacing * spacing, most_of_spacing * spacing);
    return doubled_area(apex, a, b) <= tolerance * length(b - a) ? k : -1;
  }
  return -1;
}

}  // namespace quadriga::detail::delaunay
