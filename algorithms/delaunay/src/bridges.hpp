// The two hull edges that join the parts of a merge. Here and in seam.hpp, the parts are
// pictured left and right of a vertical gap, whatever its real direction.
#pragma once

#include "budget.hpp"
#include "half_edges.hpp"

namespace quadriga::detail::delaunay {

/// Two triangulated parts that a line separates.
struct Gap {
  Index middle;                 ///< The right part's first point; the left part ends here.
  Index left_near, right_near;  ///< The corners nearest the line.
  Index left_far, right_far;
};

/// The places of the bridges' ghosts: the two that the left part has spare.
QUADRIGA_INLINE Index lower_ghost(Index middle) { return 2 * middle - 2; }
QUADRIGA_INLINE Index upper_ghost(Index middle) { return 2 * middle - 1; }

struct Bridge {
  Index left, right;
};

/// The lower common tangent for `side` -1, the upper for 1.
QUADRIGA_INLINE Bridge find_bridge(const HalfEdges& mesh, const Gap& gap, int side,
                                   Budget& budget) {
  Bridge bridge{gap.left_near, gap.right_near};
  const auto is_beyond = [&](Index vertex) {
    return vertex != bridge.left && vertex != bridge.right &&
           orientation(mesh.points[bridge.left], mesh.points[bridge.right], mesh.points[vertex]) ==
               side;
  };
  while (budget.spend()) {
    const Corner left = mesh.corners[bridge.left], right = mesh.corners[bridge.right];
    if (const Index vertex = side < 0 ? left.previous : left.next; is_beyond(vertex)) {
      bridge.left = vertex;
    } else if (const Index other = side < 0 ? right.next : right.previous; is_beyond(other)) {
      bridge.right = other;
    } else {
      break;
    }
  }
  return bridge;
}

QUADRIGA_INLINE void link_corner(const HalfEdges& mesh, Index from, Index to) {
  mesh.corners[from].next = to;
  mesh.corners[to].previous = from;
}

QUADRIGA_INLINE void drop_corner_if_straight(const HalfEdges& mesh, Index vertex) {
  const Corner corner = mesh.corners[vertex];
  if (mesh.corners[corner.previous].next == vertex &&
      orientation(mesh.points[corner.previous], mesh.points[vertex], mesh.points[corner.next]) == 0)
    link_corner(mesh, corner.previous, corner.next);
}

/// Ties the bridges' ghosts into what is left of one part's ring of ghosts. Counter-clockwise, the
/// hull arrives at the part at `arrival` and leaves it at `departure`; `arriving` and `departing`
/// are those bridges' ghosts.
QUADRIGA_INLINE void join_ghosts(const HalfEdges& mesh, Index arriving, Index arrival,
                                 Index departure, Index departing, bool all_on_a_line) {
  const Index first = mesh.corners[arrival].to_infinity;
  if (first == none || (arrival == departure && !all_on_a_line)) {
    mesh.join(half_edge(arriving, 2), half_edge(departing, 1));
  } else {
    mesh.join(half_edge(departing, 1), mesh.twin(mesh.corners[departure].to_infinity));
    mesh.join(half_edge(arriving, 2), first);
  }
  mesh.corners[departure].to_infinity = half_edge(departing, 1);
}

/// Makes the merged hull. The twins of the bridges themselves are the seam's to set.
QUADRIGA_INLINE void build_bridges(const HalfEdges& mesh, const Gap& gap, Bridge lower,
                                   Bridge upper) {
  const Index below = lower_ghost(gap.middle), above = upper_ghost(gap.middle);
  const auto name_ghost = [&](Index ghost, Index from, Index to) {
    mesh.at(half_edge(ghost, 0)).origin = from;
    mesh.at(half_edge(ghost, 1)).origin = to;
    mesh.at(half_edge(ghost, 2)).origin = infinite;
    mesh.note(ghost) = {none, none};
  };
  name_ghost(below, lower.right, lower.left);
  name_ghost(above, upper.left, upper.right);

  const bool all_on_a_line = lower.left == upper.left && lower.right == upper.right;
  join_ghosts(mesh, above, upper.left, lower.left, below, all_on_a_line);
  join_ghosts(mesh, below, lower.right, upper.right, above, all_on_a_line);
  if (all_on_a_line) {
    link_corner(mesh, gap.left_far, gap.right_far);
    link_corner(mesh, gap.right_far, gap.left_far);
    return;
  }
  link_corner(mesh, lower.left, lower.right);
  link_corner(mesh, upper.right, upper.left);
  QUADRIGA_NO_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Bridge bridge = i < 2 ? lower : upper;
    drop_corner_if_straight(mesh, i % 2 ? bridge.left : bridge.right);
  }
}

}  // namespace quadriga::detail::delaunay
