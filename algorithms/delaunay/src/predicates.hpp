// Geometric questions with exact answers: a floating-point filter, then exact.hpp.
#pragma once

#include "exact.hpp"

namespace quadriga::detail::delaunay {

inline constexpr double unit_roundoff = 0x1p-53;

QUADRIGA_INLINE bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
QUADRIGA_INLINE bool operator<(Point a, Point b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }
QUADRIGA_INLINE Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
QUADRIGA_INLINE double dot(Point a, Point b) { return fma(a.x, b.x, a.y * b.y); }
QUADRIGA_INLINE double cross(Point a, Point b) { return fma(a.x, b.y, -(a.y * b.x)); }

/// 1 if c lies left of the line from a to b, -1 if right, 0 if on it.
QUADRIGA_INLINE int orientation(const Point& a, const Point& b, const Point& c) {
  const Point u = a - c, v = b - c;
  const double left = u.x * v.y, right = u.y * v.x;
  const double error = 4 * unit_roundoff * (fabs(left) + fabs(right));
  if (QUADRIGA_UNLIKELY(fabs(left - right) < error)) return exact::orientation(a, b, c);
  return (left > right) - (left < right);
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
  if (const int sign = exact::in_circle(a, b, c, d); sign != 0) return sign > 0;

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

/// Whether d is inside the circle through the counter-clockwise a, b and c; all are distinct.
QUADRIGA_INLINE bool in_circle(const Point& a, const Point& b, const Point& c, const Point& d) {
  const Point u = a - d, v = b - d, w = c - d;
  const double uu = dot(u, u), vv = dot(v, v), ww = dot(w, w);
  const double determinant = fma(ww, cross(u, v), fma(vv, cross(w, u), uu * cross(v, w)));
  // |u.x v.y| + |u.y v.x| <= (uu + vv) / 2 bounds the permanent without more products.
  const double error = 12 * unit_roundoff * fma(ww, uu + vv, uu * vv);
  if (QUADRIGA_LIKELY(fabs(determinant) > error)) return determinant > 0;
  return in_circle_carefully(a, b, c, d, determinant);
}

}  // namespace quadriga::detail::delaunay
