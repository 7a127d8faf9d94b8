// Seeded points with segments, for the tests and the benchmarks.
#pragma once

#include <quadriga/io/triangle_files.hpp>

#include "point_clouds.hpp"

namespace quadriga::support {

/// Adds a closed polygon whose corner i is at radius(i) from (x, y).
template <class Radius>
void add_ring(io::PlanarDomain& domain, double x, double y, int corners, const Radius& radius) {
  const auto first = static_cast<std::int32_t>(domain.points.shape[0]);
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * M_PI * i / corners, own = radius(i);
    domain.points.values.insert(domain.points.values.end(),
                                {x + own * std::cos(angle), y + own * std::sin(angle)});
    domain.segments.values.insert(domain.segments.values.end(),
                                  {first + i, first + (i + 1) % corners});
  }
  domain.points.shape[0] += corners, domain.segments.shape[0] += corners;
}

inline io::PlanarDomain unit_square() {
  io::PlanarDomain domain;
  domain.points = {{4, 2}, {0, 0, 1, 0, 1, 1, 0, 1}};
  domain.segments = {{4, 2}, {0, 1, 1, 2, 2, 3, 3, 0}};
  return domain;
}

/// The unit square with side x side round holes.
inline io::PlanarDomain perforated_plate(int side, int corners) {
  io::PlanarDomain domain = unit_square();
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const double x = (i % side + 0.5) / side, y = (row + 0.5) / side;
    add_ring(domain, x, y, corners, [&](int) { return 0.3 / side; });
    domain.holes.values.insert(domain.holes.values.end(), {x, y});
    ++domain.holes.shape[0];
  }
  return domain;
}

/// Uniform points, a fifth of which end segments. Each segment is in a cell of its own, so none
/// cross, and is about `length` times the points' spacing.
inline io::PlanarDomain scattered_segments(std::int64_t points, double length) {
  io::PlanarDomain domain;
  domain.points = {{points, 2}, planar_points("uniform", points)};
  const std::int64_t count = domain.segments.shape[0] = points / 10;
  const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(points) / (1.5 * length))),
             rows = count / columns + 1;
  for (std::int32_t i = 0; i < 2 * count; ++i) {
    double &x = domain.points.values[2 * i], &y = domain.points.values[2 * i + 1];
    const std::int64_t row = i / 2 / columns;
    x = (i / 2 % columns + (x + 2 * (i % 2)) / 3) / columns, y = (row + y) / rows;
    domain.segments.values.push_back(i);
  }
  return domain;
}

}  // namespace quadriga::support
