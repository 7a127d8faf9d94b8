// ClusterOptions, checked and as kernels need them.
#pragma once

#include <cmath>
#include <quadriga/backends/math.hpp>
#include <quadriga/detail/clustering_inputs.hpp>

namespace quadriga::detail::clustering {

constexpr float largest_float = 0x1.fffffep127F;

/// The steps that lead to a neighbour.
struct Neighbourhood {
  unsigned axes;  ///< A bit for each that a step may go along.
  int most_axes;  ///< At once: 1 for faces, 2 for edges, 3 for corners.

  QUADRIGA_INLINE bool has(int columns, int rows, int planes = 0) const {
    const unsigned moved = (columns != 0) | (rows != 0) << 1 | (planes != 0) << 2;
    return (moved & ~axes) == 0 && popcount(moved) <= most_axes;
  }
};

inline Neighbourhood neighbourhood_of(Connectivity connectivity, int rank) {
  const unsigned all = (1U << rank) - 1;
  switch (connectivity) {
    case Connectivity::along_channel0:
      return {1, 1};
    case Connectivity::along_channel1:
      return {2, 1};
    case Connectivity::four:
    case Connectivity::six:
      return {all, 1};
    case Connectivity::eighteen:
      return {all, 2};
    default:
      return {all, 3};
  }
}

struct Rules {
  Neighbourhood neighbours;
  std::uint64_t time_window;
  Duplicates duplicates;
  VarianceModel variance;
  float min_value, min_significance;
  float seed_value, seed_significance;
  Index min_size;
  double min_charge;
  bool binary_weights;
  bool weighted_time;
  bool drops_cells;
  bool needs_seeds;
  bool needs_charge;

  bool drops_clusters;
};

inline Rules make_rules(const ClusterOptions& options, int rank, const MapArrays& maps,
                        bool has_times) {
  if (options.time_window && *options.time_window < 0)
    fail(bad_argument, "clustering: time_window is ", *options.time_window,
         " but must not be negative");
  if ((options.time_window || options.weighted_time) && !has_times)
    fail(bad_argument, "clustering: a ", options.time_window ? "time_window" : "weighted_time",
         " needs cells with times");
  if (std::isnan(options.min_value) || std::isnan(options.min_charge) ||
      std::isnan(options.seed_value))
    fail(bad_argument, "clustering: min_value, min_charge and seed_value must not be NaN");
  for (const float significance : {options.min_significance, options.seed_significance}) {
    if (!(significance >= 0 && significance <= largest_float))
      fail(bad_argument, "clustering: a significance is ", significance,
           " but must be finite and not negative");
  }
  if (!maps.has_noise && (options.min_significance > 0 || options.seed_significance > 0))
    fail(bad_argument, "clustering: min_significance and seed_significance need a noise map");
  const ClusterOptions defaults;
  const bool needs_seeds =
      options.seed_value > defaults.seed_value || options.seed_significance > 0;
  const bool needs_charge = options.min_charge > defaults.min_charge;
  return {neighbourhood_of(options.connectivity, rank),
          static_cast<std::uint64_t>(options.time_window.value_or(0)),
          options.duplicates,
          options.variance,
          options.min_value,
          options.min_significance,
          options.seed_value,
          options.seed_significance,
          options.min_size,
          options.min_charge,
          options.binary_weights,
          options.weighted_time,
          options.min_value > defaults.min_value || maps.has_any(),
          needs_seeds,
          needs_charge,
          needs_seeds || needs_charge || options.min_size > defaults.min_size};
}

}  // namespace quadriga::detail::clustering
