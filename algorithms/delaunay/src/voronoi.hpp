// A cell is the convex hull of points that it shares with its neighbours: the diagram's vertices,
// the points where its edges leave the box, and the box's corners. So it is simple and convex
// whatever rounding has done to those.
#pragma once

#include <quadriga/detail/call.hpp>

#include "convex_polygon.hpp"
#include "voronoi_areas.hpp"
#include "voronoi_clip.hpp"

namespace quadriga::detail::delaunay {

/// A cell's points go by number, which takes a quarter of the room: a triangle for its vertex,
/// ~q for corner q of the box, and ~(4 + 2 i + e) for end e of the clipped edge across spoke i.
struct CellOutlines {
  MeshSource mesh;
  Stars stars;
  Span<const Point> vertices;
  Rectangle box;

  /// Where a cell's numbers start: there is room for all ends and corners.
  QUADRIGA_INLINE std::int64_t first_number(Index v) const {
    return std::int64_t{2} * stars.begin[v] + std::int64_t{4} * v;
  }

  /// Both cells of an edge clip it from the lesser site, and so get the same bits.
  QUADRIGA_COLD bool clip_edge(Index v, Index s, Point (&inside)[2]) const {
    const Point site = mesh.points[v], other = mesh.points[stars.spokes[s].to];
    const bool is_reversed = other < site;
    const Index beside[2] = {is_reversed ? stars.left(s) : stars.right(v, s),
                             is_reversed ? stars.right(v, s) : stars.left(s)};
    VoronoiEdge edge{is_reversed ? other : site, is_reversed ? site : other, {}};
    for (int end = 0; end < 2; ++end) {
      if (beside[end] >= 0) {
        edge.ends[end] = vertices[beside[end]];
      } else {
        edge.extend(end, beside[1 - end] >= 0 ? vertices[beside[1 - end]] : edge.middle());
      }
    }
    if (!clip(edge, box, inside)) return false;
    if (is_reversed) exchange_values(inside[0], inside[1]);
    return true;
  }

  QUADRIGA_INLINE Point point(Index v, Index number) const {
    if (QUADRIGA_LIKELY(number >= 0)) return flush_tiny(vertices[number]);
    if (~number < 4) return flush_tiny(box_corner(box, ~number));
    Point inside[2] = {};
    clip_edge(v, stars.begin[v] + (~number - 4) / 2, inside);
    return flush_tiny(inside[~number % 2]);
  }

  /// Lists the cell's points, about counter-clockwise, and returns their count.
  QUADRIGA_INLINE Index list(Index v, Index* numbers) const {
    const auto is_inside = [&](Index t) { return t >= 0 && holds(box, vertices[t]); };
    const Index begin = stars.begin[v], end = stars.begin[v + 1];
    Index count = 0;
    bool is_clipped = begin == end;
    for (Index s = begin; s < end; ++s) {
      const bool starts_inside = is_inside(stars.right(v, s)),
                 ends_inside = is_inside(stars.left(s));
      Point inside[2];
      if (!(starts_inside && ends_inside) && clip_edge(v, s, inside)) {
        if (!starts_inside) numbers[count++] = ~(4 + 2 * (s - begin));
        if (!ends_inside) numbers[count++] = ~(4 + 2 * (s - begin) + 1);
      }
      if (ends_inside) numbers[count++] = stars.left(s);
      is_clipped |= !ends_inside;
    }
    unsigned corners = is_clipped ? 0b1111 : 0;
    for (Index s = begin; s < end && corners != 0; ++s)
      corners &=
          corners_nearer_to(mesh.points[v], mesh.points[stars.spokes[s].to] - mesh.points[v], box);
    for (int q = 0; q < 4; ++q) {
      if (corners >> q & 1) numbers[count++] = ~q;
    }
    return count;
  }
};

template <class Space>
void clip_cells(const Space& exec, MeshSource mesh, Rectangle box, VoronoiCells<Space>& result,
                Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::voronoi");
  const Index n = mesh.point_count();
  if (n > 1 << 27)
    fail(past_limit, "points: ", n, " are more than the limit of 2^27 for Voronoi cells");
  if (!(box.min_x < box.max_x && box.min_y < box.max_y &&
        max(max(-box.min_x, box.max_x), max(-box.min_y, box.max_y)) <= 0x1p250))
    fail(bad_argument, "box: [", box.min_x, ", ", box.max_x, "] x [", box.min_y, ", ", box.max_y,
         "] is empty or reaches beyond 2^250");
  require_apart(result.storage, mesh);

  Scratch scratch(exec, workspace);
  const Stars stars = build_stars(exec, mesh, scratch);
  const CellOutlines cells{mesh, stars, place_vertices(exec, mesh, box, scratch), box};
  const CellArea area{mesh, stars, box};
  const auto numbers = take<Index>(scratch, 2 * stars.spokes.size + std::int64_t{4} * n);
  result.storage.fit(exec, result.offsets, "quadriga::delaunay::voronoi::offsets", n + 1);
  result.storage.fit(exec, result.areas, "quadriga::delaunay::voronoi::areas", n);
  const auto offsets = as_span(result.offsets);
  const auto areas = as_span(result.areas);
  for_each(
      "quadriga::delaunay::voronoi::measure", exec, n + 1, KOKKOS_LAMBDA(Index v) {
        offsets[v] = 0;
        if (v == n) return;
        areas[v] = area(v);
        if (mesh.first_occurrence[v] != v) return;
        Index* const own = &numbers[cells.first_number(v)];
        offsets[v] = keep_convex_hull({own, cells.list(v, own)},
                                      [&](Index number) { return cells.point(v, number); });
      });
  exclusive_scan(exec, offsets, workspace);
  result.storage.fit(exec, result.vertices, "quadriga::delaunay::voronoi::vertices",
                     read_back(exec, offsets.data + n));
  const auto vertices = as_span(result.vertices);
  for_each(
      "quadriga::delaunay::voronoi::write", exec, n, KOKKOS_LAMBDA(Index v) {
        for (std::int64_t row = offsets[v], i = cells.first_number(v); row < offsets[v + 1];
             ++row) {
          const Point p = cells.point(v, numbers[i++]);
          vertices[2 * row] = p.x, vertices[2 * row + 1] = p.y;
        }
      });
}

}  // namespace quadriga::detail::delaunay
