// From cells or a mask in the space's memory to labels and measurements, with a warm workspace.
#include <quadriga/clustering.hpp>

#include "inputs.hpp"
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
  ResultView<ModuleGeometry*, Space> geometry;

  UploadedCells(const Space& exec, const CellInput& input)
      : module(upload(exec, input.cells.module)),
        channel0(upload(exec, input.cells.channel0)),
        channel1(upload(exec, input.cells.channel1)),
        value(upload(exec, input.cells.value)),
        geometry(upload(exec, input.geometry)) {}

  Cells<Space> cells(const Space& exec) const {
    return Cells(exec, module, channel0, channel1, value).set_geometry(geometry);
  }
};

template <class Space>
Trial cells_trial(const Space& exec, const CellInput& input, Aggregation aggregation,
                  bool may_wait = true) {
  const UploadedCells uploaded(exec, input);
  const auto warm = std::make_shared<Warm<Clusters<Space>, Space>>();
  ClusterOptions options;
  options.aggregation = aggregation;
  return {[=] {
            const Cells<Space> cells = uploaded.cells(exec);
            if (may_wait) return find_clusters(exec, cells, warm->result, options, warm->workspace);
            enqueue_clusters(exec, cells, warm->result, options, warm->workspace);
          },
          [=] { return warm->counters(exec, download(exec, warm->result.count)[0]); }};
}

template <class Space>
Trial mask_trial(const Space& exec, const MaskCase& mask_case) {
  const auto mask = upload(exec, *input_of(mask_case), mask_side, mask_side);
  const auto warm = std::make_shared<Warm<ImageClusters<Space>, Space>>();
  return {[=] { find_image_clusters(exec, mask, warm->result, {}, warm->workspace); },
          [=] { return warm->counters(exec, warm->result.measurements.size()); }};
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
    if (!cell_case.compares_aggregation) continue;
    add_variant(cell_case, "_enqueued", Aggregation::automatic, false);
    add_variant(cell_case, "_gather", Aggregation::gather);
    add_variant(cell_case, "_scatter", Aggregation::scatter);
  }
  for (const MaskCase& mask_case : mask_cases())
    add_on_each_space(mask_case.which, [=](auto exec) { return mask_trial(exec, mask_case); });
});

}  // namespace

std::vector<Measurement> our_measurements(const CellInput& input) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const UploadedCells uploaded(exec, input);
  return download(exec, find_clusters(exec, uploaded.cells(exec)).measurements);
}

}  // namespace quadriga::bench
