// Inputs on which the four stages give way to incremental insertion, or the quick sort to the full.
#include <algorithm>

#include "awkward_points.hpp"
#include "contracts.hpp"
#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

bool has_run(const Trace& events, const std::string& stage) {
  return std::any_of(events.kernels.begin(), events.kernels.end(), [&](const Event& kernel) {
    return kernel.label.rfind("quadriga::delaunay::" + stage, 0) == 0;
  });
}

/// Two rows of points that reach past each other, so that each end of one fans out to the other.
std::vector<double> staggered_rows(int count) {
  std::vector<double> xy;
  for (int i = 0; i < count; ++i) {
    const double along = std::floor(i / 2.0), row = i % 2;
    xy.insert(xy.end(), {along + row * count, 2 * along - row * count});
  }
  return xy;
}

void check_incremental(const std::vector<double>& xy) {
  std::optional<HostMesh> agreed;
  on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    Mesh<decltype(exec)> mesh;
    CHECK(has_run(trace([&] { mesh = triangulate(exec, points); }), "incremental"));
    if (!agreed) agreed = download_mesh(exec, mesh);
    CHECK((download_mesh(exec, mesh) == *agreed));
  });
  CHECK(check_delaunay(xy, *agreed).fault.empty());
}

}  // namespace

TEST_CASE("incremental insertion is exact on curves", "[threads]") {
  for (const char* shape : {"ellipse", "spokes"}) {
    INFO(shape);
    check_incremental(planar_points(shape, 30000));
  }
}

TEST_CASE("incremental insertion is exact on awkward points", "[threads]") {
  for (int kind = 0; kind < awkward_kinds; ++kind) {
    INFO("kind " << kind);
    std::vector<double> xy = planar_points("ellipse", 12000, kind);
    for (double& value : xy) value = value / 64 + 0.5;
    const std::vector<double> awkward = awkward_points(kind, 1500, kind);
    xy.insert(xy.end(), awkward.begin(), awkward.end());
    check_incremental(xy);
  }
}

TEST_CASE("a fan of every point is exact", "[threads]") {
  for (const std::vector<double>& xy : {planar_points("wheel", 40000), staggered_rows(20000)}) {
    CHECK(check_delaunay(xy, agreed_mesh(xy, {})).fault.empty());
    CHECK(check_delaunay(xy, agreed_mesh(xy, {true})).fault.empty());
  }
}

TEST_CASE("a wide box needs no incremental insertion", "[threads]") {
  for (const double width : {30.0, 1e3, 1e7}) {
    INFO("width " << width);
    std::vector<double> xy = planar_points("uniform", 20000);
    for (std::size_t i = 0; i < xy.size(); i += 2) xy[i] *= width;
    HostMesh mesh;
    CHECK(!has_run(trace([&] { mesh = agreed_mesh(xy, {}); }), "incremental"));
    CHECK(check_delaunay(xy, mesh).fault.empty());
  }
}

TEST_CASE("points that differ only in their last bits are sorted", "[threads]") {
  std::vector<double> xy = planar_points("uniform", 3000);
  for (std::size_t i = 0; i < 2000; i += 2) {
    xy[i] = 1e6 + 1e-9 * std::floor(40 * xy[i]);
    xy[i + 1] = 0.5 + 0x1p-50 * std::floor(20 * xy[i + 1]);
  }
  CHECK(check_delaunay(xy, agreed_mesh(xy, {})).fault.empty());
}

TEST_CASE("a warm call on a hard input allocates nothing") {
  on_each_own_instance([](auto exec) {
    const auto points = upload_points(exec, planar_points("ellipse", 20000));
    Workspace<decltype(exec)> workspace;
    Mesh<decltype(exec)> mesh;
    const auto call = [&](auto on) { triangulate(on, points, mesh, {}, workspace); };
    CHECK(has_run(check_warm_call(exec, call), "incremental"));
  });
}
