// From the caller's pixels to labelled runs: the checks, the maps, and the first two stages.
#include "../calibration.hpp"
#include "../tuning.hpp"
#include "stages.hpp"

namespace quadriga::detail::clustering {
namespace {

void check_map(const char* name, const ArrayRef<3>& map, const ArrayRef<3>& pixels) {
  if ((map.extent[0] != 1 && map.extent[0] != pixels.extent[0]) ||
      map.extent[1] != pixels.extent[1] || map.extent[2] != pixels.extent[2])
    fail(bad_shape, "clustering: the ", name, " is ", map.extent[0], " x ", map.extent[1], " x ",
         map.extent[2], " but the pixels are ", pixels.extent[0], " x ", pixels.extent[1], " x ",
         pixels.extent[2]);
}

/// Subtracts the pedestal, and darkens the pixels that the maps rule out.
struct Calibrate {
  Runs raw;
  MapArrays maps;
  float min_significance;
  Strided<float, 3> calibrated;
  Index lanes;  ///< The threads that share a word.

  QUADRIGA_INLINE void operator()(std::int64_t thread) const {
    const Pixel first = raw.first_pixel(static_cast<Index>(thread / lanes));
    const Index end = min(first.column + word_pixels, raw.width);
    with_pixel_type(raw.pixels, [&](const auto& pixels) {
      for (Index column = first.column + thread % lanes; column < end; column += lanes) {
        const MapPixel at{first.plane, first.row, column};
        const float value =
            static_cast<float>(pixels(at.sheet, at.row, column)) - at.pedestal(maps);
        const bool is_kept =
            !at.is_masked(maps) && at.is_significant(maps, min_significance, value);
        calibrated(at.sheet, at.row, column) = is_kept ? value : 0;
      }
    });
  }
};

}  // namespace

DenseRules make_dense_rules(const ClusterOptions& options, int rank, const MapArrays& maps) {
  if (rank == 2 && options.periodic[2])
    fail(bad_argument, "clustering: periodic[2] is set, but only a volume has a third axis");
  if (options.equal_values && maps.has_any())
    fail(bad_argument, "clustering: equal_values compares labels, which take no pixel maps");
  return {make_rules(options, rank, maps, false),
          options.equal_values,
          !options.labels_only,
          {options.periodic[0], options.periodic[1], options.periodic[2]}};
}

Runs check_shape(const PixelArrays& input, int rank, const ResultStorage& result) {
  const auto [depth, height, width] = input.pixels.extent;
  const std::int64_t max_extent = rank == 3 ? max_volume_extent : max_image_extent;
  const auto words_per_line = divide_up<std::int64_t>(width, word_pixels);
  if (max(depth, max(height, width)) > max_extent ||
      depth * height > max_image_extent / max<std::int64_t>(words_per_line, 1))
    fail(past_limit, "clustering: the array has ", depth, " x ", height, " x ", width,
         " pixels; the limits are ", max_extent, " along an axis, and ", max_image_extent,
         " stretches of up to 64 pixels of a row");
  const MapArrays& maps = input.maps;
  if (maps.has_pedestal) check_map("pedestal", maps.pedestal, input.pixels);
  if (maps.has_noise) check_map("noise", maps.noise, input.pixels);
  if (maps.has_mask) check_map("mask", maps.mask, input.pixels);
  result.require_apart_from("the image", input.pixels);
  result.require_apart_from("the pixel maps", maps.pedestal, maps.noise, maps.mask);
  return {input.pixels,
          static_cast<Index>(width),
          static_cast<Index>(height),
          static_cast<Index>(depth),
          static_cast<Index>(words_per_line),
          {},
          {},
          {}};
}

template <class Space>
LabelledRuns find_runs(const Space& exec, const Runs& shape, const MapArrays& maps,
                       const DenseRules& rules, Span<Index> image, Scratch<Space>& scratch) {
  LabelledRuns runs{shape, {}, {}, 0};
  runs.words = take<Word>(scratch, runs.lines() * runs.words_per_line);
  runs.before_word = take<Index>(scratch, runs.words.size + 1);
  if (rules.is_weighed()) runs.common_values = take<float>(scratch, runs.words.size);
  if (maps.has_any()) {
    // The labels are written last, so until then their memory can hold the values.
    const Strided<float, 3> calibrated{reinterpret_cast<float*>(image.data),
                                       {runs.depth, runs.height, runs.width},
                                       {std::int64_t{runs.height} * runs.width, runs.width, 1}};
    constexpr Index lanes = ShapeOf<Space>::word_lanes;
    for_each<std::int64_t>("quadriga::clustering::calibrate", exec, runs.words.size * lanes,
                           Calibrate{runs, maps, rules.min_significance, calibrated, lanes});
    runs.pixels = calibrated;
  }
  const std::int64_t count = mark_runs(exec, runs, rules, scratch.workspace());
  runs.labels = take<Index>(scratch, count + 2 * label_padding).subspan(label_padding, count);
  runs.roots = label_runs(exec, runs, rules, runs.labels, scratch);
  return runs;
}

QUADRIGA_COMPILE_FUNCTION(find_runs)

}  // namespace quadriga::detail::clustering
