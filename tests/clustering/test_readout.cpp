// Modules that are read out as ACTS' digitization describes them.
#include <quadriga/clustering.hpp>
#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>
#include <random>

#include "spaces.hpp"

namespace quadriga::test {
namespace {

std::vector<io::MeasurementRecord> measure(const std::string& cells, const std::string& geometry,
                                           const std::string& flags = "") {
  const std::string out = temporary_file("measured.csv");
  const ProgramRun run =
      run_program("cluster " + cells + " --geometry " + geometry + " -o " + out + flags);
  if (run.status != 0) throw Error(run.err);
  return io::parse_measurements(io::read_file(out), out).rows;
}

TEST_CASE("digitization entries act on their own modules, as in ACTS") {
  const auto on_cases = [](const std::string& cells, const std::string& geometry) {
    return measure(case_file("clustering/" + cells), case_file("clustering/" + geometry));
  };
  const auto mixed = on_cases("mixed.csv", "mixed.json");
  CHECK(mixed.at(0).local[0] == 0.75);
  CHECK(mixed.at(1).local[0] == 1);
  const std::string text = io::read_file(temporary_file("measured.csv"));
  CHECK(text.find("var_time,global_x,global_y,global_z\n0,72057731476881664,\x06,0.75,") !=
        std::string::npos);
  CHECK(!on_cases("cell.csv", "indices.json").at(0).is_measured[1]);
  CHECK(on_cases("cell.csv", "gap.json").at(0).local[0] == -3.5);
  CHECK(on_cases("cell.csv", "variable.json").at(0).local[0] == -3.5);
  const auto wide = on_cases("one_cell.csv", "big_pixel.json").at(0);
  CHECK(wide.local[0] == 3);
  CHECK_NEAR(wide.variance[0], 1.0 / 3, 1e-16);
}

TEST_CASE("a cell must exceed its module's threshold, and variances go by the cluster's width") {
  const std::string cells = temporary_file("cells.csv"), geometry = temporary_file("digi.json");
  io::write_file(cells, "x,y,value\n0,0,1\n1,0,1\n2,0,2\n3,0,0.01\n4,0,1\n");
  io::write_file(geometry, R"({"entries": [{"value": {"geometric": {"indices": [0, 1],
      "threshold": 0.01, "variances": [{"index": 0, "rms": [0.5, 0.25]}], "segmentation":
      {"binningdata": [{"bins": 8, "min": 0, "max": 8}, {"bins": 2, "min": 0, "max": 12}]}}}}]})");
  const auto rows = measure(cells, geometry);
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].local[0] == 1.75);
  CHECK(std::vector{rows[0].variance[0], rows[1].variance[0], rows[0].variance[1]} ==
        std::vector{0.0625, 0.25, 3.0});
  CHECK_NEAR(measure(cells, geometry, " --variance traccc").at(0).variance[0], 0.6875 + 1.0 / 12,
             1e-15);
}

TEST_CASE("a readout equals clustering each module with its own options", "[threads]") {
  constexpr int modules = 6, count = 30000;
  std::mt19937 random(1);
  std::vector<std::uint32_t> module(count), channel0(count), channel1(count);
  std::vector<float> value(count);
  for (int i = 0; i < count; ++i) {
    module[i] = i * modules / count, channel0[i] = random() % 90, channel1[i] = random() % 90;
    value[i] = static_cast<float>(1 + random() % 9);
  }
  std::vector<ModuleReadout> readouts(modules);
  for (int m = 0; m < modules; ++m) readouts[m] = {1.5F * static_cast<float>(m), m % 2 == 1};
  on_each_space([&](auto exec) {
    const auto m = upload(exec, module), x = upload(exec, channel0), y = upload(exec, channel1);
    const auto w = upload(exec, value);
    const auto geometry = upload(exec, std::vector<ModuleGeometry>(modules));
    const auto readout = upload(exec, readouts);
    std::vector<Measurement> expected;
    for (int k = 0; k < modules; ++k) {
      const auto own = [&](const auto& view) {
        return Kokkos::subview(view, std::pair(k * count / modules, (k + 1) * count / modules));
      };
      ClusterOptions options;
      options.min_value = readouts[k].min_value;
      const auto found = find_clusters(exec, Cells(exec, own(m), own(x), own(y), own(w)), options);
      for (Measurement cluster : download(exec, found.measurements)) {
        for (int axis = 0; axis < 2 && readouts[k].is_digital; ++axis) {
          cluster.centre[axis] = (cluster.min_channel[axis] + cluster.max_channel[axis] + 1) / 2.0;
          cluster.variance[axis] = 1.0 / 12, cluster.covariance = 0;
        }
        expected.push_back(cluster);
      }
    }
    auto cells = Cells(exec, m, x, y, w).set_readout(readout);
    CHECK_ERROR(find_clusters(exec, cells), "the readout has 6 modules but the geometry has 0");
    const auto found = find_clusters(exec, cells.set_geometry(geometry));
    CHECK(same_bits(download(exec, found.measurements), expected));
  });
}

TEST_CASE("a result's own labels cannot be the input that refills it") {
  on_each_space([](auto exec) {
    Workspace<decltype(exec)> workspace;
    auto first = find_image_clusters(exec, upload(exec, std::vector{1, 0, 0, 0, 0, 1}, 2, 3));
    const auto labels = first.labels;
    CHECK_ERROR(find_image_clusters(exec, labels, first, {}, workspace), "and the image overlap");
    auto second = first;
    find_image_clusters(exec, labels, second, {}, workspace);
    CHECK(download(exec, first.labels) == std::vector{0, -1, -1, -1, -1, 1});
    CHECK(download(exec, second.labels) == std::vector{-1, 0, 0, 0, 0, 0});
  });
}

}  // namespace
}  // namespace quadriga::test
