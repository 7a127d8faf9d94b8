// Finding the triangle that holds a seed.
#pragma once

#include "../layout.hpp"
#include "../turns.hpp"
#include "tracing.hpp"

namespace quadriga::detail::delaunay {

struct SeedFinder {
  TraceableMesh mesh;
  Layout layout;

  /// The vertices are sorted by zone and then by x.
  QUADRIGA_INLINE Index vertex_near(Point p) const {
    const Index zone = partition_point(0, layout.status->zones - 1, [&](Index z) {
      return mesh.points[layout.zones[z + 1].begin].y <= p.y;
    });
    return partition_point(layout.zones[zone].begin, layout.zones[zone + 1].begin - 1,
                           [&](Index v) { return mesh.points[v].x < p.x; });
  }

  QUADRIGA_INLINE int side_of(Index edge, Point p) const {
    return orientation(mesh.points[mesh.origin(edge)], mesh.points[mesh.destination(edge)], p);
  }

  /// A ghost if p is outside the hull. Among constrained edges a walk by a fixed rule can cycle, so
  /// this one tries the edges in a random order.
  QUADRIGA_INLINE Index triangle_at(Point p) const {
    Index t = triangle_of(mesh.edge_from[vertex_near(p)]);
    if (mesh.is_ghost(t)) t = triangle_of(mesh.twin(mesh.finite_edge(t)));
    for (Index step = 0; !mesh.is_ghost(t); ++step) {
      Index edge = half_edge(t, static_cast<int>(turn_of(step) % 3));
      for (int tried = 1; side_of(edge, p) >= 0; ++tried, edge = next(edge)) {
        if (tried == 3) return t;
      }
      t = triangle_of(mesh.twin(edge));
    }
    return t;
  }

  /// Calls visit(triangle) for the others that hold p, which is in t. Some may be ghosts.
  template <class Visit>
  QUADRIGA_INLINE void each_other_holder(Index t, Point p, Visit&& visit) const {
    for (Index edge = half_edge(t, 0); edge < half_edge(t, 3); ++edge) {
      if (side_of(edge, p) != 0) continue;
      visit(triangle_of(mesh.twin(edge)));
      if (!(mesh.points[mesh.origin(edge)] == p)) continue;
      for (Index spoke = mesh.turn(edge); spoke != edge; spoke = mesh.turn(spoke))
        visit(triangle_of(spoke));
    }
  }
};

}  // namespace quadriga::detail::delaunay
