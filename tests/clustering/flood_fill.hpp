// An independent reference: a map of cells, a flood fill, and two-pass statistics in long double.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <map>
#include <quadriga/clustering_types.hpp>
#include <set>
#include <vector>

#include "catch.hpp"

namespace quadriga::test {

struct Cell {
  std::uint32_t module, channel0, channel1;
  float value = 1;
  std::int64_t time = 0;
  std::uint32_t channel2 = 0;
  float noise = 0;

  std::uint32_t channel(int axis) const { return std::array{channel0, channel1, channel2}[axis]; }
};

template <class Row>
struct ClusteringOf {
  std::vector<std::int32_t> labels;
  std::vector<Row> measurements;
  std::vector<double> time_offsets = {};
};
using Clustering = ClusteringOf<Measurement>;

template <class Row>
inline constexpr int axes_of = std::extent_v<decltype(Row::centre)>;

/// Of a dense array, by channel axis.
using Extents = std::array<std::int64_t, 3>;

/// The channels of the cells along an axis. On a periodic one, those before a gap move beyond the
/// end.
inline std::vector<long double> unwrapped(const std::vector<Cell>& cells, int axis,
                                          std::int64_t period) {
  std::set<std::int64_t> used;
  for (const Cell& cell : cells) used.insert(cell.channel(axis));
  std::int64_t gap = 0;
  while (period > 0 && used.count(gap) > 0) ++gap;
  const bool wraps = gap < period && used.count(period - 1) > 0;
  std::vector<long double> channels(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    channels[i] = cells[i].channel(axis) + (wraps && cells[i].channel(axis) < gap ? period : 0);
  return channels;
}

template <class Row>
Row measure(const std::vector<Cell>& cells, const ClusterOptions& options, Extents extents,
            double& time_offset) {
  Row row{};
  row.module = cells[0].module;
  row.size = static_cast<std::int32_t>(cells.size());
  row.time = cells[0].time;
  long double charge = 0;
  for (const Cell& cell : cells) charge += cell.value, row.time = std::min(row.time, cell.time);
  row.charge = static_cast<double>(charge);
  const bool is_weighted = !options.binary_weights && charge != 0;
  const long double total = is_weighted ? charge : cells.size();
  const auto weight = [&](std::size_t i) { return is_weighted ? cells[i].value : 1.0L; };
  const auto mean_of = [&](const auto& term) {
    long double sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) sum += weight(i) * term(i);
    return sum / total;
  };
  time_offset = mean_of([&](auto i) { return static_cast<long double>(cells[i].time) - row.time; });

  std::vector<long double> offsets[3];
  double covariances[3] = {};
  for (int b = 0; b < axes_of<Row>; ++b) {
    const std::int64_t period = options.periodic[b] ? extents[b] : 0;
    auto& x = offsets[b] = unwrapped(cells, b, period);
    row.min_channel[b] = *std::min_element(x.begin(), x.end());
    row.max_channel[b] = *std::max_element(x.begin(), x.end());
    const long double mean =
        row.min_channel[b] + mean_of([&](auto i) { return x[i] - row.min_channel[b]; });
    for (long double& value : x) value -= mean;
    row.centre[b] = mean + 0.5L - (period > 0 && mean + 0.5L >= period ? period : 0);
    if (options.variance == VarianceModel::per_cell) {
      row.variance[b] = mean_of(weight) / total / 12;
      continue;
    }
    row.variance[b] = std::max(mean_of([&](auto i) { return x[i] * x[i]; }), 0.0L) + 1.0L / 12;
    for (int a = 0; a < b; ++a)
      covariances[a + b - 1] = mean_of([&](auto i) { return offsets[a][i] * x[i]; });
  }
  std::memcpy(&row.covariance, covariances, sizeof row.covariance);
  return row;
}

inline bool are_neighbours(std::array<int, 3> step, Connectivity connectivity) {
  const int moves = std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]);
  if (connectivity == Connectivity::along_channel0) return moves == std::abs(step[0]);
  if (connectivity == Connectivity::along_channel1) return moves == std::abs(step[1]);
  if (connectivity == Connectivity::four || connectivity == Connectivity::six) return moves <= 1;
  return connectivity != Connectivity::eighteen || moves <= 2;
}

