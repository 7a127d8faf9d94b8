// The entry points for images, stacks of frames and volumes.
#include <quadriga/clustering/dense.hpp>
#include <quadriga/detail/call.hpp>

#include "stages.hpp"

namespace quadriga::detail {
namespace clustering {
namespace {

struct RenumberRuns {
  BitSet kept;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(Index run) const {
    labels[run] = kept.has(labels[run]) ? kept.count_below(labels[run]) : no_cluster;
  }
};

/// `extents` are those of the labels.
template <int Rank, class Space, class Result, class... Extents>
void cluster_dense(const Space& exec, const PixelArrays& input, Result& result,
                   const ClusterOptions& options, Workspace<Space>& workspace, Extents... extents) {
  const DenseRules rules = make_dense_rules(options, Rank, input.maps);
  const Runs shape = check_shape(input, Rank, result.storage);
  result.storage.fit(exec, result.labels, "quadriga::clustering::labels", extents...);
  const Span<Index> image = as_span(result.labels);
  const MeasurementOutput<Space, Rank> output{result.measurements, result.storage};
  result.count = 0;
  if (image.size == 0) {
    output.resize(exec, 0);
    return;
  }

  Scratch scratch(exec, workspace);
  LabelledRuns runs = find_runs(exec, shape, input.maps, rules, image, scratch);
  if (rules.is_weighed()) {
    result.count = runs.clusters = read_back(exec, runs.roots.size());
    const BitSet kept =
        measure_runs(exec, runs, rules, input.maps, {0, runs.depth}, output, scratch);
    if (rules.drops_clusters) {
      result.count = read_back(exec, kept.size());
      for_each("quadriga::clustering::renumber", exec, runs.labels.size,
               RenumberRuns{kept, runs.labels});
    }
  }
  paint_labels<Space>(exec, runs, runs.labels, image, input.first_label);
  if (!rules.is_weighed()) {
    output.resize(exec, 0);
    result.count = read_back(exec, runs.roots.size());
  }
}

}  // namespace
}  // namespace clustering

template <class Space>
void cluster_image(const Space& exec, const PixelArrays& input, ImageClusters<Space>& result,
                   const ClusterOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::image");
  const auto& extent = input.pixels.extent;
  clustering::cluster_dense<2>(exec, input, result, options, workspace, extent[1], extent[2]);
}

template <class Space>
void cluster_frames(const Space& exec, const PixelArrays& input, FrameClusters<Space>& result,
                    const ClusterOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::frames");
  const auto& extent = input.pixels.extent;
  clustering::cluster_dense<2>(exec, input, result, options, workspace, extent[0], extent[1],
                               extent[2]);
}

template <class Space>
void cluster_volume(const Space& exec, const PixelArrays& input, VolumeClusters<Space>& result,
                    const ClusterOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::volume");
  const auto& extent = input.pixels.extent;
  clustering::cluster_dense<3>(exec, input, result, options, workspace, extent[0], extent[1],
                               extent[2]);
}

QUADRIGA_COMPILE_FUNCTION(cluster_image)
QUADRIGA_COMPILE_FUNCTION(cluster_frames)
QUADRIGA_COMPILE_FUNCTION(cluster_volume)

}  // namespace quadriga::detail
