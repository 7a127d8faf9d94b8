// Each Voronoi edge is an interval on a bisector, clipped to the box by itself. A cell is its edges
// and the box corners that it owns, merged by direction. Nothing is carried from edge to edge, so
// far circumcentres and high degrees do no harm.
#pragma once

#include <quadriga/delaunay/voronoi.hpp>

#include "stars.hpp"

namespace quadriga::detail::delaunay {

/// Counter-clockwise from the positive x axis. Corner q of the box faces quadrant q.
QUADRIGA_INLINE int quadrant(Point d) {
  return d.x > 0 && d.y >= 0 ? 0 : d.x <= 0 && d.y > 0 ? 1 : d.x < 0 ? 2 : 3;
}

QUADRIGA_INLINE Point box_corner(const Rectangle& box, int q) {
  return {q == 0 || q == 3 ? box.max_x : box.min_x, q < 2 ? box.max_y : box.min_y};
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

struct CellTracer {
  MeshSource mesh;
  Stars stars;
  Rectangle box;

  /// Calls emit(absolute, relative to the site) for each vertex of the cell; some may repeat.
  template <class Emit>
  QUADRIGA_INLINE void trace(Index v, Emit& emit) const {
    if (mesh.first_occurrence[v] != v) return;
    const Point site = mesh.points[v];
    const Index begin = stars.begin[v], degree = stars.begin[v + 1] - begin;
    const auto towards = [&](Index i) {
      return mesh.points[stars.spokes[begin + i % degree].to] - site;
    };
    unsigned owned = 0b1111;
    Index first = 0;
    for (Index i = 0; i < degree; ++i) {
      const Point d = towards(i);
      if (quadrant(d) < quadrant(towards(i + degree - 1))) first = i;
      for (int q = 0; q < 4; ++q) {
        if (2 * dot(box_corner(box, q) - site, d) > dot(d, d)) owned &= ~(1U << q);
      }
    }
    int corner = 0;
    for (Index i = first; i <= first + degree; ++i) {
      for (const int until = i < first + degree ? quadrant(towards(i)) : 4; corner < until;
           ++corner) {
        if (owned >> corner & 1) emit(box_corner(box, corner), box_corner(box, corner) - site);
      }
      if (i < first + degree) trace_edge(v, begin + i % degree, site, emit);
    }
  }

  template <class Emit>
  QUADRIGA_INLINE void trace_edge(Index v, Index s, Point site, Emit& emit) const {
    const Index to = stars.spokes[s].to, right = stars.right(v, s), left = stars.left(s);
    const Point d = mesh.points[to] - site, half{d.x / 2, d.y / 2};
    const double from = right < 0 ? -HUGE_VAL : -opposite_cotangent(mesh, right, v, to);
    const double until = left < 0 ? HUGE_VAL : opposite_cotangent(mesh, left, v, to);
    double low = from, high = until;
    clip_interval(half.x, -half.y, box.min_x - site.x, box.max_x - site.x, low, high);
    clip_interval(half.y, half.x, box.min_y - site.y, box.max_y - site.y, low, high);
    if (!(low < high)) return;
    for (int end = 0; end < 2; ++end) {
      const double t = end ? high : low;
      const Point relative{fma(-half.y, t, half.x), fma(half.x, t, half.y)};
      // Cells that meet at a circumcentre give it the same bits.
      const Point p = t == (end ? until : from) ? circumcentre(mesh, end ? left : right)
                                                : Point{site.x + relative.x, site.y + relative.y};
      emit(Point{clamp(p.x, box.min_x, box.max_x), clamp(p.y, box.min_y, box.max_y)}, relative);
    }
  }
};

/// Takes a cell's vertices: drops repeats, sums the area, and writes as many as it has room for.
struct Polygon {
  Span<double> room;
  Index count = 0;
  double doubled_area = 0;
  Point first{}, last{}, first_relative{}, last_relative{};

  QUADRIGA_INLINE void operator()(Point p, Point relative) {
    if (count == 0) first = p, first_relative = last_relative = relative;
    doubled_area += cross(last_relative - first_relative, relative - first_relative);
    last_relative = relative;
    if (count > 0 && (p == last || p == first)) return;
    if (2 * count < room.size) room[2 * count] = p.x, room[2 * count + 1] = p.y;
    last = p;
    ++count;
  }
};

template <class Space>
void clip_cells(const Space& exec, MeshSource mesh, Rectangle box, VoronoiCells<Space>& cells,
                Workspace<Space>& workspace) {
  const Index n = mesh.point_count();
  if (n > 1 << 27) fail("points: ", n, " are more than the limit of 2^27 for Voronoi cells");
  if (!(box.min_x < box.max_x && box.min_y < box.max_y &&
        max(max(-box.min_x, box.max_x), max(-box.min_y, box.max_y)) <= 0x1p250))
    fail("box: [", box.min_x, ", ", box.max_x, "] x [", box.min_y, ", ", box.max_y,
         "] is empty or reaches beyond 2^250");
  const Region region("quadriga::delaunay::voronoi");
  Scratch scratch(exec, workspace);
  const CellTracer tracer{mesh, build_stars(exec, mesh, scratch, workspace), box};
  cells.storage.fit(exec, cells.offsets, "quadriga::delaunay::voronoi::offsets", n + 1);
  cells.storage.fit(exec, cells.areas, "quadriga::delaunay::voronoi::areas", n);
  const auto offsets = as_span(cells.offsets);
  const auto areas = as_span(cells.areas);
  for_each(
      "quadriga::delaunay::voronoi::measure", exec, n + 1, KOKKOS_LAMBDA(Index v) {
        Polygon polygon{};
        if (v < n) tracer.trace(v, polygon);
        offsets[v] = polygon.count < 3 ? 0 : polygon.count;
        if (v < n) areas[v] = max(polygon.doubled_area / 2, 0.0);
      });
  exclusive_scan(exec, offsets, workspace);
  cells.storage.fit(exec, cells.vertices, "quadriga::delaunay::voronoi::vertices",
                    read_back(exec, offsets.data + n));
  const auto vertices = as_span(cells.vertices);
  for_each(
      "quadriga::delaunay::voronoi::write", exec, n, KOKKOS_LAMBDA(Index v) {
        Polygon polygon{
            vertices.subspan(std::int64_t{2} * offsets[v], 2 * (offsets[v + 1] - offsets[v]))};
        tracer.trace(v, polygon);
      });
}

}  // namespace quadriga::detail::delaunay
