// Geometric questions with exact answers: a floating-point filter, then exact.hpp.
#pragma once

#include "exact.hpp"

namespace quadriga::detail::delaunay {

inline constexpr double unit_roundoff = 0x1p-53;

QUADRIGA_INLINE bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
QUADRIGA_INLINE bool operator<(Point a, Point b) { return a.x == b.x ? a.y < b.y : a.x < b.x; }
QUADRIGA_INLINE Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
QUADRIGA_INLINE double dot(Point a, Point b) { return fma(a.x, b.x, a.y * b.y); }
QUADRIGA_INLINE double cross(Point a, Point b) { return fma(a.x, b.y, -(a.y * b.x)); }

QUADRIGA_INLINE double squared_distance(Point a, Point b) { return dot(a - b, a - b); }

/// 1 if c lies left of the line from a to b, -1 if right, 0 if on it.
QUADRIGA_INLINE int orientation(const Point& a, const Point& b, const Point& c) {
  const Point u = a - c, v = b - c;
  const double left = u.x * v.y, right = u.y * v.x;
  const double error = 4 * unit_roundoff * (fabs(left) + fabs(right));
  if (QUADRIGA_UNLIKELY(fabs(left - right) < error)) return exact::orientation(a, b, c);
  return (left > right) - (left < right);
}

/// A triangle's middle corner in (x, y) order, and whether that is below the triangle or above.
struct Middle {
  int corner;
  bool is_below;
};

QUADRIGA_INLINE Middle middle_of(const Point& a, const Point& b, const Point& c) {
  const bool rises[3] = {a < b, b < c, c < a};
  return {(rises[0] == rises[1]) + 2 * (rises[1] == rises[2]), rises[0] + rises[1] + rises[2] == 2};
}

/// The cases that the quick bound of in_circle leaves open.
QUADRIGA_COLD bool in_circle_carefully(const Point& first, const Point& second, const Point& third,
                                       const Point& d, double determinant) {
  Point a = first, b = second, c = third;
  const Point u = a - d, v = b - d, w = c - d;
  const double permanent = dot(u, u) * (fabs(v.x * w.y) + fabs(v.y * w.x)) +
                           dot(v, v) * (fabs(w.x * u.y) + fabs(w.y * u.x)) +
                           dot(w, w) * (fabs(u.x * v.y) + fabs(u.y * v.x));
  if (fabs(determinant) > 12 * unit_roundoff * permanent) return determinant > 0;
  if (const int sign = permanent == 0 ? 0 : exact::in_circle(a, b, c, d); sign != 0)
    return sign > 0;

  // On the circle: the greatest of the four in (x, y) order counts as just outside the circle of
  // the others. That perturbs the lifted points, so all ties agree with one triangulation.
  if (a < b || a < c) {
    if (c < b) {
      a = b, b = c, c = first;
    } else {
      a = c, c = b, b = first;
    }
  }
  return d < a && orientation(b, c, d) > 0;
}

/// A point relative to the tested one, and its height on the paraboloid.
struct Lifted {
  Point at;
  double height;
};

struct Estimate {
  double value, error;

  QUADRIGA_INLINE bool is_sure() const { return fabs(value) > error; }
};

QUADRIGA_INLINE Estimate estimate_in_circle(Lifted u, Lifted v, Lifted w) {
  // |u.x v.y| + |u.y v.x| <= (|u|^2 + |v|^2) / 2 bounds the permanent without more products.
  return {fma(w.height, cross(u.at, v.at),
              fma(v.height, cross(w.at, u.at), u.height * cross(v.at, w.at))),
          12 * unit_roundoff * fma(w.height, u.height + v.height, u.height * v.height)};
}

/// Whether d is inside the circle through the counter-clockwise a, b and c; all are distinct.
QUADRIGA_INLINE bool in_circle(const Point& a, const Point& b, const Point& c, const Point& d) {
  const Point u = a - d, v = b - d, w = c - d;
  const Estimate estimate = estimate_in_circle({u, dot(u, u)}, {v, dot(v, v)}, {w, dot(w, w)});
  if (QUADRIGA_LIKELY(estimate.is_sure())) return estimate.value > 0;
  return in_circle_carefully(a, b, c, d, estimate.value);
}

}  // namespace quadriga::detail::delaunay
