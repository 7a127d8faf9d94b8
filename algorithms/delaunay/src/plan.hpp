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

  static constexpr Index max_zone_parts = 8, max_subset_size = 256;
  /// Smaller subsets have more seams, and larger ones leave a GPU's lanes empty.
  static constexpr Index usual_subset_size = 64;

  Index max_zones() const { return zones == 1 ? 1 : max_zone_parts * zones; }
  Index max_subsets() const { return points / subset_size + max_zones(); }
};

inline Plan make_plan(std::int64_t n, std::int64_t subsets) {
  if (n > max_points) fail(past_limit, "points: ", n, " are more than the limit of ", max_points);
  if (subsets < 0) fail(bad_argument, "options.subsets: ", subsets, " is negative");
  if (subsets == 0) subsets = divide_up<std::int64_t>(n, Plan::usual_subset_size);
  subsets = max(min(subsets, n / 2),
                divide_up<std::int64_t>(max<std::int64_t>(n, 1), Plan::max_subset_size));
  return {static_cast<Index>(n), static_cast<Index>(divide_up(n, subsets)),
          static_cast<Index>(std::sqrt(static_cast<double>(subsets)))};
}

}  // namespace quadriga::detail::delaunay
