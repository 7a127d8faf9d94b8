#include <algorithm>
#include <numeric>
#include <set>

#include "contracts.hpp"
#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

using Polygon = std::vector<std::array<long double, 2>>;

double area(const Polygon& polygon) {
  long double sum = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    const auto &a = polygon[0], &b = polygon[i - 1], &c = polygon[i];
    sum += (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  }
  return static_cast<double>(sum / 2);
}

/// The box, cut by the bisector with every other point.
double reference_cell_area(const std::vector<double>& xy, std::size_t site, Rectangle box) {
  Polygon cell{{box.min_x, box.min_y},
               {box.max_x, box.min_y},
               {box.max_x, box.max_y},
               {box.min_x, box.max_y}};
  for (auto& p : cell) p = {p[0] - xy[2 * site], p[1] - xy[2 * site + 1]};
  for (std::size_t other = 0; 2 * other < xy.size(); ++other) {
    const long double dx = xy[2 * other] - xy[2 * site], dy = xy[2 * other + 1] - xy[2 * site + 1];
    if (dx == 0 && dy == 0 && other < site) return 0;
    const auto beyond = [&](const auto& p) {
      return p[0] * dx + p[1] * dy - (dx * dx + dy * dy) / 2;
    };
    Polygon kept;
    for (std::size_t i = 0; i < cell.size(); ++i) {
      const auto &a = cell[i], &b = cell[(i + 1) % cell.size()];
      if (beyond(a) <= 0) kept.push_back(a);
      if ((beyond(a) <= 0) == (beyond(b) <= 0)) continue;
      const long double t = beyond(a) / (beyond(a) - beyond(b));
      kept.push_back({a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])});
    }
    cell = kept;
  }
  return area(cell);
}

void check_cells(const std::vector<double>& xy, Rectangle box) {
  const std::size_t n = xy.size() / 2;
  const std::vector<double> all = same_on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto cells = voronoi(exec, points, triangulate(exec, points), box);
    std::vector<double> joined = download(exec, cells.areas);
    for (const int offset : download(exec, cells.offsets)) joined.push_back(offset);
    for (const double coordinate : download(exec, cells.vertices)) joined.push_back(coordinate);
    return joined;
  });
  const double *const offsets = &all[n], *const vertices = offsets + n + 1;
  const double width = box.max_x - box.min_x;
  double area_error = 0, polygon_error = 0;
  bool all_convex = true;
  for (std::size_t i = 0; i < n; ++i) {
    Polygon polygon;
    for (auto k = static_cast<int>(offsets[i]); k < offsets[i + 1]; ++k)
      polygon.push_back({vertices[2 * k], vertices[2 * k + 1]});
    all_convex &=
        polygon.empty() || is_strictly_convex({vertices + 2 * static_cast<int>(offsets[i]),
                                               vertices + 2 * static_cast<int>(offsets[i + 1])});
    const double expected = reference_cell_area(xy, i, box);
    area_error = std::max(area_error, std::fabs(all[i] - expected));
    polygon_error = std::max(polygon_error, std::fabs(area(polygon) - expected));
  }
  CHECK(all_convex);
  CHECK(area_error < 1e-12 * width * width);
  CHECK(polygon_error < 1e-12 * width * (width + std::fabs(box.max_x)));
}

}  // namespace

TEST_CASE("Voronoi cells equal the box cut by every bisector", "[threads]") {
  for (const char* shape : {"uniform", "grid", "circle", "lines", "slanted_lines", "wheel"}) {
    for (const int n : {1, 2, 3, 4, 150}) {
      INFO(n << " " << shape);
      std::vector<double> xy = planar_points(shape, n);
      xy.insert(xy.end(), {xy[0], xy[1]});
      check_cells(xy, {-20, -20, 30, 25});
      check_cells(xy, {0, 0, 1, 1});
      check_cells(xy, {0.5, 0.5, 2.5, 1.5});
      check_cells(xy, {40, -3, 41, 90});
      for (double& value : xy) value += 5e6;
      check_cells(xy, {5e6 - 1, 5e6 - 1, 5e6 + 3, 5e6 + 3});
    }
  }
  check_cells({0, 3, 2, 1, 1, 2, 3, 0}, {-1, -1, 4, 4});
}

