// Any cell is the convex hull of points that it shares with its neighbours: the diagram's vertices,
// the points where its edges leave the box, and the box's corners. So it is simple and convex
// whatever rounding has done to those.
#pragma once

#include "stars.hpp"
#include "voronoi_clip.hpp"

namespace quadriga::detail::delaunay {

struct CellOutline {
  MeshSource mesh;
  Star star;
  Span<const Circle> circles;
  Rectangle box;

  /// Both cells of an edge clip it from the lesser site, and so get the same bits.
  QUADRIGA_COLD bool clip_edge(Index s, Point (&inside)[2]) const {
    const Point site = mesh.points[star.vertex], other = mesh.points[star.spokes[s].to];
    const bool is_reversed = other < site;
    const Index beside[2] = {is_reversed ? star.left(s) : star.right(s),
                             is_reversed ? star.right(s) : star.left(s)};
    VoronoiEdge edge{is_reversed ? other : site, is_reversed ? site : other, {}};
    for (int end = 0; end < 2; ++end) {
      if (beside[end] >= 0) {
        edge.ends[end] = circles[beside[end]].centre;
      } else {
        edge.extend(end, beside[1 - end] >= 0 ? circles[beside[1 - end]].centre : edge.middle());
      }
    }
    if (!clip(edge, box, inside)) return false;
    if (is_reversed) exchange_values(inside[0], inside[1]);
    return true;
  }

  /// Lists the cell's points, about counter-clockwise, and returns their count.
  QUADRIGA_INLINE Index list(Point* points) const {
    const auto is_inside = [&](Index t) { return t >= 0 && holds(box, circles[t].centre); };
    Index count = 0;
    bool is_clipped = star.degree() == 0;
    for (Index s = 0; s < star.degree(); ++s) {
      const bool starts_inside = is_inside(star.right(s)), ends_inside = is_inside(star.left(s));
      Point inside[2];
      if (!(starts_inside && ends_inside) && clip_edge(s, inside)) {
        if (!starts_inside) points[count++] = flush_tiny(inside[0]);
        if (!ends_inside) points[count++] = flush_tiny(inside[1]);
      }
      if (ends_inside) points[count++] = circles[star.left(s)].centre;
      is_clipped |= !ends_inside;
    }
    unsigned corners = is_clipped ? 0b1111 : 0;
    for (Index s = 0; s < star.degree() && corners != 0; ++s)
      corners &= corners_nearer_to(mesh.points[star.vertex],
                                   mesh.points[star.spokes[s].to] - mesh.points[star.vertex], box);
    for (int q = 0; q < 4; ++q) {
      if (corners >> q & 1) points[count++] = flush_tiny(box_corner(box, q));
    }
    return count;
  }
};

}  // namespace quadriga::detail::delaunay
