// S2: each subset is triangulated by inserting its points in sorted order. A new point is outside
// the hull and sees the one before it, so nothing needs locating.
#pragma once

#include "half_edges.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

/// Extends a chain of collinear points to `vertex`. `tip` and the result are the half-edges from
/// the chain's last point to infinity.
QUADRIGA_INLINE Index extend_chain(const HalfEdges& mesh, Index vertex, Index tip) {
  const Index right = 2 * vertex - 2, left = right + 1;
  mesh.set(right, {vertex, half_edge(left, 0)}, {vertex - 1, half_edge(left, 2)},
           {infinite, half_edge(left, 1)});
  mesh.set(left, {vertex - 1, half_edge(right, 0)}, {vertex, half_edge(right, 2)},
           {infinite, half_edge(right, 1)});
  if (tip != none) {
    mesh.join(half_edge(right, 1), mesh.twin(tip));
    mesh.join(half_edge(left, 2), tip);
  }
  return half_edge(left, 1);
}

/// Replaces the triangles whose circles hold `vertex` by a fan around it (Bowyer-Watson). `entry`
/// is a half-edge of one of them. Returns the half-edge from `vertex` to infinity.
///
/// The cavity is a tree, walked in order. A triangle waits on a stack, threaded through the notes,
/// until its second edge is taken; its place is then free for the next triangle of the fan.
QUADRIGA_INLINE Index insert_vertex(const HalfEdges& mesh, Index vertex, Index entry) {
  const Index first = 2 * vertex - 2, spare = first + 1;
  // The entry triangle has two edges to keep waiting; the spare place holds the last.
  mesh.at(half_edge(spare, 0)) = mesh.at(previous(entry));
  mesh.at(half_edge(spare, 1)).origin = mesh.origin(entry);
  mesh.note(spare).link = none;
  mesh.note(triangle_of(entry)).link = half_edge(spare, 0);
  Index waiting = next(entry);

  Index from = mesh.origin(entry), to = mesh.origin(waiting), outside = mesh.twin(entry);
  Index place = first, behind = none, to_infinity = none;
  for (;;) {
    const Index second = previous(outside);
    const Index apex = mesh.origin(second);
    if (mesh.in_conflict(to, from, apex, vertex)) {
      mesh.note(triangle_of(outside)).link = waiting;
      waiting = second;
      to = apex;
      outside = mesh.twin(next(outside));
      continue;
    }
    const Index ahead = waiting == none ? first : triangle_of(waiting);
    mesh.set(place, {from, outside}, {to, half_edge(ahead, 2)}, {vertex, behind});
    mesh.at(outside).twin = half_edge(place, 0);
    if (from == infinite) to_infinity = half_edge(place, 2);
    behind = half_edge(place, 1);
    if (waiting == none) break;
    place = ahead;
    from = to;
    to = mesh.origin(next(waiting));
    outside = mesh.twin(waiting);
    waiting = mesh.note(place).link;
  }
  mesh.at(half_edge(first, 2)).twin = behind;
  return to_infinity;
}

/// Links the corners of the hull, starting from `tip`, which leaves one for infinity.
QUADRIGA_INLINE Extremes link_corners(const HalfEdges& mesh, const Layout& layout, Index tip) {
  const Index start = mesh.origin(tip);
  Extremes extremes{start, start, start};
  Index corner = start, before = start;
  for (Index edge = mesh.twin(next(tip));; edge = mesh.twin(next(edge))) {
    const Index vertex = mesh.origin(edge), after = mesh.origin(previous(edge));
    if (before == after ||
        orientation(mesh.points[before], mesh.points[vertex], mesh.points[after]) != 0) {
      mesh.corners[corner].next = vertex;
      mesh.corners[vertex].previous = corner;
      mesh.corners[vertex].to_infinity = edge;
      extremes = layout.widen(extremes, {vertex, vertex, vertex}, mesh.points);
      corner = vertex;
    }
    if (edge == tip) return extremes;
    before = vertex;
  }
}

QUADRIGA_INLINE Extremes triangulate_subset(const HalfEdges& mesh, const Layout& layout,
                                            Index begin, Index end) {
  if (end - begin == 1) {
    mesh.corners[begin] = {begin, begin, none};
    return {begin, begin, begin};
  }
  Index tip = extend_chain(mesh, begin + 1, none);
  for (Index vertex = begin + 2; vertex < end; ++vertex) {
    const Index entry = mesh.in_conflict(tip, vertex) ? tip : mesh.twin(tip);
    const bool on_line = entry != tip && !mesh.in_conflict(entry, vertex);
    tip = on_line ? extend_chain(mesh, vertex, tip) : insert_vertex(mesh, vertex, entry);
  }
  return link_corners(mesh, layout, tip);
}

}  // namespace quadriga::detail::delaunay
