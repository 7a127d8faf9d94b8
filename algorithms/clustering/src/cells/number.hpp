// In a shared patch: number the clusters that pass the thresholds, and label the cells.
#pragma once

#include "members.hpp"

namespace quadriga::detail::clustering {

/// Whether a cell is the root of a cluster that passes them.
template <int Rank>
struct PassThresholds {
  SummedPatch<Rank> patch;

  QUADRIGA_INLINE bool operator()(Index cell) const {
    return patch.tally->is_sound() && patch.parents[cell] == cell &&
           ListedCells(patch, cell).passes_thresholds();
  }
};

/// Also lists the roots.
struct LabelCells {
  SharedPatch patch;
  Index* count;  ///< If not null, gets the number of clusters, or -1 for bad input.

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const BitSet roots = patch.root_cells;
    const Span<Index> renumbering = patch.renumbering;
    if (strip.begin == 0) {
      patch.tally->clusters = *roots.size();
      if (count) *count = patch.tally->is_sound() ? *roots.size() : -1;
    }
    strip = patch.live(strip);
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index root = patch.root_of(cell);
      Index label = no_cluster;
      if (root != none && roots.has(root)) {
        const Index cluster = roots.count_below(root);
        if (root == cell) patch.roots[cluster] = root;
        label = patch.first_label + (renumbering.size > 0 ? renumbering[cluster] : cluster);
      }
      patch.labels[patch.input.source(patch.rank_of(cell))] = label;
    }
  }
};

}  // namespace quadriga::detail::clustering
