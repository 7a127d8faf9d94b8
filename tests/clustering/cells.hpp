// Running the library on a list of cells.
#pragma once

#include <quadriga/clustering.hpp>
#include <random>

#include "contracts.hpp"
#include "flood_fill.hpp"

namespace quadriga::test {

template <class Field>
std::vector<Field> column(const std::vector<Cell>& cells, Field Cell::*field) {
  std::vector<Field> values(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) values[i] = cells[i].*field;
  return values;
}

template <class Space>
struct Uploaded {
  Uploaded(const Space& exec, const std::vector<Cell>& list)
      : module(upload(exec, column(list, &Cell::module))),
        channel0(upload(exec, column(list, &Cell::channel0))),
        channel1(upload(exec, column(list, &Cell::channel1))),
        value(upload(exec, column(list, &Cell::value))),
        time(upload(exec, column(list, &Cell::time))),
        cells(Cells(exec, module, channel0, channel1, value).set_times(time)) {}

  ResultView<std::uint32_t*, Space> module, channel0, channel1;
  ResultView<float*, Space> value;
  ResultView<std::int64_t*, Space> time;
  Cells<Space> cells;
};

template <class Space>
Clustering run(const Space& exec, const std::vector<Cell>& cells,
               const ClusterOptions& options = {}) {
  const auto clusters = find_clusters(exec, Uploaded(exec, cells).cells, options);
  return {download(exec, clusters.labels), download(exec, clusters.measurements),
          download(exec, clusters.time_offsets)};
}

/// Checks every backend and way of summing against the flood fill, and against each other's bits.
inline Clustering check_everywhere(const std::vector<Cell>& cells, ClusterOptions options = {}) {
  const Clustering expected = flood_fill(cells, options);
  std::optional<Clustering> first;
  on_each_space([&](auto exec) {
    for (const auto way : {Aggregation::automatic, Aggregation::gather, Aggregation::scatter}) {
      options.aggregation = way;
      const Clustering found = run(exec, cells, options);
      check_agreement(found, expected);
      if (!first) first = found;
      CHECK(same_bits(found.measurements, first->measurements));
      CHECK(same_bits(found.time_offsets, first->time_offsets));
    }
  });
  return *first;
}

inline std::vector<Cell> sorted(std::vector<Cell> cells) {
  std::stable_sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) {
    return std::tie(a.module, a.channel1, a.channel0, a.time) <
           std::tie(b.module, b.channel1, b.channel0, b.time);
  });
  return cells;
}

inline std::vector<Cell> random_cells(unsigned seed, int count, std::uint32_t modules,
                                      std::uint32_t side) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Cell> cells(count);
  for (Cell& cell : cells)
    cell = {below(modules), below(side), below(side), 0.01F * static_cast<float>(below(300)),
            below(40)};
  return cells;
}

inline std::vector<Cell> in_time_order(std::vector<Cell> cells) {
  std::stable_sort(cells.begin(), cells.end(),
                   [](const Cell& a, const Cell& b) { return a.time < b.time; });
  return cells;
}

/// Sets each option that cells and dense arrays share, now and then.
inline ClusterOptions random_options(std::mt19937& random) {
  ClusterOptions options;
  options.connectivity = static_cast<Connectivity>(random() % 2 == 0 ? random() % 2 : random() % 7);
  options.duplicates = static_cast<Duplicates>(random() % 3);
  if (random() % 4 == 0) options.min_value = 0.8F;
  if (random() % 5 == 0) options.min_size = random() % 2 == 0 ? 3 : 70;
  if (random() % 5 == 0) options.min_charge = 2.505;
  if (random() % 5 == 0) options.seed_value = 2.5F;
  if (random() % 5 == 0) options.variance = VarianceModel::per_cell;
  options.binary_weights = random() % 5 == 0;
  options.labels_only = random() % 8 == 0;
  return options;
}

}  // namespace quadriga::test
