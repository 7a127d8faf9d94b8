// The usual cell: it is wholly in the box, and its circumcentres are in convex position as they
// come. One turn around its site measures it, and another writes it.
#pragma once

#include "stars.hpp"
#include "voronoi_clip.hpp"

namespace quadriga::detail::delaunay {

/// Takes a polygon's points in order, some of which may repeat the one before.
class ConvexityCheck {
 public:
  QUADRIGA_INLINE void add(Point p) {
    if (count_ > 0 && p == last_) return;
    const bool rises = last_ < p;
    if (count_ >= 2) {
      turns_left_ &= orientation(before_, last_, p) > 0;
      reversals_ += rises != rose_;
    } else if (count_ == 0) {
      first_ = p;
    } else {
      second_ = p;
    }
    before_ = last_, last_ = p, rose_ = rises, ++count_;
  }

  /// The number of corners if the polygon is strictly convex and goes round once; else 0.
  QUADRIGA_INLINE Index close() {
    if (count_ < 3) return 0;
    add(first_), add(second_);
    return turns_left_ && reversals_ == 2 ? count_ - 2 : 0;
  }

 private:
  Point first_{}, second_{}, before_{}, last_{};
  Index count_ = 0, reversals_ = 0;
  bool turns_left_ = true, rose_ = false;
};

struct InnerCell {
  bool is_on_hull = false;
  Index size = 0;  ///< 0 if the cell is not a usual one.
  Index least_corner = 0;
  double area = 0;
};

QUADRIGA_INLINE InnerCell measure_inner_cell(const MeshSource& mesh, Span<const Circle> circles,
                                             const Rectangle& box, Index corner) {
  const Index vertex = mesh.triangles[corner], start = corner / 3;
  const Point site = mesh.points[vertex];
  InnerCell cell;
  ConvexityCheck polygon;
  bool is_inside = true;
  cell.least_corner = corner;
  const Point* least = &circles[start].centre;
  Point from = mesh.point(start, corner % 3 + 1);
  Index t = start;
  do {
    const int k = mesh.position_of(vertex, t);
    const Circle& circle = circles[t];
    const Point to = mesh.point(t, k + 2);
    // The kite between the site, the middles of its two edges and the circumcentre.
    const Point u = from - site, v = to - site, w = to - from;
    cell.area += (dot(u, u) * dot(v, w) - dot(v, v) * dot(u, w)) * circle.inverse_area;
    is_inside &= holds(box, circle.centre);
    if (is_inside) polygon.add(circle.centre);
    const bool is_least = circle.centre < *least;
    least = is_least ? &circle.centre : least;
    cell.least_corner = is_least ? 3 * t + k : cell.least_corner;
    from = to;
    t = mesh.across(t, k + 1);
    if (t < 0) return {true};
  } while (t != start);
  cell.area = max(cell.area / 8, 0.0);
  cell.size = is_inside ? polygon.close() : 0;
  return cell;
}

QUADRIGA_INLINE void write_inner_cell(const MeshSource& mesh, Span<const Circle> circles,
                                      Index least_corner, Span<double> xy) {
  const Index vertex = mesh.triangles[least_corner];
  Point last{HUGE_VAL, 0};
  for (Index t = least_corner / 3, i = 0; i < xy.size; t = turn_around(mesh, vertex, t)) {
    const Point p = circles[t].centre;
    if (p == last) continue;
    xy[i++] = p.x, xy[i++] = p.y;
    last = p;
  }
}

}  // namespace quadriga::detail::delaunay
