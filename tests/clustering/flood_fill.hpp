// An independent reference: a map of cells, a flood fill, and two-pass statistics in long double.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <quadriga/clustering_types.hpp>
#include <tuple>
#include <vector>

#include "catch.hpp"

namespace quadriga::test {

struct Cell {
  std::uint32_t module, channel0, channel1;
  float value = 1;
  std::int64_t time = 0;
};

struct Clustering {
  std::vector<std::int32_t> labels;
  std::vector<Measurement> measurements;
};

inline Measurement measure(const std::vector<Cell>& cells, const ClusterOptions& options) {
  const Cell& first = cells.front();
  Measurement result{first.module,
                     static_cast<std::int32_t>(cells.size()),
                     first.time,
                     {first.channel0, first.channel1},
                     {first.channel0, first.channel1},
                     {},
                     {},
                     0,
                     0};
  long double charge = 0;
  for (const Cell& cell : cells) {
    charge += cell.value;
    result.time = std::min(result.time, cell.time);
    const std::uint32_t channels[] = {cell.channel0, cell.channel1};
    for (int axis = 0; axis < 2; ++axis) {
      result.min_channel[axis] = std::min(result.min_channel[axis], channels[axis]);
      result.max_channel[axis] = std::max(result.max_channel[axis], channels[axis]);
    }
  }
  const auto mean_of = [&](auto term) {
    long double sum = 0, total = 0;
    for (const Cell& cell : cells) {
      const long double weight = options.binary_weights || charge == 0 ? 1 : cell.value;
      sum += weight * term(cell.channel0 + 0.5L, cell.channel1 + 0.5L, weight);
      total += weight;
    }
    return sum / total;
  };
  const long double x = mean_of([](auto u, auto, auto) { return u; });
  const long double y = mean_of([](auto, auto v, auto) { return v; });
  result.charge = charge;
  result.centre[0] = x;
  result.centre[1] = y;
  if (options.variance == VarianceModel::per_cell) {
    const long double total = options.binary_weights || charge == 0 ? cells.size() : charge;
    result.variance[0] = result.variance[1] =
        mean_of([](auto, auto, auto w) { return w; }) / total / 12;
    return result;
  }
  result.variance[0] =
      std::max(mean_of([&](auto u, auto, auto) { return (u - x) * (u - x); }), 0.0L) + 1.0L / 12;
  result.variance[1] =
      std::max(mean_of([&](auto, auto v, auto) { return (v - y) * (v - y); }), 0.0L) + 1.0L / 12;
  result.covariance = mean_of([&](auto u, auto v, auto) { return (u - x) * (v - y); });
  return result;
}

inline bool are_neighbours(int across, int down, Connectivity connectivity) {
  return connectivity == Connectivity::eight ||
         (down == 0 && (across == 0 || connectivity != Connectivity::along_channel1)) ||
         (across == 0 && connectivity != Connectivity::along_channel0);
}

inline Clustering flood_fill(const std::vector<Cell>& cells, const ClusterOptions& options) {
  struct Node {
    Cell cell;
    double value;
    std::vector<std::size_t> inputs;
    bool is_visited = false;
  };
  std::map<std::tuple<std::uint32_t, std::int64_t, std::int64_t, std::int64_t>, Node> nodes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    const auto [place, is_new] = nodes.try_emplace(
        {cell.module, cell.channel1, cell.channel0, options.time_window ? cell.time : 0},
        Node{cell, cell.value, {}});
    Node& node = place->second;
    if (!is_new && options.duplicates == Duplicates::sum) node.value += cell.value;
    if (!is_new && options.duplicates == Duplicates::max)
      node.value = std::max<double>(node.value, cell.value);
    node.cell.value = static_cast<float>(node.value);
    node.is_visited = node.cell.value < options.min_value;
    node.inputs.push_back(i);
  }

  Clustering result{std::vector<std::int32_t>(cells.size(), no_cluster), {}};
  const std::int64_t window = options.time_window.value_or(0);
  for (auto seed = nodes.begin(); seed != nodes.end(); ++seed) {
    if (std::exchange(seed->second.is_visited, true)) continue;
    std::vector<decltype(seed)> found{seed};
    std::vector<Cell> members;
    for (std::size_t next = 0; next < found.size(); ++next) {
      members.push_back(found[next]->second.cell);
      const auto [module, row, column, time] = found[next]->first;
      for (int k = 0; k < 9; ++k) {
        const int across = k % 3 - 1, down = k / 3 - 1;
        if (!are_neighbours(across, down, options.connectivity)) continue;
        const auto end = nodes.upper_bound({module, row + down, column + across, time + window});
        for (auto other = nodes.lower_bound({module, row + down, column + across, time - window});
             other != end; ++other) {
          if (!std::exchange(other->second.is_visited, true)) found.push_back(other);
        }
      }
    }
    const Measurement cluster = measure(members, options);
    if (cluster.size < options.min_size || cluster.charge < options.min_charge) continue;
    for (const auto& node : found) {
      for (const std::size_t input : node->second.inputs)
        result.labels[input] = static_cast<std::int32_t>(result.measurements.size());
    }
    result.measurements.push_back(cluster);
  }
  return result;
}

inline bool agree(const Measurement& a, const Measurement& b) {
  const auto near = [](double x, double y, double relative = 1e-8) {
    return std::fabs(x - y) <= 1e-8 + relative * std::fabs(y);
  };
  bool same = a.module == b.module && a.size == b.size && a.time == b.time &&
              near(a.charge, b.charge) && near(a.covariance, b.covariance);
  for (int axis = 0; axis < 2; ++axis) {
    same = same && a.min_channel[axis] == b.min_channel[axis] &&
           a.max_channel[axis] == b.max_channel[axis] &&
           near(a.centre[axis], b.centre[axis], 1e-15) && near(a.variance[axis], b.variance[axis]);
  }
  return same;
}

inline void check_agreement(const Clustering& found, const Clustering& expected) {
  CHECK((found.labels == expected.labels));
  REQUIRE(found.measurements.size() == expected.measurements.size());
  const auto [first_wrong, right] = std::mismatch(
      found.measurements.begin(), found.measurements.end(), expected.measurements.begin(), agree);
  CHECK(first_wrong - found.measurements.begin() ==
        found.measurements.end() - found.measurements.begin());
}

}  // namespace quadriga::test
