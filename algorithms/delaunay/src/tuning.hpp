// The shapes and constants of the triangulation, for a CPU and for a GPU. None changes a result.
#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail::delaunay {

template <Processor P>
struct Tuning {
  /// S1 is sort_by_radix, or else sort_by_buckets.
  static constexpr bool sorts_by_radix = cpu_or_gpu(P, false, true);
  /// One thread inserts this many subsets and merges them, while it has them in its cache.
  static constexpr int subsets_per_task = cpu_or_gpu(P, 32, 1);
  /// Long seams are cut into pieces that are zipped at once.
  static constexpr bool cuts_seams = cpu_or_gpu(P, false, true);
  /// One thread follows the hull however long it is, which spares passes over the whole mesh.
  static constexpr bool walks_hull = cpu_or_gpu(P, true, false);
  /// Walkers are spread over this share of the warps, for which there are registers; 0 for none.
  static constexpr double walker_occupancy = cpu_or_gpu(P, 0.0, 0.25);
};

template <class Space>
using ShapeOf = Tuning<processor_of<Space>>;

/// Where seams are cut: the guesses of each subset, and the triangles that one may visit.
inline constexpr int cuts_per_subset = 2, cut_budget = 160;

}  // namespace quadriga::detail::delaunay
