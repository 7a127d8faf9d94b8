// The entry points for cells and images: checks, the sort if it is needed, and the errors.
#include <cmath>
#include <quadriga/clustering.hpp>
#include <quadriga/detail/call.hpp>

#include "lit_pixels.hpp"
#include "schedule.hpp"
#include "sort_cells.hpp"
#include "tuning.hpp"

namespace quadriga::detail {
namespace clustering {

static Rules make_rules(const ClusterOptions& options, const CellArrays& cells) {
  if (options.time_window && *options.time_window < 0)
    fail(bad_argument, "clustering: time_window is ", *options.time_window,
         " but must not be negative");
  if (options.time_window && !cells.has_times)
    fail(bad_argument, "clustering: a time_window needs cells with times");
  if (std::isnan(options.min_value) || std::isnan(options.min_charge))
    fail(bad_argument, "clustering: min_value and min_charge must not be NaN");
  const ClusterOptions defaults;
  return {options.connectivity,
          static_cast<std::uint64_t>(options.time_window.value_or(0)),
          options.duplicates,
          options.min_value,
          options.min_size,
          options.min_charge,
          options.min_value > defaults.min_value || cells.has_readout(),
          options.min_size > defaults.min_size || options.min_charge > defaults.min_charge,
          options.binary_weights,
          options.variance,
          options.aggregation == Aggregation::gather    ? INT32_MAX
          : options.aggregation == Aggregation::scatter ? 0
                                                        : small_cluster,
          options.aggregation == Aggregation::scatter ? 0 : INT32_MAX};
}

static Patch whole_patch(const CellArrays& cells, const ClusterOptions& options) {
  const std::int64_t size = cells.module.extent[0];
  if (size > max_cells)
    fail(past_limit, "clustering: ", size, " cells are more than the limit of ", max_cells);
  const auto require_size = [&](const char* name, std::int64_t found) {
    if (found != size)
      fail(bad_shape, "clustering: ", name, " has ", found, " entries but module has ", size);
  };
  require_size("channel0", cells.channel0.extent[0]);
  require_size("channel1", cells.channel1.extent[0]);
  require_size("value", cells.value.extent[0]);
  if (cells.has_times) require_size("time", cells.time.extent[0]);
  if (cells.has_readout() && cells.readout.extent[0] != cells.geometry.extent[0])
    fail(bad_shape, "clustering: the readout has ", cells.readout.extent[0],
         " modules but the geometry has ", cells.geometry.extent[0]);

  Patch patch{};
  const auto modules = cells.has_geometry ? cells.geometry.extent[0] : std::int64_t{1} << 32;
  patch.input = {cells, nullptr, static_cast<Index>(size), static_cast<std::uint64_t>(modules),
                 options.time_window.has_value()};
  patch.rules = make_rules(options, cells);
  patch.end_rank = patch.input.size;
  return patch;
}

/// `image_width` is 0 unless the cells are an image's lit pixels.
template <class Space>
[[noreturn]] void explain_fault(const Space& exec, const CellArrays& cells, const Tally& tally,
                                std::int64_t image_width) {
  const std::int64_t cell = min(tally.first_invalid.index, tally.first_duplicate.index);
  const auto read = [&](const auto& array) {
    return read_back(exec, array.data + cell * array.stride[0]);
  };
  const std::uint32_t module = read(cells.module);
  const std::uint32_t channel0 = read(cells.channel0), channel1 = read(cells.channel1);
  const auto value = read_element<double>(exec, cells.value, cell);
  if (image_width > 0)
    fail(bad_value(channel1 * image_width + channel0), "clustering: pixel (", channel1, ", ",
         channel0, ") of the image has the value ", value, ", which is not a finite float");
  const auto refuse = [&](const auto&... cause) {
    fail(bad_value(cell), "clustering: cell ", cell, " (module ", module, ", channels ", channel0,
         " and ", channel1, ", value ", value, ") ", cause...);
  };
  if (cell != tally.first_invalid.index)
    refuse("repeats an earlier one, and duplicates are refused");
  if (cells.has_geometry && module >= cells.geometry.extent[0])
    refuse("is in a module that the geometry lacks: it has ", cells.geometry.extent[0]);
  if (max(channel0, channel1) > max_channel) refuse("has a channel that is negative or above 2^31");
  fail(bad_value(cell), "clustering: cell ", cell, " (module ", module, ", channels ", channel0,
       " and ", channel1, ") has the value ", value,
       ", which alone or with its duplicates is not a finite float");
}

template <class Space>
void cluster(const Space& exec, Patch patch, const Output<Space>& output, bool may_wait,
             Workspace<Space>& workspace, std::int64_t image_width = 0) {
  if (patch.ranks() == 0) {
    output.resize(exec, 0);
    fill("quadriga::clustering::count", exec, Span<Index>{output.count, output.count != nullptr},
         0);
    return;
  }
  Scratch scratch(exec, workspace);
  // One block, so that the sort and patches of any size fit where earlier arrays were. A host that
  // needs less never touches the rest.
  constexpr std::int64_t bytes_per_cell = 46, alignment_slack = 1 << 14;
  Scratch(exec, workspace).take_bytes(bytes_per_cell * patch.ranks() + alignment_slack);
  Tally tally = cluster_sorted<ShapeOf<Space>>(exec, patch, output, may_wait, workspace);
  if (!may_wait) return;
  if (tally.is_unsorted) {
    const auto order = take<Index>(scratch, patch.ranks());
    sort_cells(exec, patch.input, order, workspace);
    patch.input.order = order.data;
    tally = cluster_sorted<ShapeOf<Space>>(exec, patch, output, may_wait, workspace);
  }
  if (!tally.is_sound()) explain_fault(exec, patch.input.arrays, tally, image_width);
}

}  // namespace clustering

template <class Space>
void cluster_cells(const Space& exec, const CellArrays& cells, Clusters<Space>& result,
                   const ClusterOptions& options, bool may_wait, Workspace<Space>& workspace) {
  using namespace clustering;
  const Call call(exec, "quadriga::clustering::cells");
  Patch patch = whole_patch(cells, options);
  require_apart(result.storage, cells);
  result.storage.fit(exec, result.labels, "quadriga::clustering::labels", patch.ranks());
  result.storage.fit(exec, result.count, "quadriga::clustering::count", 1);
  patch.labels = as_span(result.labels);
  cluster(exec, patch, Output<Space>{result.measurements, result.storage, result.count.data()},
          may_wait, workspace);
}

template <class Space>
void cluster_pixels(const Space& exec, const ArrayRef<2>& image, ImageClusters<Space>& result,
                    const ClusterOptions& options, Workspace<Space>& workspace) {
  using namespace clustering;
  using Shape = ShapeOf<Space>;
  const Call call(exec, "quadriga::clustering::image");
  const auto [height, width] = image.extent;
  if (width > 0 && height > max_pixels / width) {
    fail(past_limit, "clustering: the image has ", height, " x ", width,
         " pixels, more than the limit of ", max_pixels);
  }
  make_rules(options, {});
  result.storage.require_apart_from("the image", image);
  result.storage.fit(exec, result.labels, "quadriga::clustering::labels", height, width);
  const Output<Space> output{result.measurements, result.storage, nullptr};
  if (result.labels.size() == 0) {
    output.resize(exec, 0);
    return;
  }

  Scratch scratch(exec, workspace);
  const Segments segments = mark_lit_pixels<Shape>(exec, image, options.min_value, scratch);
  const Index lit = read_back(exec, segments.first_cell.data + segments.lit.size);
  Patch patch = whole_patch(list_lit_pixels<Shape>(exec, segments, lit, scratch), options);
  patch.rules.drops_cells = false;
  patch.labels = take<Index>(scratch, lit);
  cluster(exec, patch, output, true, workspace, width);
  for_each<std::int64_t>("quadriga::clustering::paint", exec,
                         segments.lit.size * PaintLabels<Shape>::lanes,
                         PaintLabels<Shape>{segments, patch.labels, as_span(result.labels)});
}
QUADRIGA_COMPILE_FUNCTION(cluster_cells)
QUADRIGA_COMPILE_FUNCTION(cluster_pixels)

}  // namespace quadriga::detail
