// The shapes and constants of clustering, for a CPU and for a GPU. None changes a result.
#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail::clustering {

template <Processor P>
struct Tuning {
  /// The cells of a thread's own patch, whose arrays then fit its cache; 0 if all share one patch.
  static constexpr int patch_size = cpu_or_gpu(P, 12288, 0);
  /// The least of a shared patch that a thread takes in one piece; 0 for a thread for each cell.
  static constexpr int strip_grain = cpu_or_gpu(P, 1024, 0);
  /// Without such strips: the threads that add to the sums of crowds, at which they queue.
  static constexpr int scatter_threads = cpu_or_gpu(P, 0, 1 << 17);
  /// Whether single cells are measured by a copy of the code. A warp would run both copies.
  static constexpr bool has_single_cell_path = cpu_or_gpu(P, true, false);
  /// The threads that share 64 pixels of an image, to store side by side.
  static constexpr int segment_lanes = cpu_or_gpu(P, 1, 16);
  /// Pixels of one byte are read eight at a time from addresses that are multiples of this.
  static constexpr int word_alignment = cpu_or_gpu(P, 1, 8);
  static constexpr int edges_per_thread = cpu_or_gpu(P, 4096, 4);
};

template <class Space>
using ShapeOf = Tuning<processor_of<Space>>;

}  // namespace quadriga::detail::clustering
