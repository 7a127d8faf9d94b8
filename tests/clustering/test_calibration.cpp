// Pixel maps and uneven bins.
#include "cells.hpp"
#include "dense.hpp"

namespace quadriga::test {
namespace {

constexpr int sheets = 3, side = 40, area = side * side;

/// A pedestal for each sheet, and one noise and mask for all.
struct HostMaps {
  std::vector<float> pedestal, noise;
  std::vector<std::uint8_t> mask;
  std::vector<float> noise_or_nan;  ///< As the flood fill takes both.

  explicit HostMaps(std::mt19937& random) {
    for (int i = 0; i < sheets * area; ++i)
      pedestal.push_back(0.25F * static_cast<float>(random() % 4));
    for (int i = 0; i < area; ++i) {
      noise.push_back(i % 97 == 0   ? NAN
                      : i % 89 == 0 ? 0
                                    : 0.125F * static_cast<float>(1 + random() % 4));
      mask.push_back(random() % 20 == 0);
      noise_or_nan.push_back(mask.back() || noise.back() == 0 ? NAN : noise.back());
    }
  }

  template <class Space, class Body>
  void with_maps(const Space& exec, const Body& body) const {
    const auto pedestals = upload(exec, pedestal, sheets, side, side);
    const auto noises = upload(exec, noise, side, side);
    const auto masked = upload(exec, mask, side, side);
    body(PixelMaps(exec).set_pedestal(pedestals).set_noise(noises).set_mask(masked));
  }
};

ClusterOptions random_significances(std::mt19937& random) {
  ClusterOptions options = random_options(random);
  options.min_significance = static_cast<float>(random() % 3);
  options.seed_significance = random() % 2 == 0 ? 0 : 14;
  return options;
}

TEST_CASE("maps act on cells as on cells that were calibrated before", "[threads]") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const HostMaps host(random);
    ClusterOptions options = random_significances(random);
    options.aggregation = static_cast<Aggregation>(seed % 3);
    if (seed % 4 == 3) options.time_window = 15;
    auto raw = random_cells(seed, 4000, sheets, side);
    if (seed % 4 == 0) raw = sorted(raw);
    auto calibrated = raw;
    for (Cell& cell : calibrated) {
      cell.value -= host.pedestal[cell.module * area + cell.channel1 * side + cell.channel0];
      cell.noise = host.noise_or_nan[cell.channel1 * side + cell.channel0];
    }
    const Clustering expected = flood_fill(calibrated, options);
    on_each_space([&](auto exec) {
      host.with_maps(exec, [&](const auto& maps) {
        const auto clusters =
            find_clusters(exec, Uploaded(exec, raw).cells.set_maps(maps), options);
        check_agreement({download(exec, clusters.labels), download(exec, clusters.measurements)},
                        expected);
        CHECK_ERROR(
            find_clusters(exec, Uploaded(exec, {{0, 1, 1}, {0, side, 1}}).cells.set_maps(maps)),
            "cell 1 (module 0, channels 40 and 1, value 1) is outside");
      });
    });
  }
}

TEST_CASE("maps act on frames and volumes as on pixels that were calibrated before", "[threads]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const HostMaps host(random);
    const ClusterOptions options = random_significances(random);
    const auto raw = random_dense<std::uint16_t>(random, sheets, side, side, 20 + 5 * seed, 3);
    Dense<float> calibrated{sheets, side, side, {}};
    for (int i = 0; i < sheets * area; ++i)
      calibrated.values.push_back(static_cast<float>(raw.values[i]) - host.pedestal[i]);
    on_each_space([&](auto exec) {
      host.with_maps(exec, [&](const auto& maps) {
        const Calibrated pixels{upload(exec, raw.values, sheets, side, side), maps};
        const auto frames = find_frame_clusters(exec, pixels, options);
        check_agreement({download(exec, frames.labels), download(exec, frames.measurements)},
                        flood_fill_dense<Measurement>(calibrated, options, host.noise_or_nan));
        const auto volume = find_volume_clusters(exec, pixels, options);
        check_agreement(
            {download(exec, volume.labels), download(exec, volume.measurements)},
            flood_fill_dense<VolumeMeasurement>(calibrated, options, host.noise_or_nan));
        CHECK_ERROR(find_image_clusters(
                        exec, Calibrated{upload(exec, raw.values, sheets * side, side), maps}),
                    "the pedestal is 3 x 40 x 40");
      });
    });
  }
  ClusterOptions options;
  options.seed_significance = 5;
  CHECK_ERROR(run(Kokkos::DefaultExecutionSpace(), {}, options), "need a noise map");
}

