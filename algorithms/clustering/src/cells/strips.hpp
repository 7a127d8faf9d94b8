// A stage is written as a loop over a strip of items. The shape says which strips there are.
#pragma once

#include <quadriga/detail/launch.hpp>

namespace quadriga::detail::clustering {

/// The items of one call of a stage: begin, begin + step, ... below end.
struct Strip {
  Index begin;
  Index end;
  Index step = 1;

  QUADRIGA_INLINE Strip below(Index limit) const { return {begin, min(end, limit), step}; }
};

/// Gives each thread `depth` items, interleaved with those of its neighbours.
template <class Stage>
struct InterleavedStrips {
  static constexpr Index lanes = warp_size;
  Stage stage;
  Index count;
  Index depth;

  QUADRIGA_INLINE void operator()(Index thread) const {
    const Index begin = thread / lanes * (lanes * depth) + thread % lanes;
    stage(Strip{begin, min(count, begin + lanes * depth), lanes});
  }
};

template <class Stage>
struct SingleItems {
  Stage stage;

  QUADRIGA_INLINE void operator()(Index item) const { stage(Strip{item, item + 1}); }
};

/// Runs stage(strip) over [0, count), in a kernel.
template <class Shape, class Space, class Stage>
void run_stage(const char* label, const Space& exec, Index count, const Stage& stage) {
  if constexpr (Shape::strip_grain == 0) {
    // A stage's rare paths must not take the registers that its usual one needs for more threads.
    using Policy =
        Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<128, 6>>;
    if (count > 0)
      Kokkos::parallel_for(label, lightweight(Policy(exec, 0, count)), SingleItems<Stage>{stage});
  } else {
    const EvenSplit strips = split_among_threads(exec, count, Shape::strip_grain);
    for_each(label, exec, strips.count, [&](Index strip) {
      stage(Strip{static_cast<Index>(strips.begin(strip)), static_cast<Index>(strips.end(strip))});
    });
  }
}

/// A copy of a stage that is compiled for packed cells.
template <class Stage>
struct OnPackedCells {
  Stage stage;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    Stage packed = stage;
    packed.patch.input.assume_packed();
    packed(strip);
  }
};

/// As run_stage, for one that spends much of its time on reading its patch's cells.
template <class Shape, class Space, class Stage>
void run_reading_stage(const char* label, const Space& exec, Index count, const Stage& stage) {
  if (stage.patch.input.is_packed())
    return run_stage<Shape>(label, exec, count, OnPackedCells<Stage>{stage});
  run_stage<Shape>(label, exec, count, stage);
}

/// As run_stage, for a stage whose threads end by queueing at shared values.
template <class Shape, class Space, class Stage>
void run_scatter_stage(const char* label, const Space& exec, Index count, const Stage& stage) {
  if constexpr (Shape::scatter_threads > 0) {
    using Strips = InterleavedStrips<Stage>;
    const Index depth = 4 * divide_up(count, 4 * Shape::scatter_threads);
    for_each(label, exec, divide_up(count, Strips::lanes * depth) * Strips::lanes,
             Strips{stage, count, depth});
  } else {
    run_stage<Shape>(label, exec, count, stage);
  }
}

}  // namespace quadriga::detail::clustering
