// Stage 3: bring the cells of each cluster together. A root gathers a small cluster from a list;
// the cells of a crowd scatter to shared sums.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

QUADRIGA_INLINE std::uint32_t column_of(Key key) { return static_cast<std::uint32_t>(key); }
QUADRIGA_INLINE std::uint32_t row_of(Key key) { return static_cast<std::uint32_t>(key >> 32); }

/// In columns and rows. Within a cluster neither can overflow.
QUADRIGA_INLINE IntPair offset_between(Key from, Key to) {
  constexpr Key bias = Key{1} << 31;  // keeps a step to the left from borrowing a row
  return bit_cast<IntPair>((to - (from - bias)) ^ bias);
}

QUADRIGA_INLINE bool is_crowd(const Patch& patch, Index root) {
  return patch.sizes[root] > patch.rules.gather_limit;
}

QUADRIGA_INLINE Crowd& crowd_of(const Patch& patch, Index root) {
  return patch.crowds[patch.annexes[root].crowd];
}

/// Where threads share a patch, the cells this close after their root are bits of its annex and
/// not on its list: setting a bit needs no reply, and their loads do not wait for each other.
constexpr Index near_reach = 32;

template <class Space>
QUADRIGA_INLINE void open_crowd(const Patch& patch, Index root) {
  const Index crowd = Atomic<Space>::add(&patch.tally->crowds, 1);
  patch.crowds[crowd] = Crowd{};
  patch.annexes[root].crowd = crowd;
}

/// Points each cell at its root and enlists it there, until that makes a crowd.
template <class Space>
struct EnlistShared {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index root = UnionFind<Space>{patch.parents}.flatten(cell);
      if (cell == root) continue;
      if (cell - root <= near_reach) {
        Atomic<Space>::bit_or(&patch.annexes[root].near_cells, 1U << (cell - root - 1));
      } else if (Atomic<Space>::load(&patch.sizes[root]) < patch.rules.gather_limit) {
        Atomic<Space>::add(&patch.sizes[root], 1);
        patch.next[cell] = Kokkos::atomic_exchange(&patch.next[root], cell);
      }
    }
  }
};

/// The same for a thread's own patch, whose roots it lists as it goes.
inline void enlist_alone(const Patch& patch) {
  const Span<Index> next = patch.next, sizes = patch.sizes, roots = patch.roots;
  const UnionFind<OneThread> sets{patch.parents};
  const Index limit = patch.rules.gather_limit;
  std::int64_t clusters = 0;
  for (Index cell = 0, cells = patch.live_cells(); cell < cells; ++cell) {
    const Index root = sets.flatten(cell), first = next[root], size = sizes[root];
    next[root] = cell;
    next[cell] = first;  // last, so that a root's own list stays empty
    sizes[root] = size + 1;
    roots[clusters] = cell;
    clusters += root == cell;
    if (QUADRIGA_UNLIKELY(size == limit)) open_crowd<OneThread>(patch, root);
  }
  patch.tally->clusters = static_cast<Index>(clusters);
}

/// Completes the sizes that threads enlisted together, opens the crowds, and flags the roots.
template <class Space>
struct SettleRoot {
  Patch patch;

  QUADRIGA_INLINE unsigned operator()(Index cell) const {
    if (cell >= patch.live_cells() || patch.parents[cell] != cell) return 0;
    patch.sizes[cell] += 1 + popcount(patch.annexes[cell].near_cells);
    if (is_crowd(patch, cell)) open_crowd<Space>(patch, cell);
    return 1;
  }
};

/// Calls visit(cell) for the cells, other than the root, of a cluster that is no crowd.
template <class Space, class Visitor>
QUADRIGA_INLINE void visit_members(const Patch& patch, Index root, Index size,
                                   const Visitor& visit) {
  if constexpr (is_concurrent<Space>) {
    for (auto bits = patch.annexes[root].near_cells; bits != 0; bits &= bits - 1, --size)
      visit(root + 1 + lowest_bit(bits));
  }
  for (Index cell = root; size > 1; --size) visit(cell = patch.next[cell]);
}