TEST_CASE("edges are those of the triangles, or the chain of collinear points") {
  on_each_space([](auto exec) {
    const auto mesh = triangulate(exec, upload_points(exec, planar_points("grid", 500)));
    const auto corners = download(exec, mesh.triangles);
    std::set<std::pair<int, int>> expected;
    for (std::size_t c = 0; c < corners.size(); ++c)
      expected.insert(std::minmax(corners[c], corners[c % 3 == 2 ? c - 2 : c + 1]));
    const auto edges = download(exec, mesh_edges(exec, mesh).vertices);
    CHECK(edges.size() == 2 * expected.size());
    for (std::size_t e = 0; e < edges.size(); e += 2) expected.erase({edges[e], edges[e + 1]});
    CHECK(expected.empty());

    const auto line = triangulate(exec, upload_points(exec, {2, 2, 0, 0, 1, 1, 0, 0}));
    CHECK(download(exec, mesh_edges(exec, line).vertices) == std::vector<int>{1, 2, 0, 2});
  });
}

TEST_CASE("a query is in the first triangle that holds it, or outside", "[threads]") {
  std::vector<double> xy = planar_points("uniform", 400),
                      queries = planar_points("uniform", 3000, 2);
  for (double& value : xy) value = 2 * std::floor(30 * value);  // whole, so that the scan is exact
  for (double& value : queries) value = std::floor(70 * value) - 5;
  queries.insert(queries.end(), {NAN, 1, 1, HUGE_VAL, 1e300, 1});
  on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto mesh = triangulate(exec, points);
    const auto corners = download(exec, mesh.triangles);
    std::vector<int> expected(queries.size() / 2, -1);
    for (std::size_t q = 0; q < 3000; ++q) {
      const auto faces = [&](int a, int b) {
        return (xy[2 * b] - xy[2 * a]) * (queries[2 * q + 1] - xy[2 * a + 1]) >=
               (xy[2 * b + 1] - xy[2 * a + 1]) * (queries[2 * q] - xy[2 * a]);
      };
      for (int t = static_cast<int>(corners.size()) / 3 - 1; t >= 0; --t) {
        const int* const v = &corners[3 * t];
        if (faces(v[0], v[1]) && faces(v[1], v[2]) && faces(v[2], v[0])) expected[q] = t;
      }
    }
    const auto found = locate(exec, points, mesh, upload_points(exec, queries));
    CHECK(same_bits(download(exec, found.triangles), expected));
  });
}

TEST_CASE("interpolation returns the data at the points and is exact for a plane") {
  for (const char* shape : {"gaussian", "slanted_lines"}) {
    const std::vector<double> xy = planar_points(shape, 2000);
    const auto plane = [](double x, double y) { return 3 * x - 2 * y + 1; };
    std::vector<double> heights;
    for (std::size_t i = 0; i < xy.size(); i += 2) heights.push_back(plane(xy[i], xy[i + 1]));
    const RasterGrid grid{-4, 4, 0.1, -0.2};
    const auto raster = same_on_each_space([&](auto exec) {
      const auto points = upload_points(exec, xy);
      const auto mesh = triangulate(exec, points);
      const auto values = upload(exec, heights),
                 at_points = upload(exec, std::vector<double>(2000));
      interpolate(exec, points, mesh, values, points, at_points);
      CHECK(same_bits(download(exec, at_points), heights));
      const auto image = upload(exec, std::vector<double>(40 * 80), 40, 80);
      interpolate(exec, points, mesh, values, grid, image, {-99});
      CHECK_ERROR(interpolate(exec, points, mesh, upload(exec, xy), grid, image),
                  "values: there are 4000");
      return download(exec, image);
    });
    CHECK(raster[0] == -99);
    CHECK(raster[17 * 80 + 41] != -99);
    double error = 0;
    for (int row = 0; row < 40; ++row) {
      for (int column = 0; column < 80; ++column) {
        const double value = raster[80 * row + column];
        if (value != -99)
          error = std::max(error, std::fabs(value - plane(-4 + 0.1 * column, 4 - 0.2 * row)));
      }
    }
    CHECK(error < 1e-13);
  }
}

