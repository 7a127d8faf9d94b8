// The triangles and edges around a vertex, counter-clockwise.
#pragma once

#include "measures.hpp"

namespace quadriga::detail::delaunay {

/// The triangle after t around one of its vertices; -1 past the hull.
QUADRIGA_INLINE Index turn_around(const MeshSource& mesh, Index vertex, Index t) {
  return mesh.across(t, mesh.position_of(vertex, t) + 1);
}

/// Of the boundary's edges, each named by the corner opposite it, the one that ends where this
/// starts.
QUADRIGA_INLINE Index boundary_edge_before(const MeshSource& mesh, Index edge) {
  Index corner = MeshSource::corner(edge / 3, edge % 3 + 1);
  for (Index further = corner; further >= 0; further = mesh.turn(corner)) corner = further;
  return MeshSource::corner(corner / 3, corner % 3 + 1);
}

struct Spoke {
  Index to;
  Index left;  ///< The triangle between this spoke and the next; -1 outside the hull.
};

struct Star {
  Index vertex;
  Span<Spoke> spokes;

  QUADRIGA_INLINE Index degree() const { return static_cast<Index>(spokes.size); }
  QUADRIGA_INLINE Index left(Index s) const { return spokes[s].left; }
  QUADRIGA_INLINE Index right(Index s) const { return spokes[(s == 0 ? degree() : s) - 1].left; }
};

/// Calls visit(spoke) for each spoke of the vertex at a corner. On the hull, that must be its first
/// corner. Without triangles, `corner` is a place in the hull.
template <class Visit>
QUADRIGA_INLINE void trace_star(const MeshSource& mesh, Index corner, Visit&& visit) {
  if (mesh.triangles.size == 0) {
    if (corner > 0) visit(Spoke{mesh.hull[corner - 1], -1});
    if (corner + 1 < mesh.hull.size) visit(Spoke{mesh.hull[corner + 1], -1});
    return;
  }
  const Index vertex = mesh.triangles[corner];
  Index t = corner / 3;
  do {
    const int k = mesh.position_of(vertex, t);
    visit(Spoke{mesh.vertex(t, k + 1), t});
    if (mesh.across(t, k + 1) < 0) return visit(Spoke{mesh.vertex(t, k + 2), -1});
    t = mesh.across(t, k + 1);
  } while (t != corner / 3);
}

}  // namespace quadriga::detail::delaunay
