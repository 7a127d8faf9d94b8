// Stage 5: from the sums of each cluster to its measurement.
#pragma once

#include "summarize.hpp"

namespace quadriga::detail::clustering {

/// The module of a cluster and the row that it starts in.
struct Site {
  std::uint32_t module;
  std::uint32_t first_row;
  const ModuleGeometry* geometry;  ///< May be null.
};

QUADRIGA_INLINE Site site_of(const Patch& patch, Index root) {
  const CellArrays& arrays = patch.input.arrays;
  const Index source = patch.sources[root];
  const std::uint32_t module = arrays.module(source);
  return {module, arrays.channel1(source),
          arrays.has_geometry ? &arrays.geometry(module) : nullptr};
}

QUADRIGA_INLINE Measurement measure_cluster(const Patch& patch, Index root, const Site& site,
                                            const Summary& summary, VarianceModel model) {
  const std::uint32_t to_channel1 = site.first_row - row_of(patch.keys[root]);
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
  if (site.geometry) {
    const DoublePair pitch{site.geometry->pitch[0], site.geometry->pitch[1]};
    centre = DoublePair{site.geometry->origin[0], site.geometry->origin[1]} + centre * pitch;
    variance = variance * (pitch * pitch);
    if (outline.size > 1) covariance *= pitch[0] * pitch[1];
  }
  return {site.module,
          outline.size,
          patch.input.arrays.has_times ? outline.time : 0,
          {outline.first_column, site.first_row},
          {outline.last_column, outline.last_row + to_channel1},
          {centre[0], centre[1]},
          {variance[0], variance[1]},
          covariance,
          summary.charge};
}

template <class Space>
struct MeasureClusters {
  Patch patch;
  Span<Measurement> measurements;

  QUADRIGA_INLINE bool measure_small(Index cluster, Index root, Index size,
                                     const Site& site) const {
    Summary summary;
    if (QUADRIGA_UNLIKELY(!summarize_small<Space>(patch, root, size, summary))) return false;
    measurements[cluster] = measure_cluster(patch, root, site, summary, VarianceModel::spread);
    return true;
  }

  QUADRIGA_INLINE void measure_any(Index cluster, Index root, const Site& site) const {
    measurements[cluster] =
        measure_cluster(patch, root, site, summarize_any<Space>(patch, root), patch.rules.variance);
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.tally->clusters);
    if constexpr (is_gpu<Space>) {
      for (Index cluster = strip.begin; cluster < strip.end; cluster += strip.step) {
        const Index root = patch.roots[cluster], size = patch.sizes[root];
        const Site site = site_of(patch, root);
        if (size > small_limit(patch) || !measure_small(cluster, root, size, site))
          measure_any(cluster, root, site);
      }
    } else {
      for (Index first = strip.begin; first < strip.end; first += block)
        measure_by_size(first, min(block, strip.end - first));
    }
  }

  static constexpr Index block = 256;

  /// Takes clusters of one size in a row, so that a CPU can predict where each walk ends.
  QUADRIGA_INLINE void measure_by_size(Index first, Index count) const {
    constexpr Index classes = 16, other = 0;  // the last class holds all larger small clusters
    const Span<Index> roots = patch.roots.subspan(first, count);
    const Index limit = small_limit(patch);
    Site sites[block];
    Index sizes[block], members[classes][block], counts[classes] = {};
    for (Index k = 0; k < count; ++k) {
      sites[k] = site_of(patch, roots[k]);
      sizes[k] = patch.sizes[roots[k]];
      prefetch(sites[k].geometry);  // in order here, and so sooner than the walks would ask
      prefetch(&measurements[first + k].charge);
      prefetch(&measurements[first + k]);
      const Index size_class = sizes[k] > limit ? other : min(sizes[k], classes - 1);
      members[size_class][counts[size_class]++] = k;
    }
    for (Index i = 0, end = counts[1]; i < end; ++i) {
      const Index k = members[1][i];
      if (!measure_small(first + k, roots[k], 1, sites[k])) members[other][counts[other]++] = k;
    }
    for (Index size_class = 2; size_class < classes; ++size_class) {
      for (Index i = 0, end = counts[size_class]; i < end; ++i) {
        const Index k = members[size_class][i];
        if (!measure_small(first + k, roots[k], sizes[k], sites[k]))
          members[other][counts[other]++] = k;
      }
    }
    for (Index i = 0; i < counts[other]; ++i) {
      const Index k = members[other][i];
      measure_any(first + k, roots[k], sites[k]);
    }
  }
};

/// `clusters` is the number in the patch, or any bound on it.
template <class Space>
void measure(const Space& exec, const Patch& patch, Index clusters,
             Span<Measurement> measurements) {
  run_stage("quadriga::clustering::measure", exec, clusters,
            MeasureClusters<Space>{patch, measurements.subspan(patch.first_label, clusters)});
}

}  // namespace quadriga::detail::clustering
