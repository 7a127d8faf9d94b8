#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>

#include "exact.hpp"

namespace quadriga::detail::delaunay {

/// Throws the Error for a point that the predicates cannot take.
template <class Space>
void fail_on_unsupported(const Space& exec, const char* argument, PointSource points, Index index,
                         Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  Point* const copy = scratch.template take<Point>(1).data;
  for_each(
      "quadriga::delaunay::bad_point", exec, 1, KOKKOS_LAMBDA(Index) { *copy = points[index]; });
  const Point p = read_back(exec, copy);
  fail(argument, ": point ", index, " is (", p.x, ", ", p.y,
       "), but a coordinate must be 0 or have a magnitude from 2^", min_exponent, " to 2^",
       max_exponent);
}

}  // namespace quadriga::detail::delaunay
