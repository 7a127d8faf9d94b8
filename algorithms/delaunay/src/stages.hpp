// The four stages without the extraction, for callers that write another form of mesh.
#pragma once

#include "half_edges.hpp"
#include "zones.hpp"

namespace quadriga::detail::delaunay {

struct Triangulation {
  HalfEdges edges;
  SortedPoints sorted;
  Status* status = nullptr;  ///< In the space's memory, and null without points.
};

/// The result lives in `scratch`. Does not block, so a bad point shows only in the status.
template <class Space>
Triangulation run_stages(const Space& exec, PointSource points, std::int64_t subsets,
                         Scratch<Space>& scratch);

}  // namespace quadriga::detail::delaunay
