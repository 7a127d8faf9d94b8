// Stages 4 and 5: number the clusters that pass the thresholds; write measurements and labels.
#pragma once

#include "aggregate.hpp"

namespace quadriga::detail::clustering {

struct DropClusters {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      if (patch.parents[cell] != cell) continue;
      Summary summary;
      if (!summarize_small(patch, cell, summary)) summary = summarize_any(patch, cell);
      if (summary.outline.size < patch.rules.min_size || summary.charge < patch.rules.min_charge)
        patch.sizes[cell] = no_cluster;
    }
  }
};

/// Only the roots of clusters that are kept have a positive size.
struct NumberRoots {
  using value_type = Index;
  Patch patch;

  QUADRIGA_INLINE void operator()(Index cell, Index& clusters, bool is_final) const {
    const Index cells = patch.live_cells();
    if (cell >= cells) return;
    if (patch.sizes[cell] > 0) {
      if (is_final) patch.roots[clusters] = cell;
      ++clusters;
    }
    if (is_final && cell + 1 == cells) patch.tally->clusters = clusters;
  }
};

template <class Space>
void number(const Space& exec, const Patch& patch) {
  if (patch.rules.drops_clusters)
    run_stage("quadriga::clustering::drop", exec, patch.ranks(), DropClusters{patch});
  if constexpr (is_concurrent<Space>) {
    run_scan("quadriga::clustering::number", exec, patch.ranks(), NumberRoots{patch});
  } else {
    Index clusters = 0;
    for (Index cell = 0, cells = patch.live_cells(); cell < cells; ++cell) {
      patch.roots[clusters] = cell;
      clusters += patch.sizes[cell] > 0;
    }
    patch.tally->clusters = clusters;
  }
}

QUADRIGA_INLINE Measurement measure_cluster(const Patch& patch, Index root,
                                            const Summary& summary) {
  const CellArrays& arrays = patch.input.arrays;
  const Index source = patch.sources[root];
  const std::uint32_t module = arrays.module(source), first_row = arrays.channel1(source);
  const std::uint32_t to_channel1 = first_row - row_of(patch.keys[root]);
  const Outline& outline = summary.outline;

  const Moments& sums = summary.moments;
  const double inverse = 1 / sums.w;
  const double mean[] = {sums.wx * inverse, sums.wy * inverse};
  double variance[2], covariance = 0;
  if (patch.rules.variance == VarianceModel::spread) {
    variance[0] = max(fma(-mean[0], mean[0], sums.wxx * inverse), 0.0) + 1.0 / 12;
    variance[1] = max(fma(-mean[1], mean[1], sums.wyy * inverse), 0.0) + 1.0 / 12;
    covariance = fma(-mean[0], mean[1], sums.wxy * inverse);
  } else {
    variance[0] = variance[1] = sums.ww * inverse * inverse * (1.0 / 12);
  }
  double centre[] = {column_of(summary.pivot) + 0.5 + mean[0],
                     (row_of(summary.pivot) + to_channel1) + 0.5 + mean[1]};
  if (arrays.has_geometry) {
    const ModuleGeometry& geometry = arrays.geometry(module);
    for (int axis = 0; axis < 2; ++axis) {
      centre[axis] = fma(centre[axis], geometry.pitch[axis], geometry.origin[axis]);
      variance[axis] *= geometry.pitch[axis] * geometry.pitch[axis];
    }
    covariance *= geometry.pitch[0] * geometry.pitch[1];
  }
  return {module,
          outline.size,
          arrays.has_times ? outline.time : 0,
          {outline.first_column, first_row},
          {outline.last_column, outline.last_row + to_channel1},
          {centre[0], centre[1]},
          {variance[0], variance[1]},
          covariance,
          summary.charge};
}

struct MeasureClusters {
  Patch patch;
  Span<Measurement> measurements;
  Index first_label;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.tally->clusters);
    for (Index cluster = strip.begin; cluster < strip.end; cluster += strip.step) {
      const Index root = patch.roots[cluster], label = first_label + cluster;
      Summary summary;
      if (QUADRIGA_LIKELY(summarize_small(patch, root, summary))) {
        measurements[label] = measure_cluster(patch, root, summary);
      } else {
        measurements[label] = measure_cluster(patch, root, summarize_any(patch, root));
      }
      patch.sizes[root] = label;
    }
  }
};

struct LabelCells {
  Patch patch;
  Index* count;  ///< If not null, gets the number of clusters, or -1 for bad input.

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const bool is_sound = patch.tally->is_sound();
    if (count && strip.begin == 0) *count = is_sound ? patch.tally->clusters : -1;
    if (!is_sound) return;
    const CellReader& input = patch.input;
    const Index first_rank = patch.first_rank;
    const bool drops_cells = patch.rules.drops_cells;
    for (Index item = strip.begin; item < strip.end; item += strip.step) {
      const Index source = input.source(first_rank + item);
      // A dropped cell was given the place of the last one kept before it.
      const Index cell = patch.labels[source];
      const bool is_dropped =
          drops_cells && (cell < 0 || !input.are_duplicates(source, patch.sources[cell]));
      patch.labels[source] = is_dropped ? no_cluster : patch.sizes[patch.parents[cell]];
    }
  }
};

/// `clusters` is the number in the patch, or any bound on it.
template <class Space>
void measure(const Space& exec, const Patch& patch, Index clusters, Span<Measurement> measurements,
             Index first_label, Index* count = nullptr) {
  run_stage("quadriga::clustering::measure", exec, clusters,
            MeasureClusters{patch, measurements, first_label});
  run_stage("quadriga::clustering::label", exec, patch.ranks(), LabelCells{patch, count});
}

}  // namespace quadriga::detail::clustering
