#include <numeric>
#include <quadriga/delaunay.hpp>
#include <quadriga/delaunay/mesh_source.hpp>

#include "digest.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

std::vector<double> points_of(const std::string& shape, int count) {
  Draws draws(1);
  std::vector<double> xy = draws.many<double>(2 * count, 0, 1);
  for (int i = 0; i < count; ++i) {
    double &x = xy[2 * i], &y = xy[2 * i + 1];
    const double t = 8 * x - 4, patch = draws.below(20);
    if (shape == "clusters") x = x * x * x * 1e-3 + patch, y = y * 1e-3 + patch * patch / 16;
    if (shape == "lattice") x = std::floor(150 * x) / 10, y = std::floor(150 * y) / 10;
    if (shape == "survey") x = 500000 + 900 * x, y = 5200000 + 300 * y;
    if (shape == "circle") x = (1 - t * t) / (1 + t * t), y = 2 * t / (1 + t * t);
    if (shape == "lines") y = 0.37 * x + std::floor(3 * y);
  }
  return xy;
}

}  // namespace

TEST_CASE("meshes keep their digests", "[threads]") {
  for (const std::string shape : {"uniform", "clusters", "lattice", "survey", "circle", "lines"}) {
    const int count = shape == "circle" ? 3000 : 30000;
    const std::vector<double> xy = points_of(shape, count);
    for (const bool canonical : {true, false}) {
      check_digest(
          "delaunay." + shape + (canonical ? ".canonical" : ""), [&](auto exec, Digest& digest) {
            const auto mesh = triangulate(exec, upload(exec, xy, count, 2), {canonical});
            digest.add(exec, mesh.triangles, mesh.neighbours, mesh.hull, mesh.first_occurrence);
          });
    }
  }
}

TEST_CASE("constrained, refined and periodic meshes keep their digests", "[threads]") {
  constexpr int count = 3000;
  const std::vector<double> xy = points_of("uniform", count);
  std::vector<int> ends(60);
  std::iota(ends.begin(), ends.end(), 0);
  for (const int angle : {0, 28}) {
    check_digest("delaunay.constrained" + std::to_string(angle), [&](auto exec, Digest& digest) {
      Constraints<decltype(exec)> constraints;
      constraints.segments = upload(exec, ends, 30, 2);
      constraints.quality.min_angle = angle;
      const auto mesh = triangulate_constrained(exec, upload(exec, xy, count, 2), constraints);
      digest.add(exec, mesh.vertices, mesh.triangles, mesh.segments, mesh.regions, mesh.sources);
    });
  }
  check_digest("delaunay.periodic", [&](auto exec, Digest& digest) {
    const auto points = upload(exec, xy, count, 2);
    const auto mesh = triangulate_periodic(exec, points, {{0.1, 0, 0.9, 1}});
    digest.add(exec, mesh.vertices, mesh.triangles, mesh.neighbours, mesh.offsets);
    digest.add(exec, voronoi_faces(exec, points, mesh, {}).centroids);
  });
}

TEST_CASE("subnormal floats are points like any other", "[threads]") {
  const auto xy = Draws(10).many<float>(40000, 0, 1e-39);
  on_each_space([&](auto space) {
    digest_in_any_mode(space, [&](auto exec, Digest& digest) {
      const auto mesh = triangulate(exec, upload(exec, xy, 20000, 2));
      CHECK(mesh.triangles.extent(0) > 39000);
      digest.add(exec, mesh.triangles);
    });
  });
}

TEST_CASE("queries of a mesh keep their digests", "[threads]") {
  constexpr int count = 5000;
  const std::vector<double> xy = points_of("uniform", count);
  Draws draws(2);
  const auto heights = draws.many<double>(count, -5, 5),
             where = draws.many<double>(8000, -0.1, 1.1);
  const auto check_query = [&](const std::string& name, const auto& query) {
    check_digest("delaunay." + name, [&](auto exec, Digest& digest) {
      const auto points = upload(exec, xy, count, 2);
      query(exec, points, triangulate(exec, points, {true}), digest);
    });
  };
  check_query("edges", [](auto exec, auto, const auto& mesh, Digest& digest) {
    digest.add(exec, mesh_edges(exec, mesh).vertices);
  });
  check_query("voronoi_areas", [](auto exec, auto points, const auto& mesh, Digest& digest) {
    const auto cells = voronoi(exec, points, mesh, {0.1, -0.2, 1.3, 0.9});
    digest.add(exec, cells.offsets, cells.areas);
  });
  check_query("locate", [&](auto exec, auto points, const auto& mesh, Digest& digest) {
    const auto found = locate(exec, points, mesh, upload(exec, where, 4000, 2));
    digest.add(exec, found.triangles, found.weights);
  });
  check_query("raster", [&](auto exec, auto points, const auto& mesh, Digest& digest) {
    const auto raster = upload(exec, std::vector<double>(90 * 70), 90, 70);
    interpolate(exec, points, mesh, upload(exec, heights), RasterGrid{-0.02, 1.03, 0.015, -0.012},
                raster, {-99});
    digest.add(exec, raster);
  });
  check_query("laplacian", [](auto exec, auto points, const auto& mesh, Digest& digest) {
    using namespace detail::delaunay;
    const MeshSource source = as_source_with<decltype(exec)>(mesh, points);
    const auto entries = entry_count(source, MatrixKind::laplacian);
    const auto rows = upload(exec, std::vector<int>(count + 1));
    const auto columns = upload(exec, std::vector<int>(entries));
    const auto values = upload(exec, std::vector<double>(entries));
    Workspace<decltype(exec)> workspace;
    fill_matrix(exec, source, MatrixKind::laplacian, detail::as_span(rows),
                detail::as_span(columns), detail::as_span(values), workspace);
    digest.add(exec, rows, columns, values);
  });
}
