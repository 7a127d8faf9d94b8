// Stage 5: from the sums of each cluster to its measurement.
#pragma once

#include "summarize.hpp"

namespace quadriga::detail::clustering {

/// `span` is the cluster's width less one.
QUADRIGA_INLINE double listed_variance(const ModuleReadout& readout, int axis, std::uint32_t span,
                                       double unlisted) {
  const auto widths = min<std::uint32_t>(readout.widths[axis], ModuleReadout::max_widths);
  return widths == 0 ? unlisted : readout.variance[axis][min(span, widths - 1)];
}

QUADRIGA_INLINE Measurement measure_cluster(const Patch& patch, Index root, const Summary& summary,
                                            VarianceModel model) {
  const CellArrays& arrays = patch.input.arrays;
  const Index source = patch.sources[root];
  const std::uint32_t module = arrays.module(source), first_row = arrays.channel1(source);
  const std::uint32_t to_channel1 = first_row - row_of(patch.keys[root]);
  const Outline& outline = summary.outline;
  const Moments& sums = summary.moments;
  DoublePair centre =
      DoublePair{1.0 * column_of(summary.pivot), 1.0 * (row_of(summary.pivot) + to_channel1)} +
      twice(0.5);
  DoublePair variance = twice(1.0 / 12);
  double covariance = 0;
  if (outline.size > 1) {
    const double inverse = 1 / sums.w;
    const DoublePair mean = sums.linear * twice(inverse);
    centre = centre + mean;
    if (model == VarianceModel::spread) {
      variance = max_each(variance + (sums.square * twice(inverse) - mean * mean), variance);
      covariance = sums.wxy * inverse - mean[0] * mean[1];
    } else {
      variance = variance * twice(sums.ww * inverse * inverse);
    }
  }
  const ModuleReadout* const readout = arrays.has_readout() ? &arrays.readout(module) : nullptr;
  if (QUADRIGA_UNLIKELY(readout && readout->is_digital)) {
    centre = DoublePair{1.0 + outline.first_column + outline.last_column,
                        1.0 + first_row + (outline.last_row + to_channel1)} *
             twice(0.5);
    variance = twice(1.0 / 12);
    covariance = 0;
  }
  if (arrays.has_geometry) {
    const ModuleGeometry& geometry = arrays.geometry(module);
    const DoublePair pitch{geometry.pitch[0], geometry.pitch[1]};
    centre = DoublePair{geometry.origin[0], geometry.origin[1]} + centre * pitch;
    variance = variance * (pitch * pitch);
    if (outline.size > 1) covariance *= pitch[0] * pitch[1];
  }
  if (QUADRIGA_UNLIKELY(readout && readout->widths[0] + readout->widths[1] > 0)) {
    variance = DoublePair{
        listed_variance(*readout, 0, outline.last_column - outline.first_column, variance[0]),
        listed_variance(*readout, 1, outline.last_row + to_channel1 - first_row, variance[1])};
    covariance = 0;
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

template <class Shape, class Space>
struct MeasureClusters {
  Patch patch;
  Span<Measurement> measurements;

  QUADRIGA_INLINE bool measure_small(Index cluster, Index root, Index size) const {
    Summary summary;
    if (QUADRIGA_UNLIKELY(!summarize_small<Space>(patch, root, size, summary))) return false;
    measurements[cluster] = measure_cluster(patch, root, summary, VarianceModel::spread);
    return true;
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.tally->clusters);
    const Index limit = small_limit(patch);
    for (Index cluster = strip.begin; cluster < strip.end; cluster += strip.step) {
      const Index root = patch.roots[cluster], size = patch.sizes[root];
      prefetch(&measurements[min(cluster + 8, strip.end - 1)]);

      const bool is_done = size <= limit && (Shape::has_single_cell_path && size == 1
                                                 ? measure_small(cluster, root, 1)
                                                 : measure_small(cluster, root, size));
      if (QUADRIGA_LIKELY(is_done)) continue;
      measurements[cluster] =
          measure_cluster(patch, root, summarize_any<Space>(patch, root), patch.rules.variance);
    }
  }
};

/// `clusters` is the number in the patch, or any bound on it.
template <class Shape, class Space>
void measure(const Space& exec, const Patch& patch, Index clusters,
             Span<Measurement> measurements) {
  run_stage<Shape>(
      "quadriga::clustering::measure", exec, clusters,
      MeasureClusters<Shape, Space>{patch, measurements.subspan(patch.first_label, clusters)});
}

}  // namespace quadriga::detail::clustering
