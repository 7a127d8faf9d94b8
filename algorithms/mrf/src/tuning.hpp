// The shapes and constants of the MRF solvers, for a CPU and for a GPU. None changes a result.
#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail::mrf {

template <Processor P>
struct Tuning {
  /// Whether a group shares the labels of one line, or a thread holds a line in each SIMD lane.
  static constexpr bool lines_in_groups = cpu_or_gpu(P, false, true);
  /// A narrow group repeats less work. It takes up to this many labels for each lane, if the lines
  /// then still fill this part of the device.
  static constexpr int labels_per_lane = 8, filled_part = 4;
  static constexpr int warps_in_team = 2;
  /// The labels that a thread copies, which spares a CPU most divisions.
  static constexpr int copy_run = cpu_or_gpu(P, 4096, 1);
  /// Most costs share an octave, so a thread counts this many before it contends for the total.
  static constexpr int census_run = cpu_or_gpu(P, 4096, 256);
};

template <class Space>
using ShapeOf = Tuning<processor_of<Space>>;

}  // namespace quadriga::detail::mrf
