// Stage 4: number the clusters that pass the thresholds, and label the cells.
#pragma once

#include "summarize.hpp"

namespace quadriga::detail::clustering {

/// Whether `cell` is the root of a cluster that passes the thresholds.
template <class Space>
struct PassThresholds {
  Patch patch;

  QUADRIGA_INLINE unsigned operator()(Index cell) const {
    if (cell >= patch.live_cells() || patch.parents[cell] != cell) return 0;
    const Index size = patch.sizes[cell];
    Summary summary;
    if (size > small_limit(patch) || !summarize_small<Space>(patch, cell, size, summary))
      summary = summarize_any<Space>(patch, cell);
    return summary.outline.size >= patch.rules.min_size && summary.charge >= patch.rules.min_charge;
  }
};

/// Whether a rank that was not kept is a duplicate of `cell`, the last kept before it, if any. Else
/// it is below the threshold.
QUADRIGA_INLINE bool repeats_cell(const Patch& patch, Index source, Index cell) {
  return !patch.rules.drops_cells ||
         (cell >= 0 && patch.input.are_duplicates(source, patch.sources[cell]));
}

/// Lists the roots and labels the cells.
struct NumberShared {
  Patch patch;
  Index* count;  ///< If not null, gets the number of clusters, or -1 for bad input.

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const BitSet &roots = patch.root_cells, &kept = patch.kept_ranks;
    const bool is_sound = patch.tally->is_sound();
    if (strip.begin == 0) {
      patch.tally->clusters = *roots.size();
      if (count) *count = is_sound ? *roots.size() : -1;
    }
    if (!is_sound) return;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      if (roots.has(cell)) patch.roots[roots.count_below(cell)] = cell;
    }
    for (Index item = strip.begin; item < strip.end; item += strip.step) {
      const Index source = patch.input.source(patch.first_rank + item),
                  cell = kept.count_through(item) - 1;
      const Index root =
          kept.has(item) || repeats_cell(patch, source, cell) ? patch.parents[cell] : none;
      patch.labels[source] = root != none && roots.has(root)
                                 ? patch.first_label + roots.count_below(root)
                                 : no_cluster;
    }
  }
};

template <class Shape, class Space>
void number_and_label(const Space& exec, const Patch& patch, Index* count,
                      Workspace<Space>& workspace) {
  if (patch.rules.drops_clusters)
    mark("quadriga::clustering::drop", exec, patch.root_cells, patch.ranks(),
         PassThresholds<Space>{patch});
  exclusive_scan(exec, patch.root_cells.before_word, workspace);
  run_stage<Shape>("quadriga::clustering::label", exec, patch.ranks(), NumberShared{patch, count});
}

/// Takes the clusters that fail the thresholds off the list of a thread's own patch.
inline void drop_alone(const Patch& patch) {
  if (!patch.rules.drops_clusters) return;
  const PassThresholds<OneThread> passes{patch};
  Index kept = 0;
  for (Index cluster = 0; cluster < patch.tally->clusters; ++cluster) {
    const Index root = patch.roots[kept] = patch.roots[cluster];
    patch.root_labels[root] = no_cluster;
    kept += static_cast<Index>(passes(root));
  }
  patch.tally->clusters = kept;
}

/// The roots get their labels first, and the other cells copy them.
inline void label_alone(const Patch patch) {  // a copy, which no store to a label can change
  const Index cells = patch.tally->cells, clusters = patch.tally->clusters;
  for (Index k = 0; k < clusters; ++k) patch.root_labels[patch.roots[k]] = patch.first_label + k;
  Index label = no_cluster;
  for (std::int64_t rank = patch.first_rank, cell = 0; rank < patch.end_rank; ++rank) {
    const Index source = patch.input.source(rank);
    if (QUADRIGA_LIKELY(cell < cells && patch.sources[cell] == source)) {
      patch.labels[source] = label = patch.root_labels[patch.parents[cell++]];
    } else {
      patch.labels[source] = repeats_cell(patch, source, cell - 1) ? label : no_cluster;
    }
  }
}

}  // namespace quadriga::detail::clustering
