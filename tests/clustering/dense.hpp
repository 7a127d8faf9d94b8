// Dense arrays for tests, and their flood fill.
#pragma once

#include <random>

#include "flood_fill.hpp"

namespace quadriga::test {

template <class Pixel>
struct Dense {
  int depth, height, width;
  std::vector<Pixel> values;
};

/// `percent` of the pixels are lit, with 1 to `levels` as their value, in streaks if `is_smooth`.
template <class Pixel>
Dense<Pixel> random_dense(std::mt19937& random, int depth, int height, int width, unsigned percent,
                          unsigned levels, bool is_smooth = false) {
  std::vector<Pixel> values(std::size_t{1} * depth * height * width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t back = random() % 4 == 0 ? width : 1;
    const bool is_copy = is_smooth && i >= back && random() % 12 > 0;
    values[i] = is_copy ? values[i - back]
                        : static_cast<Pixel>(random() % 100 < percent ? 1 + random() % levels : 0);
  }
  return {depth, height, width, values};
}

/// Takes the planes as frames unless the rows are those of a volume. `noise` may be empty.
template <class Row, class Pixel>
ClusteringOf<Row> flood_fill_dense(const Dense<Pixel>& dense, const ClusterOptions& options,
                                   const std::vector<float>& noise = {}) {
  std::vector<Cell> cells;
  std::vector<std::size_t> places;
  const std::uint32_t width = dense.width, height = dense.height;
  for (std::uint32_t i = 0; i < dense.values.size(); ++i) {
    const auto value = static_cast<float>(dense.values[i]);
    if (value == 0 || std::isnan(value)) continue;
    const std::uint32_t plane = i / width / height;
    cells.push_back({axes_of<Row> == 2 ? plane : 0, i % width, i / width % height, value, 0,
                     axes_of<Row> == 3 ? plane : 0, noise.empty() ? 0 : noise[i % noise.size()]});
    places.push_back(i);
  }
  auto result = flood_fill<Row>(cells, options, {dense.width, dense.height, dense.depth});
  std::vector<std::int32_t> labels(dense.values.size(), no_cluster);
  for (std::size_t i = 0; i < cells.size(); ++i) labels[places[i]] = result.labels[i];
  result.labels = labels;
  return result;
}

}  // namespace quadriga::test
