#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "awkward_points.hpp"
#include "contracts.hpp"
#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

void check_exactly(const std::vector<double>& xy, std::int64_t subsets) {
  INFO(xy.size() / 2 << " points in " << subsets << " subsets");
  REQUIRE(check_delaunay(xy, agreed_mesh(xy, {false, subsets})).fault.empty());
}

}  // namespace

TEST_CASE("every n from 0 to 100 is triangulated exactly") {
  for (int n = 0; n <= 100; ++n) {
    check_exactly(planar_points("uniform", n, n), 0);
    for (int kind = 0; kind < awkward_kinds; ++kind) {
      INFO("kind " << kind);
      check_exactly(awkward_points(kind, n, 100 * n + kind), 1 + (7 * n + kind) % (n / 2 + 1));
    }
  }
}

TEST_CASE("awkward inputs are triangulated exactly", "[threads]") {
  for (int kind = 0; kind < awkward_kinds; ++kind) {
    INFO("kind " << kind);
    for (const int subsets : {0, 3, 700})
      check_exactly(awkward_points(kind, 2000, subsets), subsets);
  }
}

TEST_CASE("the benchmark's shapes are triangulated exactly", "[threads]") {
  for (const char* shape :
       {"uniform", "gaussian", "clusters", "grid", "circle", "lines", "vertical_lines",
        "slanted_lines", "lattice_lines", "offset_lines", "triangle_outline"}) {
    INFO(shape);
    check_exactly(planar_points(shape, 20000), 0);
  }
}

TEST_CASE("points along curves are triangulated exactly", "[threads]") {
  for (const char* shape : support::curve_shapes) {
    for (const int count : {150, 2500, 12000}) {
      INFO(shape << ", " << count << " points");
      check_exactly(planar_points(shape, count, count), 0);
    }
  }
}

TEST_CASE("the ends of the exponent range are exact") {
  for (const double unit : {0x1p-252, 0x1p198}) {
    std::vector<double> xy = awkward_points(0, 300, 1);
    for (double& value : xy) value = unit < 1 ? 0x1p-200 + value * unit : 0x1p250 - value * unit;
    check_exactly(xy, 20);
    xy.insert(xy.end(), {0, 0, -0x1p250, 0x1p250, 0x1p-200, -0x1p250, -0.0, 0});
    check_exactly(xy, 20);
  }
}

TEST_CASE("canonical arrays depend on neither the subsets nor, but for names, the input order") {
  const std::vector<double> xy = planar_points("grid", 900);
  const HostMesh mesh = agreed_mesh(xy, {true, 0});
  CHECK(check_delaunay(xy, mesh).fault.empty());
  for (const int subsets : {1, 2, 17, 450}) CHECK((agreed_mesh(xy, {true, subsets}) == mesh));

  std::vector<int> shuffle(900);
  std::iota(shuffle.begin(), shuffle.end(), 0);
  std::shuffle(shuffle.begin(), shuffle.end(), std::mt19937(1));
  std::vector<double> shuffled;
  for (const int i : shuffle) shuffled.insert(shuffled.end(), {xy[2 * i], xy[2 * i + 1]});
  const std::vector<int> other = agreed_mesh(shuffled, {}).triangles;
  std::vector<std::array<int, 3>> rows(other.size() / 3);
  for (std::size_t i = 0; i < other.size(); ++i) rows[i / 3][i % 3] = shuffle[other[i]];
  for (auto& row : rows)
    std::rotate(row.begin(), std::min_element(row.begin(), row.end()), row.end());
  std::sort(rows.begin(), rows.end());
  REQUIRE(other.size() == mesh.triangles.size());
  CHECK(std::memcmp(rows.data(), mesh.triangles.data(), other.size() * sizeof(int)) == 0);
}

TEST_CASE("a bad point is refused by index, and the old mesh stays") {
  on_each_space([](auto exec) {
    Workspace<decltype(exec)> workspace;
    auto mesh = triangulate(exec, upload_points(exec, planar_points("uniform", 50)));
    const HostMesh before = download_mesh(exec, mesh);
    for (const double bad : {std::nan(""), -HUGE_VAL, 0x1.0000000000001p250, 0x1p-201, 5e-324}) {
      std::vector<double> xy = planar_points("uniform", 5000);
      xy[2 * 1234 + 1] = xy[2 * 4000] = bad;
      CHECK_ERROR(triangulate(exec, upload_points(exec, xy), mesh, {}, workspace), "point 1234 is");
    }
    // These fit the old mesh's arrays, in which the stages work.
    std::vector<double> fewer = planar_points("gaussian", 40);
    fewer.back() = HUGE_VAL;
    CHECK_ERROR(triangulate(exec, upload_points(exec, fewer), mesh, {}, workspace), "point 39 is");
    CHECK((download_mesh(exec, mesh) == before));
    CHECK_ERROR(triangulate(exec, upload(exec, std::vector<float>(6), 2, 3)), "expected 2 columns");
    CHECK_ERROR(triangulate(exec, upload_points(exec, {0, 0}), {false, -1}), "options.subsets");
  });
}

TEST_CASE("triangulate keeps the design's contracts") {
  const std::vector<double> doubles = planar_points("uniform", 30000);
  const std::vector<float> xy(doubles.begin(), doubles.end());
  const HostMesh expected = agreed_mesh({xy.begin(), xy.end()}, {});
  on_each_own_instance([&](auto exec) {
    const auto check_layout = [&](const auto& points) {
      CHECK((download_mesh(exec, triangulate(exec, points)) == expected));
    };
    in_each_layout(exec, xy, check_layout, 30000, 2);

    const auto points = upload_points(exec, doubles);
    Workspace<decltype(exec)> workspace;
    Mesh<decltype(exec)> mesh;
    const Trace warm =
        check_warm_call(exec, [&](auto on) { triangulate(on, points, mesh, {true}, workspace); });

    if (detail::is_gpu<decltype(exec)>) {
      CHECK(std::count_if(warm.fences.begin(), warm.fences.end(), [](const Event& fence) {
              return fence.label == "quadriga::copy_to_host";
            }) == 1);
    }
  });
  check_two_instances([&](auto exec) {
    return download(exec, triangulate(exec, upload_points(exec, doubles)).triangles);
  });
}

TEST_CASE("the workspace and the mesh take at most 130 bytes a point") {
  constexpr std::size_t count = 200000;
  on_each_space([](auto exec) {
    const auto points = upload_points(exec, planar_points("uniform", count));
    Workspace<decltype(exec)> workspace;
    Mesh<decltype(exec)> mesh;
    triangulate(exec, points, mesh, {}, workspace);
    constexpr std::size_t rows = 2 * 6 * sizeof(int), first_occurrence = sizeof(int);
    CHECK(workspace.bytes() + (rows + first_occurrence) * count <= 130 * count);
  });
}