QUADRIGA_INLINE void extend(Outline& outline, const Patch& patch, Index cell) {
  const Key key = patch.keys[cell];
  const float value = patch.values[cell];
  outline.heaviest = max(outline.heaviest,
                         std::uint64_t{magnitude(value)} << 32 | ~static_cast<std::uint32_t>(cell));
  if (patch.input.arrays.has_times)
    outline.time = min(outline.time, patch.input.time(patch.sources[cell]));
  outline.first_column = min(outline.first_column, column_of(key));
  outline.last_column = max(outline.last_column, column_of(key));
  outline.last_row = max(outline.last_row, row_of(key));
  outline.has_negative |= value < 0;
  ++outline.size;
}

/// The grid on which a weight of 1 is taken.
QUADRIGA_INLINE WeightGrid unit_grid() { return WeightGrid(magnitude(1.0F)); }

QUADRIGA_INLINE void extend(WideMoments& moments, double steps, Key pivot, Key key) {
  const IntPair offset = offset_between(pivot, key);
  moments.add(steps, offset[0], offset[1]);
}

/// Calls open(crowd, root), then add(cell) for its cells, then close(crowd), for each stretch of
/// the strip that one crowd has to itself. A thread so adds to the shared sums only now and then.
template <class Open, class Add, class Close>
QUADRIGA_INLINE void visit_crowds(const Patch& patch, Strip strip, Open open, Add add,
                                  Close close) {
  if (patch.tally->crowds == 0) return;
  strip = strip.below(patch.live_cells());
  Index current = none;
  constexpr Index group = 4;  // crowds are rare: look for them with several loads in flight
  for (Index first = strip.begin; first < strip.end; first += group * strip.step) {
    unsigned crowded = 0;
    QUADRIGA_UNROLL
    for (Index k = 0; k < group; ++k) {
      const Index cell = first + k * strip.step;
      crowded |= ((cell < strip.end) & is_crowd(patch, patch.parents[min(cell, strip.end - 1)]))
                 << k;
    }
    for (; crowded != 0; crowded &= crowded - 1) {
      const Index cell = first + lowest_bit(crowded) * strip.step, root = patch.parents[cell];
      if (root != current) {
        if (current != none) close(crowd_of(patch, current));
        current = root;
        open(crowd_of(patch, root), root);
      }
      add(cell);
    }
  }
  if (current != none) close(crowd_of(patch, current));
}

template <class Space>
struct ScatterOutlines {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    Outline part;
    visit_crowds(
        patch, strip, [&](const Crowd&, Index) { part = Outline{}; },
        [&](Index cell) { extend(part, patch, cell); },
        [&](Crowd& crowd) { crowd.outline.add<Space>(part); });
  }
};

template <class Space>
struct ScatterMoments {
  Patch patch;

  /// Returns whether any crowd of the strip may need unweighted moments.
  QUADRIGA_INLINE bool scatter(Strip strip, bool is_weighted) const {
    WideMoments part;
    WeightGrid grid = unit_grid();
    Key pivot = 0;
    bool needs_unweighted = false;
    visit_crowds(
        patch, strip,
        [&](const Crowd& crowd, Index root) {
          part = WideMoments{};
          if (is_weighted) grid = crowd.outline.grid();
          pivot = patch.keys[crowd.outline.pivot(root)];
          needs_unweighted |= patch.rules.binary_weights || crowd.outline.may_weigh_nothing();
        },
        [&](Index cell) {
          extend(part, grid.steps(is_weighted ? patch.values[cell] : 1.0F), pivot,
                 patch.keys[cell]);
        },
        [&](Crowd& crowd) { (is_weighted ? crowd.weighted : crowd.unweighted).add<Space>(part); });
    return needs_unweighted;
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    if (scatter(strip, true)) scatter(strip, false);
  }
};

template <class Shape, class Space>
void aggregate(const Space& exec, const Patch& patch) {
  if constexpr (is_concurrent<Space>) {
    run_stage<Shape>("quadriga::clustering::enlist", exec, patch.ranks(),
                     EnlistShared<Space>{patch});
    mark("quadriga::clustering::settle", exec, patch.root_cells, patch.ranks(),
         SettleRoot<Space>{patch});
  } else {
    enlist_alone(patch);
  }
  run_scatter_stage<Shape>("quadriga::clustering::scatter_outlines", exec, patch.ranks(),
                           ScatterOutlines<Space>{patch});
  run_scatter_stage<Shape>("quadriga::clustering::scatter_moments", exec, patch.ranks(),
                           ScatterMoments<Space>{patch});
}

}  // namespace quadriga::detail::clustering
