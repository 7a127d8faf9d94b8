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

/// Throws the Error for a point that the predicates cannot take.
template <class Space>
void fail_on_unsupported(const Space& exec, const char* argument, PointSource points,
                         std::int64_t index) {
  fail(bad_value(index), argument, ": point ", index, " is (",
       read_element<double>(exec, points.coordinates, 2 * index), ", ",
       read_element<double>(exec, points.coordinates, 2 * index + 1),
       "), but a coordinate must be 0 or have a magnitude from 2^", min_exponent, " to 2^",
       max_exponent);
}

}  // namespace quadriga::detail::delaunay