template <class Row = Measurement>
ClusteringOf<Row> flood_fill(const std::vector<Cell>& cells, const ClusterOptions& options,
                             Extents extents = {}) {
  struct Node {
    Cell cell;
    double value;
    std::vector<std::size_t> inputs;
    bool is_visited = false;
  };
  std::map<std::array<std::int64_t, 5>, Node> nodes;  // by module, channels from the last, and time
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    const auto [place, is_new] =
        nodes.try_emplace({cell.module, cell.channel2, cell.channel1, cell.channel0,
                           options.time_window ? cell.time : 0},
                          Node{cell, cell.value, {}});
    Node& node = place->second;
    if (!is_new && options.duplicates == Duplicates::sum) node.value += cell.value;
    if (!is_new && options.duplicates == Duplicates::max)
      node.value = std::max<double>(node.value, cell.value);
    node.cell.value = static_cast<float>(node.value);
    node.is_visited =
        node.cell.value < options.min_value || std::isnan(cell.noise) ||
        (options.min_significance > 0 && node.cell.value < options.min_significance * cell.noise);
    node.inputs.push_back(i);
  }

  ClusteringOf<Row> result{std::vector<std::int32_t>(cells.size(), no_cluster), {}};
  const std::int64_t window = options.time_window.value_or(0);
  for (auto seed = nodes.begin(); seed != nodes.end(); ++seed) {
    if (std::exchange(seed->second.is_visited, true)) continue;
    std::vector<decltype(seed)> found{seed};
    std::vector<Cell> members;
    for (std::size_t next = 0; next < found.size(); ++next) {
      members.push_back(found[next]->second.cell);
      for (int k = axes_of<Row> == 3 ? 0 : 9; k < (axes_of<Row> == 3 ? 27 : 18); ++k) {
        const std::array step{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
        if (!are_neighbours(step, options.connectivity)) continue;
        auto first = found[next]->first;
        for (int axis = 0; axis < 3; ++axis) {
          std::int64_t& channel = first[3 - axis] += step[axis];
          if (options.periodic[axis]) channel = (channel + extents[axis]) % extents[axis];
        }
        auto last = first;
        first[4] -= window, last[4] += window;
        for (auto other = nodes.lower_bound(first), end = nodes.upper_bound(last); other != end;
             ++other) {
          if (options.equal_values && other->second.value != seed->second.value) continue;
          if (!std::exchange(other->second.is_visited, true)) found.push_back(other);
        }
      }
    }
    double time_offset = 0;
    const Row cluster = measure<Row>(members, options, extents, time_offset);
    const auto is_seed = [&](const Cell& cell) {
      return cell.value >= options.seed_value &&
             (options.seed_significance == 0 ||
              cell.value >= options.seed_significance * cell.noise);
    };
    if (cluster.size < options.min_size || cluster.charge < options.min_charge ||
        std::none_of(members.begin(), members.end(), is_seed))
      continue;
    for (const auto& node : found) {
      for (const std::size_t input : node->second.inputs)
        result.labels[input] = static_cast<std::int32_t>(result.measurements.size());
    }
    result.measurements.push_back(cluster);
    if (options.weighted_time) result.time_offsets.push_back(time_offset);
  }
  if (options.labels_only) result.measurements.clear(), result.time_offsets.clear();
  return result;
}

inline bool near(double x, double y, double relative = 1e-8) {
  return std::fabs(x - y) <= 1e-8 + relative * std::fabs(y);
}

template <class Row>
bool agree(const Row& a, const Row& b) {
  double covariances[2][3] = {};
  std::memcpy(covariances[0], &a.covariance, sizeof a.covariance);
  std::memcpy(covariances[1], &b.covariance, sizeof b.covariance);
  bool same =
      a.module == b.module && a.size == b.size && a.time == b.time && near(a.charge, b.charge);
  for (int axis = 0; axis < axes_of<Row>; ++axis) {
    same = same && a.min_channel[axis] == b.min_channel[axis] &&
           a.max_channel[axis] == b.max_channel[axis] &&
           near(a.centre[axis], b.centre[axis], 1e-15) &&
           near(a.variance[axis], b.variance[axis]) &&
           near(covariances[0][axis], covariances[1][axis]);
  }
  return same;
}

template <class Row>
void check_agreement(const ClusteringOf<Row>& found, const ClusteringOf<Row>& expected) {
  CHECK((found.labels == expected.labels));
  REQUIRE(found.measurements.size() == expected.measurements.size());
  const auto [first_wrong, right] =
      std::mismatch(found.measurements.begin(), found.measurements.end(),
                    expected.measurements.begin(), agree<Row>);
  CHECK(first_wrong - found.measurements.begin() ==
        found.measurements.end() - found.measurements.begin());
  CHECK(std::equal(found.time_offsets.begin(), found.time_offsets.end(),
                   expected.time_offsets.begin(), expected.time_offsets.end(),
                   [](double a, double b) { return near(a, b); }));
}

}  // namespace quadriga::test
