// A triangulation of some of the sites, left in half-edges: they are in spatial order, which keeps
// passes over them in the cache, and the triangles are then written only once, with global ids.
#pragma once

#include "share.hpp"
#include "stages.hpp"

namespace quadriga::detail::delaunay {

struct Patch {
  Sites sites;
  HalfEdges edges;
  Span<const Index> site_of;  ///< By vertex.

  QUADRIGA_INLINE Index vertices() const { return static_cast<Index>(site_of.size); }
  /// Triangles and ghosts.
  QUADRIGA_INLINE Index places() const { return max(2 * vertices() - 2, 0); }
  QUADRIGA_INLINE Index site(Index t, int k) const {
    return site_of[edges.origin(half_edge(t, k))];
  }
};

/// The sites must have been checked. Blocks.
template <class Space>
Patch make_patch(const Space& exec, Sites sites, std::int64_t subsets, Scratch<Space>& scratch,
                 Workspace<Space>& workspace) {
  const auto [edges, sorted, status] =
      run_stages(exec, sites.points, subsets, Strategy{is_gpu<Space>}, scratch, workspace);
  const Index vertices = status ? read_back(exec, status).distinct_points : 0;
  return {sites, edges, sorted.input_index.subspan(0, vertices)};
}

}  // namespace quadriga::detail::delaunay
