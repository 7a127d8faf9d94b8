// Runs many sequential recurrences ("lines"), each over a short vector of items, in lockstep.
//
// A CPU thread holds one line in each SIMD lane and walks the items in order. A GPU gives each
// line a Group, whose lanes share its items. A kernel is written once against either: its
// values are `Floats`, one float for each line of the thread, and its loops over items go through
// `each`, `gather` and `scatter`, which always give an item to the same thread.
#pragma once

#include <climits>
#include <quadriga/backends/groups.hpp>
#include <quadriga/backends/hints.hpp>
#include <quadriga/backends/packs.hpp>

namespace quadriga::detail {

/// How far `gather` and `scatter` may read past the last item of an array.
inline constexpr int lane_overreach = 8;

struct SimdLanes {
  using Floats = FloatPack;
  static constexpr int lines = width_of<Floats>;
  static constexpr int max_items = INT_MAX;

  Floats* near;  ///< Scratch that all threads of a line can read, after a sync().
  Floats* far;   ///< Larger scratch; only an item's own thread may read it.

  /// Whether this thread does what only one thread of a line should.
  QUADRIGA_INLINE static bool leads() { return true; }
  QUADRIGA_INLINE static void sync() {}
  QUADRIGA_INLINE static void expect(const float* address) { prefetch(address); }
  /// The minimum and the sum over the threads of a line.
  QUADRIGA_INLINE static Floats least(Floats value) { return value; }
  QUADRIGA_INLINE static BitPack total(BitPack count) { return count; }

  template <class Body>
  QUADRIGA_INLINE static void each(int items, const Body& body) {
    int i = 0;
    for (; i + 4 <= items; i += 4) {
      QUADRIGA_UNROLL
      for (int j = 0; j < 4; ++j) body(i + j);
    }
    for (; i < items; ++i) body(i);
  }

  /// Calls use(i, value) for each item. read(line, i) gives one line's items from i on.
  template <class Read, class Use>
  QUADRIGA_INLINE static void gather(int items, const Read& read, const Use& use) {
    for (int i = 0; i < items; i += lines) {
      Floats columns[lines];
      transpose([&](int line) { return read(line, i); }, columns);
      QUADRIGA_UNROLL
      for (int j = 0; j < lines; ++j) {
        if (QUADRIGA_UNLIKELY(j == items - i)) return;
        use(i + j, columns[j]);
      }
    }
  }

  /// The reverse of gather: write(line, i, pack) gets one line's items from i on.
  template <class Write>
  QUADRIGA_INLINE static void scatter(int items, const Floats* values, const Write& write) {
    for (int i = 0; i < items; i += lines) {
      Floats rows[lines];
      transpose([&](int j) { return values[min(i + j, items - 1)]; }, rows);
      QUADRIGA_UNROLL
      for (int line = 0; line < lines; ++line) write(line, i, rows[line]);
    }
  }
};

/// The interface of SimdLanes for a Group. If no lane has more than one item, `Fits` spares the
/// loops their branches.
template <class Group, bool Fits>
struct GroupLanes {
  using Floats = float;
  static constexpr int lines = 1;
  static constexpr int max_items = Fits ? Group::width : INT_MAX;

  const Group& group;
  float* near;
  float* far;

  QUADRIGA_INLINE bool leads() const { return group.leads(); }
  QUADRIGA_INLINE void sync() const { group.sync(); }
  /// With several items to a lane, a prefetch costs more than it hides.
  QUADRIGA_INLINE static void expect(const float* address) { Fits ? expect_load(address) : void(); }
  QUADRIGA_INLINE float least(float value) const { return group.minimum(value); }
  QUADRIGA_INLINE std::uint32_t total(std::uint32_t count) const { return group.sum(count); }

  template <class Body>
  QUADRIGA_INLINE void each(int items, const Body& body) const {
    if constexpr (Fits) {
      group.each_lane([&](int i) {
        if (i < items) body(i);
      });
    } else {
      group.each(items, body);
    }
  }

  template <class Read, class Use>
  QUADRIGA_INLINE void gather(int items, const Read& read, const Use& use) const {
    each(items, [&](int i) { use(i, read(0, i)); });
  }

  template <class Write>
  QUADRIGA_INLINE void scatter(int items, const float* values, const Write& write) const {
    each(items, [&](int i) { write(0, i, values[i]); });
  }
};

}  // namespace quadriga::detail
