// The triangulation without the extraction, for callers that write another form of mesh.
#pragma once

#include "slots.hpp"

namespace quadriga::detail::delaunay {

inline constexpr std::int64_t spare_per_point = 6;

/// Memory that the caller has anyway. None is written unless all points are good.
struct LentArrays {
  Span<Point> points;
  Span<Index> first_occurrence;
  Span<Index> spare;  ///< Of spare_per_point. If empty, the workspace has them.

  template <class Space>
  static LentArrays borrow(Scratch<Space>& scratch, std::int64_t points) {
    return {take<Point>(scratch, points), take<Index>(scratch, points), {}};
  }
};

/// Its triangles have their slots.
struct Triangulation {
  HalfEdges edges;
  SortedPoints sorted;
  Layout layout;
  Outline outline;
  Status status;
};

/// Throws for a bad point. The result lives in `scratch` and `lent`. Blocks.
template <class Space>
Triangulation run_stages(const Space& exec, PointSource points, Plan plan, LentArrays lent,
                         Scratch<Space>& scratch);

/// Throws the Error for a point that the predicates cannot take.
template <class Space>
[[noreturn]] void fail_on_unsupported(const Space& exec, const char* argument, PointSource points,
                                      std::int64_t index) {
  fail(bad_value(index), argument, ": point ", index, " is (",
       read_element<double>(exec, points.coordinates, 2 * index), ", ",
       read_element<double>(exec, points.coordinates, 2 * index + 1),
       "), but a coordinate must be 0 or have a magnitude from 2^", min_exponent, " to 2^",
       max_exponent);
}

}  // namespace quadriga::detail::delaunay
