// Gives the lines of a grid to the threads of a space: to SIMD lanes, or to groups.
#pragma once

#include <quadriga/backends/lanes.hpp>

#include <quadriga/detail/scratch.hpp>

#include "for_each_site.hpp"

namespace quadriga::detail::mrf {

/// `lines` x `pieces` independent tasks. All lines of one piece take the same steps. A worker,
/// which is a thread or a warp, takes a `Bundle` of lines at a time.
struct LineWork {
  int lines, pieces, labels;
  int near_size;  ///< Scratch for each line, in floats.
  std::int64_t far_size;
  bool pieces_are_adjacent;  ///< In memory; otherwise the lines are.
  bool repeats_work = true;  ///< Whether the lanes of a group do much of it alike.
  /// Scratch is taken as if for this many tasks, so that later launches fit the same block.
  int reserved_tasks = 0;

  QUADRIGA_INLINE int tasks(int bundle) const { return divide_up(lines, bundle) * pieces; }

  template <int Bundle, class Lanes, class Body>
  QUADRIGA_INLINE void run(int task, int place_in_bundle, const Lanes& lanes,
                           const Body& body) const {
    const int inner = pieces_are_adjacent ? pieces : divide_up(lines, Bundle);
    const int major = task / inner, minor = task % inner;
    body(lanes, Bundle * (pieces_are_adjacent ? major : minor) + place_in_bundle,
         pieces_are_adjacent ? minor : major);
  }
};

// One copy serves every host space.
template <class Body>
[[gnu::noinline, gnu::flatten]] void run_in_simd(const LineWork& work, int begin, int end,
                                                 float* scratch, const Body& shared_body) {
  const Body body = shared_body;  // no store to the scratch can then change it
  auto* const near = reinterpret_cast<FloatPack*>(scratch);
  const SimdLanes lanes{near, near + work.near_size};
  for (int task = begin; task < end; ++task) work.run<SimdLanes::lines>(task, 0, lanes, body);
}

template <int Width, bool Fits, class Body>
struct LineGroups {
  static constexpr int bundle = warp_size / Width;

  LineWork work;
  int warps;
  float* far;
  Body body;

  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, unsigned place) const {
    const GroupLanes<Group, Fits> lanes{group, static_cast<float*>(group.scratch),
                                        far + place * work.far_size};
    for (auto task = static_cast<int>(place / bundle); task < work.tasks(bundle); task += warps)
      work.run<bundle>(task, place % bundle, lanes, body);
  }
};

template <int Width, bool Fits, class Space, class Body>
void run_in_groups(const char* label, const Space& exec, const LineWork& work,
                   Scratch<Space>& scratch, const Body& body) {
  using Groups = LineGroups<Width, Fits, Body>;
  const int warps = min(work.tasks(Groups::bundle), resident_threads(exec) / warp_size);
  const int reserved =
      min(divide_up(work.reserved_tasks, Groups::bundle), resident_threads(exec) / warp_size);
  float* const far =
      take<float>(scratch, work.far_size * max(warps, reserved) * Groups::bundle).data;
  // This stride puts the groups of a warp in different banks.
  const int near_stride = divide_up(work.near_size, warp_size) * warp_size + Width % warp_size;
  for_each_group<Width>(label, exec, warps * Groups::bundle, Groups{work, warps, far, body},
                        near_stride * sizeof(float), ShapeOf<Space>::warps_in_team);
}

/// Calls body(lanes, first_line, piece) until every piece of every line is done; the call handles
/// `lanes.lines` lines, some of which may lie past the last.
template <class Space, class Body>
void for_each_line(const char* label, const Space& exec, const LineWork& work,
                   Workspace<Space>& workspace, const Body& body) {
  using Shape = ShapeOf<Space>;
  if (work.lines <= 0 || work.pieces <= 0) return;
  Scratch scratch(exec, workspace);
  if constexpr (Shape::lines_in_groups) {
    const auto suits = [&](std::int64_t width) {
      const bool fills = width * work.tasks(1) >= resident_threads(exec) / Shape::filled_part;
      return work.labels <= width * (fills && work.repeats_work ? Shape::labels_per_lane : 1);
    };
    if (suits(4)) return run_in_groups<4, false>(label, exec, work, scratch, body);
    if (suits(8) && work.labels > 8)
      return run_in_groups<8, false>(label, exec, work, scratch, body);
    if (work.labels <= 16) return run_in_groups<16, true>(label, exec, work, scratch, body);
    run_in_groups<32, false>(label, exec, work, scratch, body);
  } else {
    const EvenSplit split = split_among_threads(exec, work.tasks(SimdLanes::lines),
                                                grain_for<Space>(4 * work.far_size));
    const auto size =
        divide_up<std::int64_t>(work.near_size + work.far_size, 4) * 4 * SimdLanes::lines;
    float* const floats = take<float>(scratch, split.count * size).data;
    for_each_grained(label, exec, split.count, 1, [&](Index worker) {
      run_in_simd(work, split.begin(worker), split.end(worker), floats + worker * size, body);
    });
  }
}

}  // namespace quadriga::detail::mrf