TEST_CASE("validate accepts a mesh and finds each kind of damage") {
  on_each_space([](auto exec) {
    const auto fault = [&](const std::vector<double>& xy, const HostMesh& host) {
      Mesh<decltype(exec)> mesh;
      mesh.triangles = upload(exec, host.triangles, host.triangles.size() / 3, 3);
      mesh.neighbours = upload(exec, host.neighbours, host.neighbours.size() / 3, 3);
      mesh.hull = upload(exec, host.hull);
      mesh.first_occurrence = upload(exec, host.first_occurrence);
      const Validation result = validate(exec, upload_points(exec, xy), mesh);
      if (!result.valid) throw Error(result.fault);
    };
    const std::vector<double> square{0, 0, 1, 0, 1, 1, 0, 1};
    const HostMesh halves{{0, 1, 2, 0, 2, 3}, {-1, 1, -1, -1, -1, 0}, {0, 1, 2, 3}, {0, 1, 2, 3}};
    CHECK_NOTHROW(fault(square, halves));
    CHECK_NOTHROW(fault({0, 0, 2, 2, 1, 1}, {{}, {}, {0, 2, 1}, {0, 1, 2}}));
    CHECK_ERROR(fault(square, {{}, {}, {0, 3, 1, 2}, {0, 1, 2, 3}}), "hull entry");
    CHECK_ERROR(fault({0, 0, 1, 0, 1.1, 1, 0, 1}, halves), "triangle 0 has a neighbour's vertex");
    CHECK_ERROR(fault({0, 0, 1, 0, 1, 1, 2, 1}, halves), "triangle 1 is not counter-clockwise");
    CHECK_ERROR(fault({0, 0, 1, 0, 1, 1, 0, NAN}, halves), "point 3 is not finite");
    CHECK_ERROR(fault({0, 0, 1, 0}, halves), "lengths");
    const auto changed = [&](std::vector<int> HostMesh::*array, int index, int value) {
      HostMesh mesh = halves;
      (mesh.*array).resize(std::max<std::size_t>((mesh.*array).size(), index + 1));
      (mesh.*array)[index] = value;
      return mesh;
    };
    CHECK_ERROR(fault(square, changed(&HostMesh::triangles, 4, 9)), "triangle 1 has an index");
    CHECK_ERROR(fault(square, changed(&HostMesh::neighbours, 0, 1)), "do not share");
    CHECK_ERROR(fault(square, changed(&HostMesh::hull, 1, 2)), "not in the hull");
    CHECK_ERROR(fault(square, changed(&HostMesh::first_occurrence, 3, 0)), "point 3 has a wrong");
    CHECK_ERROR(
        fault({0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0.2}, changed(&HostMesh::first_occurrence, 4, 4)),
        "point 4 is in no triangle");
  });
}

TEST_CASE("mesh queries keep the design's contracts") {
  on_each_own_instance([](auto exec) {
    using Space = decltype(exec);
    const auto points = upload_points(exec, planar_points("uniform", 3000));
    const auto values = upload(exec, std::vector<double>(3000)),
               result = upload(exec, std::vector<double>(3000));
    const auto mesh = triangulate(exec, points);
    Workspace<Space> workspace;
    MeshEdges<Space> edges;
    VoronoiCells<Space> cells;
    Locations<Space> locations;
    check_warm_call(exec, [&](auto on) {
      mesh_edges(on, mesh, edges, workspace);
      voronoi(on, points, mesh, {0, 0, 1, 1}, cells, workspace);
      locate(on, points, mesh, points, locations, workspace);
      interpolate(on, points, mesh, values, points, result, {}, workspace);
      CHECK(validate(on, points, mesh, workspace).valid);
    });
    CHECK_ERROR(voronoi(exec, points, mesh, {0, 0, 0, 1}), "box:");
    CHECK_ERROR(locate(exec, upload_points(exec, {0, 0}), mesh, points), "made from 3000");
  });
}

