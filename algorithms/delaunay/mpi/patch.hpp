// A triangulation of some of the sites, left in half-edges: they are in spatial order, which keeps
// passes over them in the cache, and the triangles are then written only once, with global ids.
#pragma once

#include "../src/stages.hpp"
#include "share.hpp"

namespace quadriga::detail::delaunay {

struct Patch {
  Sites sites;
  HalfEdges edges;
  Outline outline;
  Span<const Index> site_of;     ///< By vertex.
  Span<const std::int64_t> ids;  ///< By vertex; empty if they follow from `site_of`.

  QUADRIGA_INLINE Index vertices() const { return static_cast<Index>(site_of.size); }
  /// Triangles and ghosts.
  QUADRIGA_INLINE Index places() const { return max(2 * vertices() - 2, 0); }
  QUADRIGA_INLINE Index slots() const { return vertices() > 1 ? 2 * vertices() : 0; }
  /// Not for a ghost.
  QUADRIGA_INLINE Index slot_of(Index t) const { return triangle_of(edges.note(t).link); }
  QUADRIGA_INLINE Index site(Index t, int k) const {
    return site_of[edges.origin(half_edge(t, k))];
  }
  QUADRIGA_INLINE std::int64_t id(Index t, int k) const {
    return ids.size > 0 ? ids[edges.origin(half_edge(t, k))] : sites.first_id + site(t, k);
  }
};

/// The sites must have been checked. Blocks.
template <class Space>
Patch make_patch(const Space& exec, Sites sites, std::int64_t subsets, Scratch<Space>& scratch) {
  const Plan plan = make_plan(sites.size(), subsets);
  const Triangulation whole =
      run_stages(exec, sites.points, plan, LentArrays::borrow(scratch, plan.points), scratch);
  const Index vertices = whole.status.distinct_points;
  const auto site_of = whole.sorted.input_index.subspan(0, vertices);
  const auto ids = take<std::int64_t>(scratch, sites.sites ? vertices : 0);
  for_each(
      "quadriga::mpi::delaunay::ids", exec, ids.size,
      KOKKOS_LAMBDA(Index vertex) { ids[vertex] = sites.id(site_of[vertex]); });
  return {sites, whole.edges, whole.outline, site_of, ids};
}

}  // namespace quadriga::detail::delaunay
