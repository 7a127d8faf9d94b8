// Before refinement, a segment is led through the vertices that are on it up to rounding. Otherwise
// it would bound a sliver that no new vertex can improve or fit into.
#pragma once

#include "crossings.hpp"

namespace quadriga::detail::delaunay {

/// Emits a Split for the flat corner of a sliver that lies along a constrained edge, directly or
/// behind longer slivers.
struct ListNearVertices : BlockedParts {
  static constexpr double roundoffs = 16;

  QUADRIGA_INLINE bool is_near(Index edge, Point p) const {
    const Chord line(mesh.points[mesh.origin(edge)], mesh.points[mesh.destination(edge)]);
    return line.distance_to(p) <= roundoffs * unit_roundoff * line.size();
  }

  /// The half-edge of a triangle that its third corner is near, or `none`.
  QUADRIGA_INLINE Index long_edge(Index t) const {
    if (mesh.is_ghost(t)) return none;
    const auto corner = [&](int k) { return mesh.points[mesh.origin(half_edge(t, k))]; };
    const Point a = corner(0), u = corner(1) - a, v = corner(2) - a;
    const double span = magnitude(u) + magnitude(v);
    if (QUADRIGA_LIKELY(cross(u, v) > 0x1p-44 * span * (magnitude(a) + span))) return none;
    QUADRIGA_NO_UNROLL
    for (Index edge = half_edge(t, 0); edge < half_edge(t, 3); ++edge) {
      if (is_near(edge, mesh.points[mesh.apex(edge)])) return edge;
    }
    return none;
  }

  template <class Emit>
  QUADRIGA_INLINE void operator()(Index t, Emit&& emit) const {
    Index edge = long_edge(t);
    if (edge == none) return;
    const Point p = mesh.points[mesh.apex(edge)];
    while (!mesh.is_constrained(edge)) {
      const Index entry = mesh.twin(edge);
      edge = long_edge(triangle_of(entry));
      if (edge == none || edge == entry) return;
    }
    if (is_near(edge, p)) emit(Split{p, name_of(edge), 0, 0});
  }
};

}  // namespace quadriga::detail::delaunay
