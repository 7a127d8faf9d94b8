#include "checks.hpp"

#include "uneven_bins.hpp"

namespace quadriga::detail::clustering {
namespace {

struct CalibrateCell {
  CellReader input;
  Span<float> values;

  QUADRIGA_INLINE bool has_bin(std::uint32_t module, int axis, std::int64_t channel) const {
    const Bins bins{input.arrays, module, axis};
    if (!bins.are_uneven()) return true;
    const ModuleBins& table = input.arrays.bins(module);
    if (channel >= table.count[axis] ||
        table.first_edge[axis] + channel + 1 >= input.arrays.edges.extent[0])
      return false;
    const double width = bins.between(channel, channel + 1);
    return width > 0 && width <= largest_float;
  }

  QUADRIGA_INLINE void operator()(Index cell) const {
    const CellArrays& arrays = input.arrays;
    const MapPixel pixel{arrays.module(cell), arrays.channel1(cell), arrays.channel0(cell)};
    bool is_known = pixel.is_in(arrays.maps);
    if (const std::uint32_t module = arrays.module(cell); module < arrays.bins.extent[0])
      is_known &= has_bin(module, 0, pixel.column) && has_bin(module, 1, pixel.row);
    values[cell] = !is_known                      ? NAN
                   : pixel.is_masked(arrays.maps) ? 0
                                                  : input.value(cell) - pixel.pedestal(arrays.maps);
  }
};

}  // namespace

Patch whole_patch(const CellArrays& cells, const ClusterOptions& options, int rank) {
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
  if (cells.has_channel2) require_size("channel2", cells.channel2.extent[0]);
  for (const auto& [name, found] :
       {std::pair("readout", cells.readout.extent[0]), {"table of bins", cells.bins.extent[0]}}) {
    if (found > 0 && found != cells.geometry.extent[0])
      fail(bad_shape, "clustering: the ", name, " has ", found, " modules but the geometry has ",
           cells.geometry.extent[0]);
  }
  if (cells.has_channel2 != (rank == 3))
    fail(bad_argument, rank == 3 ? "find_voxel_clusters: the cells have no channel2"
                                 : "clustering: cells with a channel2 go to find_voxel_clusters");
  if (rank == 3 && (cells.has_geometry || cells.maps.has_any()))
    fail(bad_argument, "find_voxel_clusters: a geometry and pixel maps have only two axes");
  if (options.equal_values || options.periodic[0] || options.periodic[1] || options.periodic[2])
    fail(bad_argument,
         "clustering: equal_values and periodic are for dense arrays, and these are cells");

  Patch patch{};
  const auto modules = cells.has_geometry ? cells.geometry.extent[0] : std::int64_t{1} << 32;
  patch.input = {cells,
                 {},
                 static_cast<Index>(size),
                 static_cast<std::uint64_t>(modules),
                 options.time_window.has_value()};
  patch.rules = make_rules(options, rank, cells.maps, cells.has_times);
  patch.rules.drops_cells |= cells.has_readout();
  patch.end_rank = patch.input.size;
  return patch;
}

template <class Space>
void calibrate_cells(const Space& exec, Patch& patch, Scratch<Space>& scratch) {
  CellArrays& arrays = patch.input.arrays;
  if (!arrays.maps.has_any() && !arrays.has_bins()) return;
  const auto values = take<float>(scratch, patch.ranks());
  for_each("quadriga::clustering::calibrate", exec, values.size,
           CalibrateCell{patch.input, values});
  arrays.value = values;
}

template <class Space>
void explain_fault(const Space& exec, const CellArrays& cells, const Tally& tally) {
  const std::int64_t cell = min(tally.first_invalid.index, tally.first_duplicate.index);
  const auto read = [&](const auto& array) {
    return read_back(exec, array.data + cell * array.stride[0]);
  };
  const std::uint32_t module = read(cells.module);
  const std::uint32_t channels[] = {read(cells.channel0), read(cells.channel1),
                                    cells.has_channel2 ? read(cells.channel2) : 0};
  const std::string place = "clustering: cell " + std::to_string(cell) + " (module " +
                            std::to_string(module) + ", channels " + std::to_string(channels[0]) +
                            (cells.has_channel2 ? ", " : " and ") + std::to_string(channels[1]) +
                            (cells.has_channel2 ? " and " + std::to_string(channels[2]) : "");
  const auto value = read_element<double>(exec, cells.value, cell);
  const auto refuse = [&](const auto&... cause) {
    fail(bad_value(cell), place, ", value ", value, ") ", cause...);
  };
  if (cell != tally.first_invalid.index)
    refuse("repeats an earlier one, and duplicates are refused");
  if (cells.has_geometry && module >= cells.geometry.extent[0])
    refuse("is in a module that the geometry lacks: it has ", cells.geometry.extent[0]);
  if (max(channels[0], max(channels[1], channels[2])) > max_channel)
    refuse("has a channel that is negative or above 2^31");
  if (!MapPixel{module, channels[1], channels[0]}.is_in(cells.maps))
    refuse("is outside the pixel maps");
  for (int axis = 0; cells.has_bins() && axis < 2; ++axis) {
    const ModuleBins bins = read_back(exec, cells.bins.data + module * cells.bins.stride[0]);
    if (bins.count[axis] == 0) continue;
    const std::int64_t edge = std::int64_t{bins.first_edge[axis]} + channels[axis];
    if (channels[axis] >= bins.count[axis])
      refuse("is beyond the ", bins.count[axis], " bins of axis ", axis);
    if (edge + 1 >= cells.edges.extent[0])
      refuse("needs bin edge ", edge + 1, ", but there are ", cells.edges.extent[0]);
    const auto edge_at = [&](std::int64_t k) {
      return read_back(exec, cells.edges.data + k * cells.edges.stride[0]);
    };
    if (const double width = edge_at(edge + 1) - edge_at(edge);
        !(width > 0 && width <= largest_float))
      refuse("is in a bin whose edges[", edge, "] and edges[", edge + 1,
             "] do not rise by a finite width");
  }
  fail(bad_value(cell), place, ") has the value ", value,
       ", which alone or with its duplicates is not a finite float");
}

QUADRIGA_COMPILE_FUNCTION(calibrate_cells)
QUADRIGA_COMPILE_FUNCTION(explain_fault)

}  // namespace quadriga::detail::clustering
