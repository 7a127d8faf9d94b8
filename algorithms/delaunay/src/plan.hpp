// How a call is cut up: in the same way on every backend.
#pragma once

#include <cmath>
#include <quadriga/backends/math.hpp>
#include <quadriga/delaunay/triangulate.hpp>

namespace quadriga::detail::delaunay {

inline constexpr std::int64_t max_points = (std::int64_t{1} << 28) - 1;

struct Plan {
  Index points;
  Index subset_size;
  Index zones;  ///< For square input. The device splits the tall ones and drops the empty ones.

  static constexpr Index max_zone_parts = 8;

  Index max_zones() const { return zones == 1 ? 1 : max_zone_parts * zones; }
  Index max_subsets() const { return points / subset_size + max_zones(); }
};

/// The time for n points in square subsets of 2^bits, in insertions into a tiny subset.
///
/// S2: an insertion's cavity grows with the logarithm of the subset's side. S3 and S4: each side of
/// a subset becomes a seam with two cross edges for each point along it. A GPU also waits for one
/// thread to finish its subset and for each level of merges. Its figures stand for every backend,
/// so that all cut the input alike and give the same triangle order.
inline double modelled_cost(std::int64_t n, int bits) {
  constexpr double cavity_growth = 0.11, cross_edge = 1.6, level_latency = 14, threads = 30000;
  const auto size = static_cast<double>(1 << bits);
  const double insertion = 1 + cavity_growth * bits;
  const double work = static_cast<double>(n) * (insertion + cross_edge * 4 / std::sqrt(size));
  const int levels = max(bit_width(n) - bits, 0);
  return work / threads + size * insertion + level_latency * levels;
}

inline Plan make_plan(std::int64_t n, std::int64_t subsets) {
  if (subsets == 0) {
    int best = 6;
    for (int bits = best; bits <= 12; ++bits) {
      if (modelled_cost(n, bits) < modelled_cost(n, best)) best = bits;
    }
    subsets = divide_up<std::int64_t>(n, 1 << best);
  }
  subsets = clamp<std::int64_t>(subsets, 1, max<std::int64_t>(n / 2, 1));
  return {static_cast<Index>(n), static_cast<Index>(divide_up(n, subsets)),
          static_cast<Index>(std::sqrt(static_cast<double>(subsets)))};
}

}  // namespace quadriga::detail::delaunay
