// Stage 4: number the clusters that pass the thresholds, and label the cells.
#pragma once

#include <algorithm>

#include "summarize.hpp"

namespace quadriga::detail::clustering {

/// Drops a cluster that fails the thresholds. Returns whether `cell` is the root of one that stays.
template <class Space>
struct PassThresholds {
  Patch patch;

  QUADRIGA_INLINE unsigned operator()(Index cell) const {
    if (cell >= patch.live_cells() || patch.parents[cell] != cell) return 0;
    const Index size = patch.sizes[cell];
    Summary summary;
    if (size > small_limit(patch) || !summarize_small<Space>(patch, cell, size, summary))
      summary = summarize_any<Space>(patch, cell);
    const bool passes =
        summary.outline.size >= patch.rules.min_size && summary.charge >= patch.rules.min_charge;
    if (!passes) patch.sizes[cell] = no_cluster;
    return passes;
  }
};

/// Turns each cell's place in the keys into label_of(its root).
template <class LabelOf>
QUADRIGA_INLINE void label_cells(const Patch& patch, Strip strip, const LabelOf& label_of) {
  const CellReader& input = patch.input;
  const Span<Index> labels = patch.labels, parents = patch.parents;
  const std::int64_t begin = patch.first_rank + strip.begin, end = patch.first_rank + strip.end;
  if (!patch.rules.drops_cells && !input.order) {
    for (std::int64_t rank = begin; rank < end; rank += strip.step)
      labels[rank] = label_of(parents[labels[rank]]);
    return;
  }
  for (std::int64_t rank = begin; rank < end; rank += strip.step) {
    const Index source = input.source(static_cast<Index>(rank)), cell = labels[source];
    // A dropped cell was given the place of the last one kept before it.
    const bool is_dropped =
        patch.rules.drops_cells && (cell < 0 || !input.are_duplicates(source, patch.sources[cell]));
    labels[source] = is_dropped ? no_cluster : label_of(parents[cell]);
  }
}

/// Lists the marked roots and labels the cells.
struct NumberShared {
  Patch patch;
  Index* count;  ///< If not null, gets the number of clusters, or -1 for bad input.

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const Marks<1>& marks = patch.root_marks;
    const bool is_sound = patch.tally->is_sound();
    if (strip.begin == 0) {
      patch.tally->clusters = marks.total();
      if (count) *count = is_sound ? marks.total() : -1;
    }
    if (!is_sound) return;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      if (marks.has(cell)) patch.roots[marks.through(cell) - 1] = cell;
    }
    label_cells(patch, strip, [&](Index root) {
      return marks.has(root) ? patch.first_label + marks.through(root) - 1 : no_cluster;
    });
  }
};

template <class Space>
void number_and_label(const Space& exec, const Patch& patch, Index* count,
                      Workspace<Space>& workspace) {
  if (patch.rules.drops_clusters)
    set_marks("quadriga::clustering::drop", exec, patch.root_marks, PassThresholds<Space>{patch});
  exclusive_scan(exec, patch.root_marks.counts, workspace);
  run_stage("quadriga::clustering::label", exec, patch.ranks(), NumberShared{patch, count});
}

/// Takes the clusters that fail the thresholds off the list of a thread's own patch.
inline void drop_alone(const Patch& patch) {
  if (!patch.rules.drops_clusters) return;
  Index* const roots = patch.roots.data;
  const auto fails = [passes = PassThresholds<OneThread>{patch}](Index root) {
    return !passes(root);
  };
  patch.tally->clusters =
      static_cast<Index>(std::remove_if(roots, roots + patch.tally->clusters, fails) - roots);
}

/// Comes after measuring, because the labels take the place of the sizes.
QUADRIGA_INLINE void label_alone(const Patch& patch) {
  const Span<Index> root_labels = patch.sizes;
  for (Index cluster = 0, clusters = patch.tally->clusters, first = patch.first_label;
       cluster < clusters; ++cluster)
    root_labels[patch.roots[cluster]] = first + cluster;
  label_cells(patch, {0, patch.ranks()}, [&](Index root) { return root_labels[root]; });
}

}  // namespace quadriga::detail::clustering