TEST_CASE("a result must not overlap an input, and refilling a copy leaves the original whole") {
  on_each_space([](auto exec) {
    const auto table = upload(exec, planar_points("uniform", 200), 100, 4);
    const auto points = Kokkos::subview(table, Kokkos::ALL, std::pair(0, 2));
    const auto column = [&](int k) { return Kokkos::subview(table, Kokkos::ALL, k); };
    const auto mesh = triangulate(exec, points);
    CHECK_ERROR(interpolate(exec, points, mesh, column(2), points, column(2)),
                "result and values overlap");
    CHECK_ERROR(interpolate(exec, points, mesh, column(2), points, column(1)),
                "and points overlap");
    CHECK_NOTHROW(interpolate(exec, points, mesh, column(2), points, column(3)));

    Workspace<decltype(exec)> workspace;
    const HostMesh before = download_mesh(exec, mesh);
    auto copy = mesh;
    triangulate(exec, upload_points(exec, planar_points("gaussian", 90)), copy, {}, workspace);
    CHECK((download_mesh(exec, mesh) == before));
    CHECK(copy.distinct_points == 90);

    auto cells = voronoi(exec, points, mesh, {0, 0, 1, 1});
    const auto sites = cells.vertices;
    CHECK_ERROR(voronoi(exec, sites, triangulate(exec, sites), {0, 0, 1, 1}, cells, workspace),
                "the result and points overlap");
  });
}

TEST_CASE("each point of sites that are far apart is found at its own vertex", "[threads]") {
  std::vector<double> xy = planar_points("uniform", 4000);
  for (std::size_t i = 0; i < xy.size(); ++i) xy[i] += i % 20 < 2 ? 0 : i % 4 < 2 ? 5e6 : 1e12;
  on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto mesh = triangulate(exec, points);
    const auto corners = download(exec, mesh.triangles),
               first = download(exec, mesh.first_occurrence);
    std::vector<int> expected(4000);
    for (auto c = static_cast<int>(corners.size()) - 1; c >= 0; --c) expected[corners[c]] = c / 3;
    for (int i = 0; i < 4000; ++i) expected[i] = expected[first[i]];
    CHECK(same_bits(download(exec, locate(exec, points, mesh, points).triangles), expected));
  });
}

TEST_CASE("queries among thin triangles are found in a triangle that holds them", "[threads]") {
  std::vector<double> queries = planar_points("uniform", 4000, 2);
  for (double& value : queries) value = 2.2 * value - 1.1;
  for (const char* shape : {"wheel", "ellipse", "polygon_outline", "offset_lines", "spokes"}) {
    INFO(shape);
    const std::vector<double> xy = planar_points(shape, 6000);
    same_on_each_space([&](auto exec) {
      const auto points = upload_points(exec, xy);
      const auto mesh = triangulate(exec, points);
      const auto corners = download(exec, mesh.triangles), hull = download(exec, mesh.hull);
      auto found =
          download(exec, locate(exec, points, mesh, upload_points(exec, queries)).triangles);
      int wrong = 0;
      for (std::size_t q = 0; q < found.size(); ++q) {
        const auto faces = [&](int a, int b) {
          return (xy[2 * b] - xy[2 * a]) * (queries[2 * q + 1] - xy[2 * a + 1]) >=
                 (xy[2 * b + 1] - xy[2 * a + 1]) * (queries[2 * q] - xy[2 * a]);
        };
        if (found[q] < 0) {
          const auto is_left_out = [&](int a, int b) { return !faces(a, b); };
          wrong += std::adjacent_find(hull.begin(), hull.end(), is_left_out) == hull.end() &&
                   faces(hull.back(), hull[0]);
        } else {
          const int* const v = &corners[3 * found[q]];
          wrong += !(faces(v[0], v[1]) && faces(v[1], v[2]) && faces(v[2], v[0]));
        }
      }
      CHECK(wrong == 0);
      return found;
    });
  }
}
