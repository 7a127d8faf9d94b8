// Seeded point sets in the plane, as (x, y) pairs, for the demo, the tests and the benchmarks.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace quadriga::support {

/// `shape` is uniform, gaussian, clusters, grid, circle, lines, vertical_lines, slanted_lines,
/// lattice_lines, offset_lines or triangle_outline.
inline std::vector<double> planar_points(const std::string& shape, std::int64_t count,
                                         std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> unit;
  std::normal_distribution<double> normal;
  std::vector<double> xy;
  xy.reserve(2 * count);
  const auto generate = [&](auto point) {
    for (std::int64_t i = 0; i < count; ++i) {
      const std::pair<double, double> p = point(i);
      xy.insert(xy.end(), {p.first, p.second});
    }
  };
  using Pair = std::pair<double, double>;
  if (shape == "uniform") {
    generate([&](auto) { return Pair{unit(random), unit(random)}; });
  } else if (shape == "gaussian") {
    generate([&](auto) { return Pair{normal(random), normal(random)}; });
  } else if (shape == "clusters") {
    std::vector<Pair> centres(100);
    for (Pair& centre : centres) centre = {unit(random), unit(random)};
    generate([&](auto) {
      const Pair centre = centres[random() % centres.size()];
      return Pair{centre.first + 1e-3 * normal(random), centre.second + 1e-3 * normal(random)};
    });
  } else if (shape == "grid") {
    const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
    generate([&](std::int64_t i) { return Pair(i % side, i / side); });
  } else if (shape == "circle") {
    generate([&](auto) {
      const double angle = 2 * M_PI * unit(random);
      return Pair{std::cos(angle), std::sin(angle)};
    });
  } else if (shape == "lines") {
    generate([&](auto) { return Pair{unit(random), static_cast<double>(random() % 2)}; });
  } else if (shape == "vertical_lines") {
    generate([&](auto) { return Pair{static_cast<double>(random() % 2), unit(random)}; });
  } else if (shape == "slanted_lines" || shape == "lattice_lines") {
    // At a slope of 3/4, rounding leaves exactly collinear runs, and the mesh has fans of size n.
    const double angle = 0.5, cosine = shape == "lattice_lines" ? 0.8 : std::cos(angle),
                 sine = shape == "lattice_lines" ? 0.6 : std::sin(angle);
    generate([&](auto) {
      const double along = unit(random), across = static_cast<double>(random() % 2);
      return Pair{cosine * along - sine * across, sine * along + cosine * across};
    });
  } else if (shape == "offset_lines") {
    generate([&](auto) {
      const double x = unit(random);
      return Pair{x, M_SQRT2 * x + static_cast<double>(random() % 2)};
    });
  } else if (shape == "triangle_outline") {
    generate([&](auto) {
      const double along = unit(random);
      const Pair sides[] = {{along, 0}, {along / 2, along}, {1 - along / 2, along}};
      return sides[random() % 3];
    });
  } else {
    throw std::invalid_argument("no such point set: " + shape);
  }
  return xy;
}

}  // namespace quadriga::support
