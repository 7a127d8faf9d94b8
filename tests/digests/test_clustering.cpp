#include <algorithm>
#include <quadriga/clustering.hpp>
#include <quadriga/components.hpp>

#include "digest.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

std::vector<std::pair<std::string, ClusterOptions>> option_sets() {
  ClusterOptions four, filtered, acts, timed;
  four.connectivity = Connectivity::four;
  four.duplicates = Duplicates::max;
  filtered.min_value = 2;
  filtered.min_size = 2;
  filtered.min_charge = 11;
  acts.variance = VarianceModel::per_cell;
  acts.binary_weights = true;
  timed.time_window = 300;
  return {{"plain", {}}, {"four", four}, {"filtered", filtered}, {"acts", acts}, {"timed", timed}};
}

}  // namespace

TEST_CASE("clusters of cells keep their digests", "[threads]") {
  constexpr int count = 60000, modules = 200;
  Draws draws(3);
  std::vector<std::array<std::uint32_t, 4>> rows(count);
  for (auto& row : rows) {  // module 0 is crowded enough to hold one large cluster
    const std::uint32_t sensor = draws.below(4) == 0 ? 0 : draws.below(modules);
    const std::uint32_t side = sensor == 0 ? 140 : 40;
    row = {sensor, draws.below(side), draws.below(side), draws.below(1000)};
  }
  const auto values = draws.many<float>(count, 0.5, 9);
  std::vector<ModuleGeometry> geometry(modules);
  for (ModuleGeometry& placed : geometry)
    placed = {{draws.between(-9, 0), -3.2}, {0.05, 0.4}, {draws.between(-90, 90), 4, 5}};

  for (const std::string order : {"unsorted", "sorted"}) {
    if (order == "sorted") std::sort(rows.begin(), rows.end());
    std::vector<std::uint32_t> sensors, channel0, channel1;
    std::vector<std::int64_t> time;
    for (const auto& row : rows) {
      sensors.push_back(row[0]), channel1.push_back(row[1]), channel0.push_back(row[2]);
      time.push_back(row[3]);
    }
    for (const auto& options : option_sets()) {
      check_digest("clustering." + order + "." + options.first, [&](auto exec, Digest& digest) {
        const auto m = upload(exec, sensors), x = upload(exec, channel0),
                   y = upload(exec, channel1);
        const auto value = upload(exec, values);
        const auto ticks = upload(exec, time);
        const auto table = upload(exec, geometry);
        const auto cells = Cells(exec, m, x, y, value).set_times(ticks).set_geometry(table);
        const auto clusters = find_clusters(exec, cells, options.second);
        digest.add(exec, clusters.labels, clusters.measurements, list_members(exec, clusters).cells,
                   make_spacepoints(exec, cells, clusters).positions);
      });
    }
  }
}

TEST_CASE("clusters of images and components of graphs keep their digests", "[threads]") {
  Draws draws(4);
  const auto pixels = draws.many<std::uint8_t>(333 * 517, 0, 100);
  for (const int threshold : {97, 60, 20}) {
    check_digest("clustering.image" + std::to_string(threshold), [&](auto exec, Digest& digest) {
      ClusterOptions options;
      options.min_value = static_cast<float>(threshold);
      const auto clusters = find_image_clusters(exec, upload(exec, pixels, 333, 517), options);
      digest.add(exec, clusters.labels, clusters.measurements);
    });
  }
  for (const auto connectivity : {Connectivity::six, Connectivity::twenty_six}) {
    const bool is_six = connectivity == Connectivity::six;
    check_digest(is_six ? "clustering.volume6" : "clustering.volume26", [&](auto exec,
                                                                            Digest& digest) {
      ClusterOptions options;
      options.connectivity = connectivity;
      options.min_value = is_six ? 70 : 90;
      options.periodic[0] = options.periodic[2] = is_six;
      const auto clusters = find_volume_clusters(exec, upload(exec, pixels, 37, 47, 99), options);
      digest.add(exec, clusters.labels, clusters.measurements);
    });
  }
  std::vector<int> row_map{0};
  for (int vertex = 0; vertex < 40000; ++vertex) row_map.push_back(row_map.back() + draws.below(2));
  const auto entries = draws.many<int>(row_map.back(), 0, 39999);
  check_digest("clustering.graph", [&](auto exec, Digest& digest) {
    digest.add(
        exec, find_components(exec, CrsGraph{upload(exec, row_map), upload(exec, entries)}).labels);
  });
}
