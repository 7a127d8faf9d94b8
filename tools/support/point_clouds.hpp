// Seeded point sets in the plane, as (x, y) pairs, for the demo, the tests and the benchmarks.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace quadriga::support {

/// Whose meshes have long, thin triangles or large fans, as surveys and outlines do.
inline constexpr const char* curve_shapes[] = {"polar_grid",      "tracks",     "contours",
                                               "polygon_outline", "wheel",      "ellipse",
                                               "spokes",          "thin_strip", "turned_grid"};

/// `shape` is one of those, or uniform, corridor, gaussian, clusters, grid, circle, lines,
/// vertical_lines, slanted_lines, lattice_lines, offset_lines or triangle_outline.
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
  const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
  const auto polar = [](double radius, double turns) {
    return Pair{radius * std::cos(2 * M_PI * turns), radius * std::sin(2 * M_PI * turns)};
  };
  const auto between = [&](Pair a, Pair b) {
    const double along = unit(random);
    return Pair{a.first + along * (b.first - a.first), a.second + along * (b.second - a.second)};
  };
  if (shape == "uniform") {
    generate([&](auto) { return Pair{unit(random), unit(random)}; });
  } else if (shape == "corridor") {
    generate([&](auto) { return Pair{1000 * unit(random), unit(random)}; });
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
    generate([&](std::int64_t i) { return Pair(i % side, i / side); });
  } else if (shape == "circle") {
    generate([&](auto) { return polar(1, unit(random)); });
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
  } else if (shape == "polar_grid") {
    generate([&](std::int64_t i) {
      const Pair place(i / side, i % side);
      return polar(std::pow(1000, place.first / side), place.second / side);
    });
  } else if (shape == "tracks") {
    std::vector<Pair> ends(200);
    for (Pair& end : ends) end = polar(1, unit(random));
    generate([&](std::int64_t i) { return between(ends[i % 100], ends[100 + i % 100]); });
  } else if (shape == "contours") {
    generate([&](std::int64_t i) {
      const double turns = unit(random);
      const Pair wave = polar(0.1, 5 * turns);
      return polar(static_cast<double>(1 + i % 50) * (1 + wave.first), turns);
    });
  } else if (shape == "polygon_outline") {
    generate([&](std::int64_t i) {
      const auto corner = static_cast<double>(i % 40);
      return between(polar(1, corner / 40), polar(1, (corner + 1) / 40));
    });
  } else if (shape == "wheel") {
    generate([&](std::int64_t i) { return polar(i == 0 ? 0 : 1, unit(random)); });
  } else if (shape == "ellipse") {
    generate([&](auto) {
      const Pair round = polar(1, unit(random));
      return Pair{3 * round.first, round.second};
    });
  } else if (shape == "spokes") {
    generate([&](std::int64_t i) {
      return between({0, 0}, polar(1, static_cast<double>(i % 24) / 24));
    });
  } else if (shape == "thin_strip") {
    generate([&](auto) {
      const double x = unit(random);
      return Pair{x, 0.7 * x + 1e-6 * unit(random)};
    });
  } else if (shape == "turned_grid") {
    generate([&](std::int64_t i) {
      const Pair place(50 * (i / side), i % side), axis = polar(1, 0.08);
      return Pair{axis.first * place.first - axis.second * place.second,
                  axis.second * place.first + axis.first * place.second};
    });
  } else {
    throw std::invalid_argument("no such point set: " + shape);
  }
  return xy;
}

}  // namespace quadriga::support
