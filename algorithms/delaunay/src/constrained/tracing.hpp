// Following a straight line from vertex to vertex.
#pragma once

#include "constrained_mesh.hpp"

namespace quadriga::detail::delaunay {

/// A mesh whose vertices each know a half-edge that leaves them.
struct TraceableMesh : ConstrainedMesh {
  Span<Index> edge_from;

  /// The half-edge between two vertices, in either direction, or `none`. Both stars are searched at
  /// once, so the hub of a fan costs nothing.
  QUADRIGA_INLINE Index find_edge(Index a, Index b) const {
    const Index first_of_a = edge_from[a], first_of_b = edge_from[b];
    Index of_a = first_of_a, of_b = first_of_b;
    do {
      if (destination(of_a) == b) return of_a;
      if (destination(of_b) == a) return of_b;
      of_a = turn(of_a), of_b = turn(of_b);
    } while (of_a != first_of_a && of_b != first_of_b);
    return none;
  }

  /// How a line leaves a vertex: along `edge`, or between it and the next counter-clockwise.
  struct Departure {
    Index edge;
    bool is_along;
  };

  /// Of the line between two vertices, from whichever it is found at first.
  QUADRIGA_INLINE Departure depart(Index a, Index b) const {
    for (Index edge = edge_from[a], other = edge_from[b];;) {
      const Index right = destination(edge), left = apex(edge);
      if (right == b) return {edge, true};
      if (right != infinite) {
        const Point &from = points[a], &to = points[b];
        const int side = orientation(from, to, points[right]);
        if (side == 0 && (from < points[right]) == (from < to)) return {edge, true};
        if (side < 0 && left != infinite && left != b && orientation(from, to, points[left]) > 0)
          return {edge, false};
      }
      edge = turn(edge);
      exchange_values(edge, other), exchange_values(a, b);
    }
  }

  /// Follows a departure that is not along an edge towards `goal`, and calls cross(half-edge) as it
  /// leaves each triangle. Returns the first vertex on the line, or `none` once `cross` is false.
  template <class Cross>
  QUADRIGA_INLINE Index trace(Index departure, Index goal, Cross&& cross) const {
    const Point from = points[origin(departure)], to = points[goal];
    for (Index exit = next(departure); cross(exit);) {
      const Index entry = twin(exit), ahead = apex(entry);
      const int side = ahead == goal ? 0 : orientation(from, to, points[ahead]);
      if (side == 0) return ahead;
      exit = side > 0 ? next(entry) : previous(entry);
    }
    return none;
  }
};

/// The end of a subsegment that is not `end`.
QUADRIGA_INLINE Index other_end(const Subsegment& part, Index end) {
  return part.from == end ? part.to : part.from;
}

}  // namespace quadriga::detail::delaunay
