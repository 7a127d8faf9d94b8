// From cells or a mask in the space's memory to labels and measurements, with a warm workspace.
#include <quadriga/clustering.hpp>

#include "inputs.hpp"
#include "masks.hpp"
#include "partition_digest.hpp"
#include "spaces.hpp"

namespace quadriga::bench {
namespace {

template <class Result, class Space>
struct Warm {
  Result result;
  Workspace<Space> workspace;

  Counters counters(const Space& exec, double clusters) const {
    const std::vector<std::int32_t> labels = download(exec, result.labels);
    return {{"check", clusters},
            {"digest", partition_digest(labels.data(), labels.size(), no_cluster)},
            {"workspace_per_item", 1.0 * workspace.bytes() / labels.size()}};
  }
};

/// Keeps alive the arrays that a Cells only refers to.
template <class Space>
struct UploadedCells {
  ResultView<std::uint32_t*, Space> module, channel0, channel1;
  ResultView<float*, Space> value;
  ResultView<std::int64_t*, Space> time;
  ResultView<ModuleGeometry*, Space> geometry;

  UploadedCells(const Space& exec, const CellInput& input)
      : module(upload(exec, input.cells.module)),
        channel0(upload(exec, input.cells.channel0)),
        channel1(upload(exec, input.cells.channel1)),
        value(upload(exec, input.cells.value)),
        time(upload(exec, input.cells.time)),
        geometry(upload(exec, input.geometry)) {}

  Cells<Space> cells(const Space& exec, std::pair<std::size_t, std::size_t> range) const {
    const auto part = [&](const auto& view) { return Kokkos::subview(view, range); };
    Cells result(exec, part(module), part(channel0), part(channel1), part(value));
    if (time.size() > 0) result.set_times(part(time));
    return result.set_geometry(geometry);
  }
  Cells<Space> cells(const Space& exec) const { return cells(exec, {0, module.size()}); }
};

template <class Space>
Trial cells_trial(const Space& exec, const CellInput& input, Aggregation aggregation,
                  bool may_wait = true) {
  const UploadedCells uploaded(exec, input);
  const auto warm = std::make_shared<Warm<Clusters<Space>, Space>>();
  ClusterOptions options;
  options.aggregation = aggregation;
  options.time_window = input.time_window;
  return {[=, cells = uploaded.cells(exec)] {
            if (may_wait) return find_clusters(exec, cells, warm->result, options, warm->workspace);
            enqueue_clusters(exec, cells, warm->result, options, warm->workspace);
          },
          [=, alive = uploaded] {
            return warm->counters(exec, download(exec, warm->result.count)[0]);
          }};
}

template <class Space>
Trial stream_trial(const Space& exec, const CellInput& input, std::size_t chunk) {
  const UploadedCells uploaded(exec, input);
  const auto warm = std::make_shared<Warm<FinishedClusters<Space>, Space>>();
  ClusterOptions options;
  options.time_window = input.time_window;
  const auto stream = std::make_shared<ClusterStream<Space>>(exec, options, 0);
  const auto clusters = std::make_shared<std::size_t>();
  return {[=] {
            *clusters = 0;
            for (std::size_t first = 0, size = uploaded.module.size(); first < size;
                 first += chunk) {
              stream->push(exec, uploaded.cells(exec, {first, std::min(first + chunk, size)}),
                           warm->result, warm->workspace);
              *clusters += warm->result.measurements.size();
            }
            stream->finish(exec, warm->result, warm->workspace);
            *clusters += warm->result.measurements.size();
          },
          [=] {
            return Counters{{"check", *clusters}};
          }};
}

template <class Result, class Space, class Find>
Trial dense_trial(const Space& exec, const MaskCase& mask_case, Find find) {
  const auto warm = std::make_shared<Warm<Result, Space>>();
  ClusterOptions options;
  options.labels_only = !mask_case.is_measured;
  return {[=] { find(warm->result, options, warm->workspace); },
          [=] { return warm->counters(exec, warm->result.count); }};
}

template <class Space>
Trial mask_trial(const Space& exec, const MaskCase& mask_case) {
  const auto [depth, height, width] = mask_case.shape;
  if (depth == 1) {
    return dense_trial<ImageClusters<Space>>(
        exec, mask_case,
        [exec, image = upload(exec, *input_of(mask_case), height, width)](auto&... rest) {
          find_image_clusters(exec, image, rest...);
        });
  }
  return dense_trial<VolumeClusters<Space>>(
      exec, mask_case,
      [exec, volume = upload(exec, *input_of(mask_case), depth, height, width)](auto&... rest) {
        find_volume_clusters(exec, volume, rest...);
      });
}

void add_variant(const CellCase& cell_case, const char* suffix, Aggregation aggregation,
                 bool may_wait = true) {
  Case which = cell_case.which;
  which.name += suffix;
  add_on_each_space(which, [=, &cell_case](auto exec) {
    return cells_trial(exec, *input_of(cell_case), aggregation, may_wait);
  });
}

const Registration registration([] {
  for (const CellCase& cell_case : cell_cases()) {
    add_variant(cell_case, "", Aggregation::automatic);
    for (const std::size_t chunk : {1 << 14, 1 << 20}) {
      if (cell_case.which.name != "hits_tracks") break;
      Case which = cell_case.which;
      which.name += "_stream_" + std::to_string(chunk);
      add_on_each_space(which, [=, &cell_case](auto exec) {
        return stream_trial(exec, *input_of(cell_case), chunk);
      });
    }
    if (!cell_case.compares_aggregation) continue;
    add_variant(cell_case, "_enqueued", Aggregation::automatic, false);
    add_variant(cell_case, "_gather", Aggregation::gather);
    add_variant(cell_case, "_scatter", Aggregation::scatter);
  }
  for (const MaskCase& mask_case : mask_cases())
    add_on_each_space(mask_case.which(), [=](auto exec) { return mask_trial(exec, mask_case); });
});

}  // namespace

std::vector<Measurement> our_measurements(const CellInput& input) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const UploadedCells uploaded(exec, input);
  return download(exec, find_clusters(exec, uploaded.cells(exec)).measurements);
}

}  // namespace quadriga::bench
