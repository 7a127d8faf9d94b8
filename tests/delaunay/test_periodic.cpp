#include <set>

#include "awkward_points.hpp"
#include "contracts.hpp"
#include "domains.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

/// The periodic mesh is the middle of the plain one of 5 x 5 copies, which the checker passes.
HostMesh check_periodic(const std::vector<double>& xy, PeriodicBox box, bool is_canonical = false) {
  HostMesh mesh = agreed_mesh([&](auto exec) {
    const auto points = upload_points(exec, xy);
    auto own = triangulate_periodic(exec, points, box, {is_canonical});
    CHECK(validate(exec, points, own).fault.empty());
    box = own.periodicity;
    return own;
  });
  const std::array<double, 2> periods{box.in_x ? box.box.max_x - box.box.min_x : 0,
                                      box.in_y ? box.box.max_y - box.box.min_y : 0};
  std::vector<double> tiles;
  for (int row = -2 * box.in_y; row <= 2 * box.in_y; ++row) {
    for (int column = -2 * box.in_x; column <= 2 * box.in_x; ++column) {
      for (std::size_t i = 0; i < xy.size(); ++i)
        tiles.push_back(mesh.vertices[i] + (i % 2 ? row : column) * periods[i % 2]);
    }
  }
  HostMesh tiled = agreed_mesh(tiles, {});
  REQUIRE(check_delaunay(tiles, tiled).fault.empty());
  tiled.vertices = tiles;
  using Shape = std::array<std::pair<double, double>, 3>;
  std::vector<Shape> expected, found(mesh.size());
  for (const Shape& shape : shapes_of(tiled)) {
    const auto [x, y] = shape[1];
    if ((!box.in_x || (x >= box.box.min_x && x < box.box.max_x)) &&
        (!box.in_y || (y >= box.box.min_y && y < box.box.max_y)))
      expected.push_back(shape);
  }
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    const Corners own(mesh, t, periods);
    for (int k = 0; k < 3; ++k) found[t][k] = {own.x[k], own.y[k]};
    std::sort(found[t].begin(), found[t].end());
  }
  std::sort(found.begin(), found.end());
  CHECK((found == expected));
  return mesh;
}

}  // namespace

TEST_CASE("a periodic mesh is that of the tiled plane, from one point on", "[threads]") {
  for (const int count : {1, 2, 3, 7, 400}) {
    const std::vector<double> xy = planar_points("uniform", count);
    INFO(count << " points");
    CHECK(check_periodic(xy, {{0, 0, 1, 1}}).size() == 2U * count);
    check_periodic(xy, {{-0.1, 0.3, 0.2, 7.1}}, true);
    check_periodic(xy, {{0, 0, 1, 0}, true, false});
    check_periodic(xy, {{0, -0.5, 0, 0.5}, false, true}, true);
  }
}

TEST_CASE("the margin of copies may do for all of a side, or for parts of it", "[threads]") {
  std::vector<double> xy = planar_points("uniform", 900);
  check_periodic(xy, {{0, 0, 1, 1}});
  for (std::size_t i = 0; i < xy.size(); i += 2) xy[i] *= xy[i + 1] < 0.6 ? 0.5 : 1;
  check_periodic(xy, {{0, 0, 1, 1}});
}

TEST_CASE("ties, duplicates and lines are periodic too") {
  for (const int kind : {0, 1, 2, 3, 6, 7, 9, 10, 11}) {
    INFO("kind " << kind);
    const std::vector<double> xy = awkward_points(kind, 50, 3);
    check_periodic(xy, {{0, 0, 8, 8}});
    check_periodic(xy, {{-0.7, 0, 3.3, 0}, true, false});
  }
  std::vector<double> tenths;
  for (int i = 0; i < 121; ++i)
    tenths.insert(tenths.end(), {0.1 * (i % 11), 0.1 * std::floor(i / 11.0)});
  CHECK(check_periodic(tenths, {{0, 0, 1, 1}}).size() == 200);
  CHECK(check_periodic({0.1, 2, 0.7, 2}, {{0, 0, 1, 1}, true, false}).size() == 0);
  CHECK(check_periodic({}, {{0, 0, 1, 1}}).size() == 0);
}

TEST_CASE("points are wrapped, and move by no more than rounding") {
  const std::vector<double> xy{0.3, 0.7, -0.25, 5.125, 1, -1e-30};
  const HostMesh mesh = check_periodic(xy, {{0, 0, 1, 1}});
  const double wrapped[] = {0.3, 0.7, 0.75, 0.125, 0, 0};
  for (int i = 0; i < 6; ++i) CHECK_NEAR(mesh.vertices[i], wrapped[i], 0x1p-52);
}

