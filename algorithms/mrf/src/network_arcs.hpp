// The arcs of a grid's or a graph's nodes, as a minimum cut walks them. A link has its Edge::id.
#pragma once

#include "for_each_site.hpp"
#include "min_cut.hpp"

namespace quadriga::detail::mrf {

struct GridArcs {
  const std::uint8_t*
      borders;  ///< For each node and axis, a bit if it is the first; one if the last.
  int axes;
  int stride[3];
  int round_trip[3];  ///< From the first node of an axis to its last; 0 unless it is periodic.

  template <class Visit>
  QUADRIGA_INLINE void for_each(Index node, const Visit& visit) const {
    const int border = borders[node];
    QUADRIGA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == 2 && axes == 2) break;
      const int ahead = (border >> 2 * axis & 2) != 0 ? -round_trip[axis] : stride[axis];
      if (ahead != 0) visit(node + ahead, std::int64_t{node} * axes + axis, true);
      const int behind = (border >> 2 * axis & 1) != 0 ? round_trip[axis] : -stride[axis];
      if (behind != 0) visit(node + behind, std::int64_t{node + behind} * axes + axis, false);
    }
  }

  QUADRIGA_INLINE void expect(Index node, const Link* links) const {
    prefetch(borders + node);
    prefetch(links + std::int64_t{node} * axes);
    prefetch(links + std::int64_t{max(node - stride[1], 0)} * axes + 1);
    if (axes == 3) prefetch(links + std::int64_t{max(node - stride[2], 0)} * axes + 2);
  }
};

struct GraphArcs {
  const Index* first_arc;
  const Arc* arcs;

  template <class Visit>
  QUADRIGA_INLINE void for_each(Index node, const Visit& visit) const {
    for (Index i = first_arc[node], end = first_arc[node + 1]; i < end; ++i)
      visit(arcs[i].neighbour, arcs[i].end / 2, arcs[i].end % 2 == 0);
  }

  QUADRIGA_INLINE void expect(Index node, const Link*) const { prefetch(arcs + first_arc[node]); }
};

template <class Space>
GridArcs arcs_of(const Space& exec, Scratch<Space>& scratch, const GridTerms& grid) {
  const Sites sites = grid;
  const auto borders = take<std::uint8_t>(scratch, sites.models * sites.count());
  for_each_site(
      "quadriga::mrf::cut::borders", exec, sites, 1, KOKKOS_LAMBDA(const Place& place, int model) {
        int bits = 0;
        QUADRIGA_UNROLL
        for (int axis = 0; axis < 3; ++axis)
          bits |=
              ((place.at[axis] == 0 ? 1 : 0) | (place.at[axis] + 1 == sites.extent(axis) ? 2 : 0))
              << 2 * axis;
        borders[model * sites.count() + place.site] = static_cast<std::uint8_t>(bits);
      });
  GridArcs arcs{borders.data, grid.axes, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    arcs.stride[axis] = grid.stride(axis);
    arcs.round_trip[axis] = grid.periodic[axis] ? (grid.extent(axis) - 1) * grid.stride(axis) : 0;
  }
  return arcs;
}

template <class Space>
GraphArcs arcs_of(const Space&, Scratch<Space>&, const GraphTerms& graph) {
  return {graph.first_arc, graph.arcs};
}

}  // namespace quadriga::detail::mrf
