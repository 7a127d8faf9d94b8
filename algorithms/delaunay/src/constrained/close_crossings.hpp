// Segments that are meant to meet in one point cross at several, which only rounding tells apart.
// Those become one vertex, or the input's point that they are at.
#pragma once

#include <quadriga/detail/union_find.hpp>

#include "planar_graph.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
struct CloseCrossings {
  HalfEdges mesh;
  Span<const Index> input_index;
  Span<const Crossing> crossings;
  Index inputs;
  UnionFind<Space> clusters;  ///< Of the new points.
  Span<std::uint64_t>
      anchors;  ///< By cluster, as keys: x and y of the least input point that it is at.

  template <class Visit>
  struct EachShortEdge {
    CloseCrossings self;
    Visit visit;

    QUADRIGA_INLINE void operator()(Index t, Total<Index>& count) const {
      for (Index edge = half_edge(t, 0); edge < half_edge(t, 3); ++edge) {
        const Index u = self.mesh.origin(edge), v = self.mesh.origin(next(edge));
        if (min(u, v) == infinite || self.input_index[u] < self.inputs) continue;
        const Index own = self.input_index[u] - self.inputs;
        if (magnitude(self.mesh.points[u] - self.mesh.points[v]) <=
            0x1p-46 * self.crossings[own].size())
          visit(own, v), ++count.sum;
      }
    }
  };

  /// Calls visit(new point, vertex) for each short edge from a new point, and counts them. Blocks.
  template <class Visit>
  Index each_short_edge(const Space& exec, const Visit& visit) const {
    return reduce<Total<Index>>("quadriga::delaunay::crossings::close", exec, mesh.triangles.size,
                                EachShortEdge<Visit>{*this, visit})
        .sum;
  }

  /// Returns whether there is any short edge. Blocks.
  bool find(const Space& exec) const {
    const CloseCrossings self = *this;
    for_each(
        "quadriga::delaunay::crossings::clear", exec, crossings.size, KOKKOS_LAMBDA(Index i) {
          self.clusters.parent[i] = i, self.anchors[2 * i] = self.anchors[2 * i + 1] = UINT64_MAX;
        });
    const Index short_edges = each_short_edge(
        exec, KOKKOS_LAMBDA(Index own, Index v) {
          if (self.input_index[v] >= self.inputs)
            self.clusters.unite(own, self.input_index[v] - self.inputs);
        });
    for (int axis = 0; axis < 2 && short_edges > 0; ++axis) {
      each_short_edge(
          exec, KOKKOS_LAMBDA(Index own, Index v) {
            std::uint64_t* const anchor = &self.anchors[2 * self.clusters.find(own)];
            const Point p = self.mesh.points[v];
            if (self.input_index[v] < self.inputs && (axis == 0 || anchor[0] == ordered_key(p.x)))
              Atomic<Space>::lower(anchor + axis, ordered_key(axis == 0 ? p.x : p.y));
          });
    }
    return short_edges > 0;
  }
};

/// Moves each such new point of the graph onto its cluster's anchor, or its first. Returns whether
/// any has moved, so that `whole` is out of date. Blocks.
template <class Space>
bool merge_close_crossings(const Space& exec, const Triangulation& whole, const PlanarGraph& graph,
                           Workspace<Space>& workspace) {
  const std::int64_t count = graph.crossings.size;
  if (count == 0) return false;
  Scratch scratch(exec, workspace);
  const auto inputs = static_cast<Index>(graph.points.size() - count);
  const CloseCrossings<Space> close{
      {whole.edges.points, whole.edges.triangles.subspan(0, used_places(whole.status)), {}},
      whole.sorted.input_index,
      graph.crossings,
      inputs,
      {take<Index>(scratch, count)},
      take<std::uint64_t>(scratch, 2 * count)};
  if (!close.find(exec)) return false;
  const Span<Point> points{static_cast<Point*>(graph.points.coordinates.data) + inputs, count};
  const Span<const Index> first_occurrence = whole.sorted.first_occurrence;
  for_each(
      "quadriga::delaunay::crossings::merge", exec, count, KOKKOS_LAMBDA(Index i) {
        if (first_occurrence[inputs + i] < inputs) return;
        const Index root = close.clusters.find(first_occurrence[inputs + i] - inputs);
        if (close.anchors[2 * root] != UINT64_MAX) {
          points[i] = {from_ordered_key(close.anchors[2 * root]),
                       from_ordered_key(close.anchors[2 * root + 1])};
        } else if (root != i) {
          points[i] = points[root];
        }
      });
  return true;
}

}  // namespace quadriga::detail::delaunay
