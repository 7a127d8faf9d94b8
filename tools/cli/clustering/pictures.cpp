#include <algorithm>
#include <array>
#include <cmath>
#include <quadriga/io/image.hpp>

#include "outputs.hpp"

namespace quadriga::cli {
namespace {

constexpr std::uint8_t background = 16;

/// Steps round the hues by the golden angle, so that close labels look different.
std::array<std::uint8_t, 3> colour_of(std::int32_t label) {
  if (label == no_cluster) return {70, 70, 70};
  std::array<std::uint8_t, 3> colour{};
  for (int k = 0; k < 3; ++k)
    colour[k] = static_cast<std::uint8_t>(160 + 95 * std::cos(2.399963 * label + 2.094395 * k));
  return colour;
}

io::Array<std::uint8_t> draw_pixels(const ClusterInput& input, const ClusterOutput& output,
                                    float min_value) {
  const std::vector<bool> lit = lit_pixels(input, output, min_value);
  const auto& shape = output.labels.shape;
  const std::int64_t height = shape[shape.size() - 2], width = shape.back();
  io::Array<std::uint8_t> picture{{height, width, 3}, std::vector(height * width * 3, background)};
  for (auto pixel = static_cast<std::int64_t>(lit.size()); pixel-- > 0;) {
    if (lit[pixel])
      std::copy_n(colour_of(output.labels.values[pixel]).begin(), 3,
                  &picture.values[pixel % (height * width) * 3]);
  }
  return picture;
}

io::Array<std::uint8_t> draw_cells(const io::CellTable& cells, const ClusterOutput& output) {
  std::vector<std::size_t> counts(std::max<std::size_t>(cells.geometry_ids.size(), 1));
  for (const std::uint32_t module : cells.module) ++counts[module];
  const auto busiest = std::max_element(counts.begin(), counts.end()) - counts.begin();

  std::int64_t width = 0, height = 0;
  for (std::size_t i = 0; i < cells.module.size(); ++i) {
    if (cells.module[i] != busiest) continue;
    width = std::max(width, cells.channel0[i] + std::int64_t{1});
    height = std::max(height, cells.channel1[i] + std::int64_t{1});
  }
  // A module is scaled to about a screen.
  const auto longest = static_cast<double>(std::max({width, height, std::int64_t{1}}));
  const double zoom = longest > 4096 ? 4096 / longest : std::ceil(1024 / longest);
  const auto scaled = [&](std::int64_t at) {
    return static_cast<std::int64_t>(static_cast<double>(at) * zoom);
  };
  const std::int64_t dot = std::max<std::int64_t>(scaled(1), 1);

  io::Array<std::uint8_t> picture{{scaled(std::max<std::int64_t>(height - 1, 0)) + dot,
                                   scaled(std::max<std::int64_t>(width - 1, 0)) + dot, 3},
                                  {}};
  picture.values.resize(picture.shape[0] * picture.shape[1] * 3, background);
  for (std::size_t i = 0; i < cells.module.size(); ++i) {
    if (cells.module[i] != busiest) continue;
    const auto colour = colour_of(output.labels.values[i]);
    const std::int64_t corner =
        scaled(cells.channel1[i]) * picture.shape[1] + scaled(cells.channel0[i]);
    for (std::int64_t k = 0; k < dot * dot; ++k) {
      std::copy(colour.begin(), colour.end(),
                &picture.values[3 * (corner + k / dot * picture.shape[1] + k % dot)]);
    }
  }
  return picture;
}

}  // namespace

void draw_clusters(const std::string& path, const ClusterInput& input, const ClusterOutput& output,
                   float min_value) {
  io::write_png(
      path, input.pixels ? draw_pixels(input, output, min_value) : draw_cells(input.cells, output));
}

}  // namespace quadriga::cli
