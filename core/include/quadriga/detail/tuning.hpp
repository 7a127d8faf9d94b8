// The shapes and constants of core's own kernels, for a CPU and for a GPU.
#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

template <Processor P>
struct CoreTuning {
  /// The least that a thread of the radix sort takes, and the bits of a pass. It has a counter for
  /// each value of those.
  static constexpr int sort_grain = cpu_or_gpu(P, 8192, 256);
  static constexpr int digit_bits = cpu_or_gpu(P, 11, 5);
  /// Of a BitSet, when its members are visited.
  static constexpr int bits_per_thread = cpu_or_gpu(P, 32, 1);
  /// Steps of a union-find's path to read from the cache: most paths are too short for an atomic.
  static constexpr int cached_steps = cpu_or_gpu(P, 0, 8);
};

}  // namespace quadriga::detail
