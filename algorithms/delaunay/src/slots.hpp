// An order of the triangles that follows from the mesh alone, whichever way it was built.
//
// In (x, y) order a triangle has a middle vertex, and a vertex is the middle of at most two: the
// triangle straight below it and the one straight above. These have the slots 2v and 2v + 1. Along
// the hull, the outer slots are empty.
#pragma once

#include <quadriga/detail/bit_set.hpp>

#include "half_edges.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE Index used_places(const Status& status) { return 2 * status.distinct_points - 2; }

/// Counter-clockwise from its least point, the hull has four arcs, each monotone in x and y.
enum Arc { lower_left, lower_right, upper_right, upper_left, arc_count };

/// One numbered set, which holds the empty slots and then the vertices that begin each arc's edges.
struct Outline {
  BitSet set;
  Index points;

  QUADRIGA_INLINE Index start_of(int arc) const { return (2 + arc) * points; }
  QUADRIGA_INLINE Index row_of(Index slot) const { return slot - set.count_below(slot); }

  template <class Space>
  static Outline borrow(Scratch<Space>& scratch, Index points) {
    return {BitSet::borrow(scratch, (2 + arc_count) * points), points};
  }

  template <class Space>
  QUADRIGA_INLINE void add_ghost(const HalfEdges& mesh, Index ghost) const {
    const Index outer = mesh.finite_edge(ghost);
    const Index from = mesh.origin(next(outer)), to = mesh.origin(outer);
    const Point a = mesh.points[from], b = mesh.points[to];
    const bool is_upper = b < a;
    set.add<Space>(2 * from + is_upper);
    set.add<Space>(2 * to + is_upper);
    set.add<Space>(from + start_of(is_upper ? (a.y < b.y ? upper_right : upper_left)
                                            : (b.y < a.y ? lower_left : lower_right)));
  }
};

/// Notes in each triangle's `link` its slot and middle corner, as a half-edge; a ghost has `none`.
/// Completes the status, and blocks to read it.
template <class Space>
Status assign_slots(const Space& exec, HalfEdges mesh, Outline outline, Status* status,
                    Workspace<Space>& workspace) {
  const Region region("quadriga::delaunay::extract");
  fill("quadriga::delaunay::extract::clear", exec, outline.set.words, 0);
  for_each(
      "quadriga::delaunay::extract::slots", exec, mesh.triangles.size, KOKKOS_LAMBDA(Index t) {
        if (status->is_stopped() || t >= used_places(*status)) return;
        if (QUADRIGA_UNLIKELY(mesh.is_ghost(t))) {
          mesh.note(t).link = none;
          return outline.add_ghost<Space>(mesh, t);
        }
        const auto point = [&](int k) { return mesh.points[mesh.origin(half_edge(t, k))]; };
        const auto [corner, is_below] = middle_of(point(0), point(1), point(2));
        mesh.note(t).link = half_edge(2 * mesh.origin(half_edge(t, corner)) + is_below, corner);
      });
  number(exec, outline.set, workspace);
  for_each(
      "quadriga::delaunay::extract::count", exec, 1, KOKKOS_LAMBDA(Index) {
        const Index ghosts = *outline.set.size() - outline.set.count_below(outline.start_of(0));
        status->triangles = used_places(*status) - ghosts;
      });
  return read_back(exec, status);
}

}  // namespace quadriga::detail::delaunay
