#pragma once

#include <quadriga/detail/launch.hpp>

#include "exact.hpp"

namespace quadriga::detail::delaunay {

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
