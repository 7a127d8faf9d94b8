#pragma once

#include <quadriga/detail/view_adaptors.hpp>
#include <quadriga/error.hpp>

namespace quadriga::detail::delaunay {

struct alignas(16) Point {
  double x, y;
};

struct PointSource {
  ArrayRef<2> coordinates;

  QUADRIGA_INLINE std::int64_t size() const { return coordinates.extent[0]; }
  QUADRIGA_INLINE const void* address(std::int64_t i) const { return coordinates.address(i); }
  QUADRIGA_INLINE Point operator[](std::int64_t i) const {
    return {coordinates.real(i, 0), coordinates.real(i, 1)};
  }
};

inline PointSource as_source(Span<const Point> points) {
  return {Strided<const double, 2>{
      reinterpret_cast<const double*>(points.data), {points.size, 2}, {2, 1}}};
}

template <class Space, class View>
PointSource as_unchecked_points(const View& view) {
  static_assert(is_view_of<Space, View, 2, float, double>(),
                "quadriga: points must be an (n, 2) View of float or double that the execution "
                "space can read");
  return {describe(view)};
}

inline void check_columns(const PointSource& points, const char* argument) {
  const std::int64_t columns = points.coordinates.extent[1];
  if (columns != 2 && points.size() > 0)
    fail(bad_shape, argument, ": expected 2 columns, found ", columns);
}

template <class Space, class View>
PointSource as_points(const View& view, const char* argument) {
  const PointSource points = as_unchecked_points<Space>(view);
  check_columns(points, argument);
  return points;
}

}  // namespace quadriga::detail::delaunay
