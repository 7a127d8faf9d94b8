// The directions in which the points are ordered.
#pragma once

#include "predicates.hpp"

namespace quadriga::detail::delaunay {

/// Usually zones are horizontal and sorted by (x, y). But a cut that splits a line of points
/// lengthwise or aslant leaves a seam as long as the line. So points on a few parallel lines are
/// sorted, and zoned too, in the lines' direction: every cut then crosses only a few edges.
struct Frame {
  bool on_lines = false;
  bool transposed = false;
  double slope = 0;  ///< Of the lines, once turned; at most 1.

  /// The other members take turned points. Turning twice gives the point back.
  QUADRIGA_INLINE Point turned(Point p) const { return transposed ? Point{p.y, p.x} : p; }
  /// Rounded once, so it never contradicts the exact order.
  QUADRIGA_INLINE double along(Point p) const { return fma(slope, p.y, p.x); }
  QUADRIGA_INLINE double zone_key(Point p) const { return on_lines ? along(p) : p.y; }

  QUADRIGA_INLINE bool precedes(Point a, Point b) const {
    const double along_a = along(a), along_b = along(b);
    if (QUADRIGA_LIKELY(along_a != along_b)) return along_a < along_b;
    const int sign = slope == 0 || a == b ? 0 : exact::compare_along(a, b, slope);
    return sign != 0 ? sign < 0 : a.y < b.y;
  }
};

QUADRIGA_INLINE Frame frame_along(Point direction) {
  Frame frame{true, fabs(direction.y) > fabs(direction.x)};
  const Point turned = frame.turned(direction);
  frame.slope = fabs(turned.y) > 0x1p-60 * fabs(turned.x) ? turned.y / turned.x : 0;
  return frame;
}

/// Whether nearly every sampled point has another in `direction` from it.
QUADRIGA_INLINE bool lie_on_lines(Span<const Point> sample, Point direction) {
  Index lonely = 0;
  for (Index i = 0; i < sample.size && lonely <= sample.size / 16; ++i) {
    bool has_company = false;
    for (Index j = 0; j < sample.size && !has_company; ++j) {
      const Point step = sample[j] - sample[i];
      has_company = fabs(cross(direction, step)) < 1e-6 * fabs(dot(direction, step));
    }
    lonely += !has_company;
  }
  return lonely <= sample.size / 16;
}

}  // namespace quadriga::detail::delaunay
