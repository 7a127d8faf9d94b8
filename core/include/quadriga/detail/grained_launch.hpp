// Launches that are often too small to be worth waking a host's threads. Up to `grain` iterations,
// a host does them on the calling thread.
#pragma once

#include <quadriga/backends/groups.hpp>
#include <quadriga/detail/launch.hpp>

namespace quadriga::detail {

template <class Counter = Index, class Space, class Body>
void for_each_grained(const char* label, const Space& exec, std::int64_t count, std::int64_t grain,
                      const Body& body) {
  if constexpr (is_host<Space> && is_concurrent<Space>) {
    if (count <= grain) {
      for (Counter i = 0; i < count; ++i) body(i);
      return;
    }
  }
  for_each<Counter>(label, exec, count, body);
}

/// A Group outside any team, so without scratch: one thread plays all of its lanes.
template <int Width>
struct LoneGroup {
  static constexpr int width = Width;

  template <class T>
  using PerLane = LaneValues<T, Width>;

  QUADRIGA_INLINE static bool leads() { return true; }
  QUADRIGA_INLINE static void sync() {}

  template <int Unroll = 1, class Body>
  QUADRIGA_INLINE static void each(int items, const Body& body) {
    for (int i = 0; i < items; ++i) body(i);
  }

  template <class Body>
  QUADRIGA_INLINE static void each_lane(const Body& body) {
    each(Width, body);
  }

  template <class T>
  QUADRIGA_INLINE static PerLane<T> shuffle(const PerLane<T>& own, int bits) {
    PerLane<T> other;
    for (int lane = 0; lane < Width; ++lane) other[lane] = own.values[lane ^ bits];
    return other;
  }
};

template <int Width, class Space, class Body>
void for_each_group_grained(const char* label, const Space& exec, std::int64_t count,
                            [[maybe_unused]] std::int64_t grain, const Body& body) {
  if constexpr (processor_of<Space> == Processor::gpu) {
    for_each_group<Width>(label, exec, count, body);
  } else {
    for_each_grained(label, exec, count, grain, [&](Index i) { body(LoneGroup<Width>(), i); });
  }
}

}  // namespace quadriga::detail