TEST_CASE("a bad box or point is refused") {
  on_each_space([&](auto exec) {
    const auto points = upload_points(exec, {0.5, 0.5});
    CHECK_ERROR(triangulate_periodic(exec, points, {{0, 1, 1, 1}}), "box: y from 1 to 1");
    CHECK_ERROR(triangulate_periodic(exec, points, {{0, 0, NAN, 1}}), "box: x from 0 to nan");
    CHECK_ERROR(triangulate_periodic(exec, points, {{0, 0, 1, 1}, false, false}), "neither");
    CHECK_ERROR(triangulate_periodic(exec, upload_points(exec, {0, 0, NAN, 0}), {{0, 0, 1, 1}}),
                "point 1 is (nan");
    CHECK_ERROR(triangulate_periodic(exec, upload_points(exec, {0, 1e30}), {{0, 0, 1, 1}}),
                "periods from the box");
  });
}

TEST_CASE("a warm periodic call allocates nothing") {
  on_each_own_instance([&](auto exec) {
    const auto points = upload_points(exec, planar_points("uniform", 3000));
    Mesh<decltype(exec)> mesh;
    VoronoiFaces<decltype(exec)> faces;
    Workspace<decltype(exec)> workspace;
    check_warm_call(exec, [&](auto on) {
      triangulate_periodic(on, points, {{0, 0, 1, 1}}, mesh, {}, workspace);
      voronoi_faces(on, points, mesh, {}, faces, workspace);
    });
  });
}

TEST_CASE("Voronoi faces close their cells, and are the same from both sides", "[threads]") {
  std::vector<double> tenths;
  for (int i = 0; i < 100; ++i)
    tenths.insert(tenths.end(), {0.05 + 0.1 * (i % 10), 0.05 + 0.1 * std::floor(i / 10.0)});
  const std::vector<double> sets[] = {planar_points("uniform", 1), planar_points("uniform", 2),
                                      planar_points("uniform", 500), tenths};
  for (const std::vector<double>& xy : sets) {
    for (const int axes : {0, 1, 2}) {
      if (axes == 1 && xy.size() == 2) continue;
      INFO(xy.size() / 2 << " points, periodic in " << axes);
      same_on_each_space([&](auto exec) {
        const auto points = upload_points(exec, xy);
        const Rectangle box{0, 0, 1, 1};
        const auto mesh = axes == 0 ? triangulate(exec, points)
                                    : triangulate_periodic(exec, points, {box, true, axes == 2});
        const auto faces = voronoi_faces(exec, points, mesh, box);
        const auto offsets = download(exec, faces.offsets), to = download(exec, faces.neighbours);
        const auto lengths = download(exec, faces.lengths),
                   normals = download(exec, faces.separations),
                   middles = download(exec, faces.midpoints), areas = download(exec, faces.areas);
        auto centroids = download(exec, faces.centroids);
        std::multiset<std::tuple<int, int, double>> there, back;
        double total = 0, walls = 0, worst = 0;
        for (int v = 0; v < static_cast<int>(areas.size()); ++v) {
          double flux[2] = {}, moments[2] = {};
          for (int f = offsets[v]; f < offsets[v + 1]; ++f) {
            const double scale = lengths[f] / std::hypot(normals[2 * f], normals[2 * f + 1]);
            const double cone = scale / 2 *
                                ((middles[2 * f] - centroids[2 * v]) * normals[2 * f] +
                                 (middles[2 * f + 1] - centroids[2 * v + 1]) * normals[2 * f + 1]);
            for (int k = 0; k < 2; ++k)
              flux[k] += scale * normals[2 * f + k],
                  moments[k] += cone * (middles[2 * f + k] - centroids[2 * v + k]);
            if (to[f] < 0) walls += lengths[f];
            if (to[f] >= 0) there.emplace(v, to[f], lengths[f]), back.emplace(to[f], v, lengths[f]);
          }
          worst =
              std::max({worst, std::hypot(flux[0], flux[1]), std::hypot(moments[0], moments[1])});
          total += areas[v];
        }
        CHECK(worst < 1e-12);
        CHECK((there == back));
        CHECK_NEAR(total, 1, 1e-12);
        CHECK_NEAR(walls, 4 - 2 * axes, 1e-12);
        if (xy.size() == 200) CHECK(lengths.size() == 400);
        centroids.insert(centroids.end(), lengths.begin(), lengths.end());
        return centroids;
      });
    }
  }
}

TEST_CASE("Voronoi faces have the areas of the polygons, in any box") {
  on_each_space([&](auto exec) {
    for (const int kind : {0, 2, 6, 9, 11}) {
      const auto points = upload_points(exec, awkward_points(kind, 200, 1));
      const auto mesh = triangulate(exec, points);
      const Rectangle box{-1.2, -40, 9.3, 2.5};
      const auto areas = download(exec, voronoi_faces(exec, points, mesh, box).areas),
                 expected = download(exec, voronoi(exec, points, mesh, box).areas);
      for (std::size_t i = 0; i < areas.size(); ++i) CHECK_NEAR(areas[i], expected[i], 1e-7);
    }
    const auto plate = mesh_of(exec, support::perforated_plate(1, 8), Cover::enclosed);
    CHECK_ERROR(voronoi(exec, plate.vertices, plate, {0, 0, 1, 1}), "plain Delaunay mesh");
    CHECK_ERROR(voronoi_faces(exec, plate.vertices, plate, {0, 0, 1, 1}), "no Voronoi diagram");
  });
}
