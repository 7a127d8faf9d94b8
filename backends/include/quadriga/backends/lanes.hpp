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
  /// Prefetches from an array of items, and from the far scratch, which a CPU has in its cache.
  QUADRIGA_INLINE static void expect(const float* address) { prefetch(address); }
  QUADRIGA_INLINE static void expect_far(const Floats*) {}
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

  /// Calls use(i, fetched(i)) for each item. No `use` may change what another item fetches.
  template <class Fetch, class Use>
  QUADRIGA_INLINE static void fetch(int items, const Fetch& fetched, const Use& use) {
    each(items, [&](int i) { use(i, fetched(i)); });
  }

  /// The reverse of gather: write(line, i, pack, read(line, i)) gets one line's items from i on.
  template <class Read, class Write>
  QUADRIGA_INLINE static void scatter(int items, const Floats* values, const Read& read,
                                      const Write& write) {
    for (int i = 0; i < items; i += lines) {
      Floats rows[lines];
      transpose([&](int j) { return values[min(i + j, items - 1)]; }, rows);
      QUADRIGA_UNROLL
      for (int line = 0; line < lines; ++line) write(line, i, rows[line], read(line, i));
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
  /// A narrow group with several items to a lane runs beside enough others to need no prefetch.
  QUADRIGA_INLINE static void expect(const float* address) {
    Fits || Group::width == warp_size ? expect_load(address) : void();
  }
  QUADRIGA_INLINE static void expect_far(const float* address) { expect(address); }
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

  /// A lane starts several loads before it waits for the first.
  template <class Fetch, class Use>
  QUADRIGA_INLINE void fetch(int items, const Fetch& fetched, const Use& use) const {
    constexpr int batch = 2, width = Group::width;
    if (Fits) return each(items, [&](int i) { use(i, fetched(i)); });
    group.each_lane([&](int lane) {
      for (int first = lane; first < items; first += batch * width) {
        decltype(fetched(0)) found[batch];
        QUADRIGA_UNROLL
        for (int j = 0; j < batch; ++j)
          found[j] = fetched(first + j * width < items ? first + j * width : first);
        QUADRIGA_UNROLL
        for (int j = 0; j < batch; ++j) {
          if (first + j * width < items) use(first + j * width, found[j]);
        }
      }
    });
  }

  template <class Read, class Use>
  QUADRIGA_INLINE void gather(int items, const Read& read, const Use& use) const {
    fetch(
        items, [&](int i) { return read(0, i); }, use);
  }

  template <class Read, class Write>
  QUADRIGA_INLINE void scatter(int items, const float* values, const Read& read,
                               const Write& write) const {
    fetch(
        items, [&](int i) { return read(0, i); },
        [&](int i, const auto& found) { write(0, i, values[i], found); });
  }
};

}  // namespace quadriga::detail
