// Makes a polygon that is convex but for rounding strictly so, in place.
#pragma once

#include "predicates.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE void reverse(Span<Point> points) {
  for (std::int64_t i = 0; 2 * i + 1 < points.size; ++i)
    exchange_values(points[i], points[points.size - 1 - i]);
}

/// Keeps the corners of the exact convex hull of the points, counter-clockwise from the least,
/// and returns their number; 0 if they lie on a line. Takes linear time for points that are nearly
/// in counter-clockwise order.
QUADRIGA_INLINE Index keep_convex_hull(Span<Point> points) {
  const auto count = static_cast<Index>(points.size);
  if (count < 3) return 0;
  Index start = 0;
  Point least = points[0], greatest = least;
  for (Index i = 1; i < count; ++i) {
    const Point p = points[i];
    if (p < least) least = p, start = i;
    if (greatest < p) greatest = p;
  }
  reverse(points.subspan(0, start));
  reverse(points.subspan(start, count - start));
  reverse(points);

  // Out along the lower side of the line between the extremes, and back along the upper.
  const auto is_upper = [&](Point p) { return orientation(least, greatest, p) > 0; };
  const auto precedes = [&](Point p, Point q) {
    return is_upper(p) ? is_upper(q) && q < p : is_upper(q) || p < q;
  };
  for (Index i = 2; i < count; ++i) {
    for (Index j = i; precedes(points[j], points[j - 1]); --j)
      exchange_values(points[j], points[j - 1]);
  }

  Index kept = 1;
  for (Index i = 1; i <= count; ++i) {
    const Point p = i < count ? points[i] : least;
    while (kept > 1 && orientation(points[kept - 2], points[kept - 1], p) <= 0) --kept;
    if (i < count) points[kept++] = points[i];
  }
  return kept < 3 ? 0 : kept;
}

}  // namespace quadriga::detail::delaunay
