// Any cell's area, from its vertices relative to its site, which keep their digits however far the
// site is from the origin.
//
// Each edge is an interval on a bisector, clipped to the box by itself, and the box corners that
// the cell owns are merged in by direction. Nothing is carried from edge to edge, so far
// circumcentres and high degrees do no harm.
#pragma once

#include "stars.hpp"
#include "voronoi_vertices.hpp"

namespace quadriga::detail::delaunay {

/// Counter-clockwise from the positive x axis. Corner q of the box faces quadrant q.
QUADRIGA_INLINE int quadrant(Point d) {
  return d.x > 0 && d.y >= 0 ? 0 : d.x <= 0 && d.y > 0 ? 1 : d.x < 0 ? 2 : 3;
}

/// Narrows [low, high] to where start + t * step lies in [least, most].
QUADRIGA_INLINE void clip_interval(double start, double step, double least, double most,
                                   double& low, double& high) {
  if (step == 0) {
    if (start < least || start > most) high = -HUGE_VAL;
    return;
  }
  low = max(low, ((step > 0 ? least : most) - start) / step);
  high = min(high, ((step > 0 ? most : least) - start) / step);
}

struct Shoelace {
  double doubled_area = 0;
  Point first{}, last{};
  bool has_begun = false;

  QUADRIGA_INLINE void operator()(Point p) {
    if (!has_begun) first = last = p, has_begun = true;
    doubled_area += cross(last - first, p - first);
    last = p;
  }
};

struct CellArea {
  MeshSource mesh;
  Star star;
  Rectangle box;

  QUADRIGA_INLINE double operator()() const {
    Shoelace emit;  // takes each vertex relative to the site; some may repeat
    const Point site = mesh.points[star.vertex];
    const Index degree = star.degree();
    const auto towards = [&](Index i) {
      return mesh.points[star.spokes[i < degree ? i : i - degree].to] - site;
    };
    unsigned owned = 0b1111;
    Index first = 0;
    for (Index i = 0; i < degree; ++i) {
      const Point d = towards(i);
      if (quadrant(d) < quadrant(towards(i + degree - 1))) first = i;
      owned &= corners_nearer_to(site, d, box);
    }
    int corner = 0;
    for (Index i = first; i <= first + degree; ++i) {
      for (const int until = i < first + degree ? quadrant(towards(i)) : 4; corner < until;
           ++corner) {
        if (owned >> corner & 1) emit(box_corner(box, corner) - site);
      }
      if (i < first + degree) trace_edge(i % degree, site, emit);
    }
    return max(emit.doubled_area / 2, 0.0);
  }

  QUADRIGA_INLINE double opposite_cotangent(Index t, Index to) const {
    const Face face(mesh, t, 3 - mesh.position_of(star.vertex, t) - mesh.position_of(to, t));
    return face.cotangent(face.doubled_area());
  }

  QUADRIGA_INLINE void trace_edge(Index s, Point site, Shoelace& emit) const {
    const Index to = star.spokes[s].to, right = star.right(s), left = star.left(s);
    const Point d = mesh.points[to] - site, half{d.x / 2, d.y / 2};
    double low = right < 0 ? -HUGE_VAL : -opposite_cotangent(right, to);
    double high = left < 0 ? HUGE_VAL : opposite_cotangent(left, to);
    clip_interval(half.x, -half.y, box.min_x - site.x, box.max_x - site.x, low, high);
    clip_interval(half.y, half.x, box.min_y - site.y, box.max_y - site.y, low, high);
    if (!(low < high)) return;
    emit(Point{fma(-half.y, low, half.x), fma(half.x, low, half.y)});
    emit(Point{fma(-half.y, high, half.x), fma(half.x, high, half.y)});
  }
};

}  // namespace quadriga::detail::delaunay
