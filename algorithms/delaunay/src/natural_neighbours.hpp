// A query's natural neighbours are the vertices of the triangles whose circles hold it, as far as
// no segment is between. One tour of those finds the nearest, or Sibson's weights: the areas that
// the query's Voronoi cell would take from theirs.
#pragma once

#include "measures.hpp"

namespace quadriga::detail::delaunay {

/// Goes counter-clockwise around the cavity of p, which is in triangle `start` and is no vertex.
/// For each edge of its outline it calls on_edge(its face with p, the vertex at its end), after
/// on_triangle(face, p) for each triangle of the cavity at its start. p is shifted to be beside
/// each.
template <class OnTriangle, class OnEdge>
QUADRIGA_INLINE void tour_neighbours(const MeshSource& mesh, Index start, Point p,
                                     OnTriangle&& on_triangle, OnEdge&& on_edge) {
  struct Place {
    Index t;
    int k;         ///< The corner opposite the edge that is next.
    Offset shift;  ///< From beside `start` to beside t.
  };
  Place first{-1, 0, {}};
  for (Place own{start, 0, {}};;) {
    const Point here = mesh.shifted(p, own.shift);
    const Face face(mesh, own.t, own.k);
    if (first.t >= 0) on_triangle(face, here);
    if (const Index other = mesh.across(own.t, own.k);
        other >= 0 && !mesh.is_constrained(3 * own.t + own.k)) {
      const int entry = mesh.opposite(own.t, own.k);
      const Offset shift = own.shift - mesh.shift_from(own.t, own.k, entry);
      if (const Face beyond(mesh, other);
          in_circle(beyond.a, beyond.b, beyond.c, mesh.shifted(p, shift))) {
        own = {other, (entry + 1) % 3, shift};
        continue;
      }
    }
    on_edge(Face{here, face.b, face.c}, mesh.vertex(own.t, own.k + 2));
    if (own.t == first.t && own.k == first.k && own.shift == first.shift) return;
    if (first.t < 0) first = own;
    own.k = (own.k + 1) % 3;
  }
}

/// The corner of a triangle that p is at, or -1.
QUADRIGA_INLINE int corner_at(const Face& face, Point p) {
  return face.a == p ? 0 : face.b == p ? 1 : face.c == p ? 2 : -1;
}

QUADRIGA_COLD Index nearest_vertex(const MeshSource& mesh, Index t, Point p) {
  if (const int k = corner_at(Face(mesh, t), p); k >= 0) return mesh.vertex(t, k);
  double least = HUGE_VAL;
  Index nearest = 0;
  tour_neighbours(
      mesh, t, p, [](const Face&, Point) {},
      [&](const Face& face, Index vertex) {
        if (const double distance = squared_distance(face.a, face.c);
            distance < least || (distance == least && vertex < nearest))
          least = distance, nearest = vertex;
      });
  return nearest;
}

/// Relative to p. It is stepped off the shortest edge, and so is accurate if two corners nearly
/// coincide.
QUADRIGA_INLINE Point circumcentre(Face face, Point p) {
  for (int k = face.sharpest_corner(); k > 0; --k) face = face.turned();
  const Point from = face.b - p, along = face.c - face.b;
  const double cot = face.cotangent(cross(along, face.a - face.b));
  return {from.x + (along.x - cot * along.y) / 2, from.y + (along.y + cot * along.x) / 2};
}

/// Returns false where p is at a vertex, or on the outline of its cavity up to rounding. The
/// weights tend to the linear ones there.
QUADRIGA_COLD bool sibson(const MeshSource& mesh, const ArrayRef<1>& values, Index t, Point p,
                          double& value) {
  if (corner_at(Face(mesh, t), p) >= 0) return false;
  // The area taken from a vertex is a polygon: a corner of the new cell, the old circumcentres, and
  // the next corner. It is summed from the middle of the way to p, which is on its closing side.
  Point last{}, middle{};
  Index own = -1;
  double area = 0, total = 0, sum = 0;
  bool is_inside = true;
  const auto go_to = [&](Point corner) {
    area += cross(corner - middle, last - middle), last = corner;
  };
  tour_neighbours(
      mesh, t, p, [&](const Face& face, Point here) { go_to(circumcentre(face, here)); },
      [&](const Face& face, Index vertex) {
        const Point to = face.c - face.a;
        is_inside &=
            cross(face.c - face.b, face.a - face.b) > max(0x1p-36 * -dot(face.b - face.a, to), 0.0);
        go_to(circumcentre(face, face.a));
        if (own >= 0 && area > 0) total += area, sum = fma(area, values.real(own), sum);
        own = vertex, middle = {to.x / 2, to.y / 2}, area = 0;
      });
  value = sum / total;
  return is_inside && total > 0 && total < HUGE_VAL;
}

}  // namespace quadriga::detail::delaunay
