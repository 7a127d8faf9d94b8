// From cells or a mask in the space's memory to labels and measurements, with a warm workspace.
#include <quadriga/clustering.hpp>

#include "inputs.hpp"
#include "spaces.hpp"

namespace quadriga::bench {
namespace {

template <class Result, class Space>
struct Warm {
  Result result;
  Workspace<Space> workspace;

  Counters counters(double clusters, double items) const {
    return {{"check", clusters}, {"workspace_per_item", workspace.bytes() / items}};
  }
};

template <class Space>
Trial cells_trial(const Space& exec, const CellInput& input, Aggregation aggregation,
                  bool may_wait = true) {
  const auto module = upload(exec, input.cells.module);
  const auto channel0 = upload(exec, input.cells.channel0),
             channel1 = upload(exec, input.cells.channel1);
  const auto value = upload(exec, input.cells.value);
  const auto geometry = upload(exec, input.geometry);
  const auto warm = std::make_shared<Warm<Clusters<Space>, Space>>();
  ClusterOptions options;
  options.aggregation = aggregation;
  return {[=] {
            Cells cells(exec, module, channel0, channel1, value);
            cells.set_geometry(geometry);
            if (may_wait) return find_clusters(exec, cells, warm->result, options, warm->workspace);
            enqueue_clusters(exec, cells, warm->result, options, warm->workspace);
          },
          [=] { return warm->counters(download(exec, warm->result.count)[0], module.size()); }};
}

template <class Space>
Trial mask_trial(const Space& exec, const MaskCase& mask_case) {
  const auto mask = upload(exec, *input_of(mask_case), mask_side, mask_side);
  const auto warm = std::make_shared<Warm<ImageClusters<Space>, Space>>();
  return {[=] { find_image_clusters(exec, mask, warm->result, {}, warm->workspace); },
          [=] { return warm->counters(warm->result.measurements.size(), mask.size()); }};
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
}  // namespace quadriga::bench
