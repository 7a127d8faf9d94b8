// Stage 3: bring the cells of each cluster together. A root gathers a small cluster from a list;
// the cells of a crowd scatter to shared sums.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

QUADRIGA_INLINE std::uint32_t column_of(Key key) { return static_cast<std::uint32_t>(key); }
QUADRIGA_INLINE std::uint32_t row_of(Key key) { return static_cast<std::uint32_t>(key >> 32); }

QUADRIGA_INLINE Index columns_between(Key from, Key to) {
  return static_cast<Index>(column_of(to) - column_of(from));
}
QUADRIGA_INLINE Index rows_between(Key from, Key to) {
  return static_cast<Index>(row_of(to) - row_of(from));
}

QUADRIGA_INLINE bool is_crowd(const Patch& patch, Index root) {
  return patch.sizes[root] > patch.rules.gather_limit;
}

/// Points each cell at its root and puts it on the root's list, until that makes a crowd.
template <class Space>
struct Enlist {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    const Index limit = patch.rules.gather_limit;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index root = UnionFind<Space>{patch.parents}.flatten(cell);
      if constexpr (is_concurrent<Space>) {
        if (Atomic<Space>::load(&patch.sizes[root]) > limit) continue;
        if (cell != root) patch.next[cell] = Kokkos::atomic_exchange(&patch.next[root], cell);
      } else {
        const Index first = patch.next[root];
        patch.next[root] = cell;
        patch.next[cell] = first;  // last, so that a root's own list stays empty
      }
      if (QUADRIGA_UNLIKELY(Atomic<Space>::add(&patch.sizes[root], 1) == limit)) {
        const Index crowd = Atomic<Space>::add(&patch.tally->crowds, 1);
        patch.crowds[crowd] = Crowd{};
        patch.partners[root] = crowd;
      }
    }
  }
};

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
  moments.add(steps, columns_between(pivot, key), rows_between(pivot, key));
}

/// Calls open(crowd, root), then add(cell) for its cells, then close(crowd), for each stretch of
/// the strip that one crowd has to itself. A thread so adds to the shared sums only now and then.
template <class Open, class Add, class Close>
QUADRIGA_INLINE void visit_crowds(const Patch& patch, Strip strip, Open open, Add add,
                                  Close close) {
  if (patch.tally->crowds == 0) return;
  strip = strip.below(patch.live_cells());
  Index current = none;
  for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
    const Index root = patch.parents[cell];
    if (root != current) {
      if (!is_crowd(patch, root)) continue;
      if (current != none) close(patch.crowds[patch.partners[current]]);
      current = root;
      open(patch.crowds[patch.partners[root]], root);
    }
    add(cell);
  }
  if (current != none) close(patch.crowds[patch.partners[current]]);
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

/// All that a measurement needs to know of a cluster.
struct Summary {
  Outline outline;
  Key pivot;
  Moments moments;
  double charge;
};

QUADRIGA_INLINE Moments gather_moments(const Patch& patch, Index root, const Summary& summary,
                                       bool is_weighted) {
  const WeightGrid grid = is_weighted ? summary.outline.grid() : unit_grid();
  if (is_crowd(patch, root)) {
    const Crowd& crowd = patch.crowds[patch.partners[root]];
    return (is_weighted ? crowd.weighted : crowd.unweighted).total().rounded(grid);
  }
  WideMoments moments;
  for (Index cell = root; cell != none; cell = patch.next[cell]) {
    extend(moments, grid.steps(is_weighted ? patch.values[cell] : 1.0F), summary.pivot,
           patch.keys[cell]);
  }
  return moments.rounded(grid);
}

/// Serves every cluster and every option.
QUADRIGA_INLINE Summary summarize_any(const Patch& patch, Index root) {
  Summary summary{};
  if (is_crowd(patch, root)) {
    summary.outline = patch.crowds[patch.partners[root]].outline;
  } else {
    for (Index cell = root; cell != none; cell = patch.next[cell])
      extend(summary.outline, patch, cell);
  }
  summary.pivot = patch.keys[summary.outline.pivot(root)];
  summary.moments = gather_moments(patch, root, summary, true);
  summary.charge = summary.moments.w;
  if (patch.rules.binary_weights || summary.charge == 0)
    summary.moments = gather_moments(patch, root, summary, false);
  return summary;
}

/// The usual cluster, in one walk with plain doubles. Returns false if they may not have been
/// exact, or if the options ask for more.
QUADRIGA_INLINE bool summarize_small(const Patch& patch, Index root, Summary& summary) {
  const Rules& rules = patch.rules;
  const Index size = patch.sizes[root];
  if (size > min(small_cluster, rules.gather_limit) || rules.binary_weights ||
      rules.variance != VarianceModel::spread) {
    return false;
  }
  const Key pivot = patch.keys[root];
  Moments moments;
  Index left = 0, right = 0, down = 0;
  std::uint32_t lightest = UINT32_MAX, heaviest = 0;
  Index cell = root;
  for (Index k = 0; k < size; ++k, cell = patch.next[cell]) {
    const Key key = patch.keys[cell];
    const float value = patch.values[cell];
    const Index x = columns_between(pivot, key), y = rows_between(pivot, key);
    moments.add(value, x, y);
    left = min(left, x);
    right = max(right, x);
    down = max(down, y);
    lightest = min(lightest, magnitude(value));
    heaviest = max(heaviest, magnitude(value));
  }
  summary = {{}, pivot, moments, moments.w};
  summary.outline.size = size;
  summary.outline.first_column = column_of(pivot) + left;
  summary.outline.last_column = column_of(pivot) + right;
  summary.outline.last_row = row_of(pivot) + down;
  if (patch.input.arrays.has_times) {
    for (cell = root; cell != none; cell = patch.next[cell])
      summary.outline.time = min(summary.outline.time, patch.input.time(patch.sources[cell]));
  }
  return WeightGrid::holds(lightest, heaviest) && moments.w != 0;
}

template <class Space>
void aggregate(const Space& exec, const Patch& patch) {
  run_stage("quadriga::clustering::enlist", exec, patch.ranks(), Enlist<Space>{patch});
  // Deep strips: all threads that meet a crowd queue at its sums.
  const Index depth = clamp(patch.ranks() >> 16, 8, 512);
  run_stage("quadriga::clustering::scatter_outlines", exec, patch.ranks(),
            ScatterOutlines<Space>{patch}, depth);
  run_stage("quadriga::clustering::scatter_moments", exec, patch.ranks(),
            ScatterMoments<Space>{patch}, depth);
}

}  // namespace quadriga::detail::clustering