/// Axis 0 has `edges`, and axis 1 a pitch of 0.5 from -3.
Measurement measure_uneven(Measurement row, const std::vector<Cell>& cells,
                           const std::vector<double>& edges, VarianceModel model) {
  const auto bin = [&](const Cell& cell, int axis) {
    const double low = axis == 0 ? edges[cell.channel0] : -3 + 0.5 * cell.channel1;
    const double width = axis == 0 ? edges[cell.channel0 + 1] - low : 0.5;
    return std::pair<long double, long double>(low + width / 2.0L, width);
  };
  const auto mean_of = [&](const auto& term) {
    long double sum = 0;
    for (const Cell& cell : cells) sum += cell.value * term(cell);
    return static_cast<double>(sum / row.charge);
  };
  const auto offset = [&](const Cell& cell, int axis) {
    return bin(cell, axis).first - row.centre[axis];
  };
  const bool is_spread = model == VarianceModel::spread;
  for (int axis = 0; axis < 2; ++axis) {
    row.centre[axis] = mean_of([&](const Cell& cell) { return bin(cell, axis).first; });
    row.variance[axis] = mean_of([&](const Cell& cell) {
      const long double own = std::pow(bin(cell, axis).second, 2) / 12;
      return is_spread ? own + std::pow(offset(cell, axis), 2) : own * cell.value / row.charge;
    });
  }
  row.covariance =
      is_spread ? mean_of([&](const Cell& cell) { return offset(cell, 0) * offset(cell, 1); }) : 0;
  return row;
}

TEST_CASE("uneven bins give each cell its own centre and width", "[threads]") {
  std::mt19937 random(1);
  std::vector<double> edges{-7.3};
  for (int i = 0; i < side; ++i)
    edges.push_back(edges.back() + 0.05 * static_cast<double>(1 + random() % 4));
  std::vector<Cell> cells;
  for (std::uint32_t i = 0; i < 2 * area; ++i) {
    if (random() % 100 < (i < area ? 55U : 25U))
      cells.push_back({i / area, i % side, i / side % side, static_cast<float>(1 + random() % 99)});
  }
  std::shuffle(cells.begin(), cells.end(), random);
  for (const auto model : {VarianceModel::spread, VarianceModel::per_cell}) {
    ClusterOptions options;
    options.variance = model;
    Clustering expected = flood_fill(cells, options);
    std::vector<std::vector<Cell>> members(expected.measurements.size());
    for (std::size_t i = 0; i < cells.size(); ++i) members[expected.labels[i]].push_back(cells[i]);
    for (std::size_t c = 0; c < members.size(); ++c)
      expected.measurements[c] = measure_uneven(expected.measurements[c], members[c], edges, model);
    same_on_each_space([&](auto exec) {
      const auto geometry = upload(exec, std::vector(2, ModuleGeometry{{99, -3}, {99, 0.5}}));
      const auto bins = upload(exec, std::vector(2, ModuleBins{{side, 0}}));
      const auto find = [&](const std::vector<Cell>& list, const std::vector<double>& with_edges) {
        const auto uploaded = upload(exec, with_edges);
        return find_clusters(
            exec, Uploaded(exec, list).cells.set_geometry(geometry).set_bins(bins, uploaded),
            options);
      };
      CHECK_ERROR(find({{0, side, 0}}, edges), "is beyond the 40 bins of axis 0");
      CHECK_ERROR(find({{0, 1, 0}}, {0, 1}), "needs bin edge 2, but there are 2");
      CHECK_ERROR(find({{0, 1, 0}}, {0, 1, 1}), "do not rise");
      options.aggregation =
          static_cast<Aggregation>((static_cast<int>(options.aggregation) + 2) % 3);
      const auto clusters = find(cells, edges);
      check_agreement({download(exec, clusters.labels), download(exec, clusters.measurements)},
                      expected);
      return download(exec, clusters.measurements);
    });
  }
}

}  // namespace
}  // namespace quadriga::test
