// Trimming, boundaries, and queries of meshes that have holes or periodic sides.
#include <set>

#include "domains.hpp"
#include "exact_points.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

/// Kind 0 is refined and has holes, 1 has long thin triangles, 2 is trimmed to rags, and 3 and 4
/// are tori of many points and of two.
constexpr int mesh_kinds = 5;

template <class Space>
Mesh<Space> example(const Space& exec, int kind) {
  if (kind == 0)
    return mesh_of(exec, support::perforated_plate(2, 12), Cover::enclosed, {25, 0.004});
  if (kind == 1) return mesh_of(exec, support::perforated_plate(1, 150), Cover::enclosed);
  const auto points = upload_points(exec, planar_points("uniform", kind == 4 ? 2 : 200));
  if (kind > 2) return triangulate_periodic(exec, points, {{0, 0, 1, 1}});
  const auto whole = triangulate_constrained(exec, points, {});
  return trim(exec, points, whole, {HUGE_VAL, 0.05, {}});
}

template <class Space>
std::vector<double> interpolated(const Space& exec, const Mesh<Space>& mesh,
                                 const std::vector<double>& values,
                                 const std::vector<double>& queries, Interpolation method) {
  const auto result = upload(exec, std::vector<double>(queries.size() / 2));
  interpolate(exec, mesh.vertices, mesh, upload(exec, values), upload_points(exec, queries), result,
              {-99, method});
  return download(exec, result);
}

/// The first triangle that holds each query, by trying all.
std::vector<int> search_all(const HostMesh& mesh, std::vector<double> xy) {
  const int queries = static_cast<int>(xy.size() / 2), copies = mesh.offsets.empty() ? 1 : 9;
  for (std::size_t t = 0; t < mesh.size() * copies; ++t) {
    const Corners own(mesh, t / copies, {1, 1});
    const int shift = copies == 1 ? 4 : static_cast<int>(t % 9), row = shift / 3;
    for (int k = 0; k < 3; ++k)
      xy.insert(xy.end(), {own.x[k] + (shift % 3 - 1), own.y[k] + (row - 1)});
  }
  const ExactPoints exact(xy);
  std::vector<int> found(queries, -1);
  for (int a = static_cast<int>(xy.size() / 2) - 3; a >= queries; a -= 3) {
    const auto [low, high] = std::minmax({xy[2 * a], xy[2 * a + 2], xy[2 * a + 4]});
    for (int q = 0; q < queries; ++q) {
      if (xy[2 * q] >= low && xy[2 * q] <= high && exact.orientation(a, a + 1, q) >= 0 &&
          exact.orientation(a + 1, a + 2, q) >= 0 && exact.orientation(a + 2, a, q) >= 0)
        found[q] = (a - queries) / 3 / copies;
    }
  }
  return found;
}

}  // namespace

TEST_CASE("locate finds the first triangle in any mesh, or none in a hole", "[threads]") {
  for (int kind = 0; kind < mesh_kinds; ++kind) {
    INFO("kind " << kind);
    const HostMesh host = agreed_mesh([&](auto exec) { return example(exec, kind); });
    std::vector<double> queries = planar_points("uniform", 300, 7);
    for (double& value : queries) value = std::floor(value * 4096) / 4096;
    queries.insert(queries.end(), host.vertices.begin(), host.vertices.end());
    const std::vector<int> expected = search_all(host, queries);
    for (std::size_t i = 0; i < 600 && kind > 2; ++i) queries[i] += static_cast<double>(i % 7) - 3;
    on_each_space([&](auto exec) {
      const auto mesh = example(exec, kind);
      CHECK(validate(exec, mesh.vertices, mesh).valid);
      CHECK((download(exec,
                      locate(exec, mesh.vertices, mesh, upload_points(exec, queries)).triangles) ==
             expected));
      CHECK(2 * mesh_edges(exec, mesh).vertices.extent(0) ==
            host.triangles.size() + std::count(host.neighbours.begin(), host.neighbours.end(), -1));
    });
  }
}

TEST_CASE("two triangles may hold very many queries on their edge") {
  std::vector<double> queries(2 * 40000);
  for (std::size_t i = 0; i < queries.size(); ++i)
    queries[i] = i % 2 ? 0.5 : static_cast<double>(i) / 131072;
  on_each_space([&](auto exec) {
    const auto mesh = triangulate_periodic(exec, upload_points(exec, {0, 0.5}), {{0, 0, 1, 1}});
    CHECK(
        download(exec, locate(exec, mesh.vertices, mesh, upload_points(exec, queries)).triangles) ==
        std::vector<int>(40000, 0));
  });
}

TEST_CASE("linear and natural-neighbour values reproduce a plane, at queries and on a raster") {
  std::vector<double> pixels;
  for (int i = 0; i < 41 * 41; ++i)
    pixels.insert(pixels.end(), {(i % 41) * 0.025, std::floor(i / 41.0) * 0.025});
  for (int kind = 0; kind < mesh_kinds; ++kind) {
    for (const Interpolation method : {Interpolation::linear, Interpolation::natural_neighbour}) {
      INFO("kind " << kind << ", method " << static_cast<int>(method));
      same_on_each_space([&](auto exec) {
        const auto mesh = example(exec, kind);
        const auto xy = download(exec, mesh.vertices);
        const auto plane = [&](double x, double y) { return kind < 3 ? 1 + 2 * x - 3 * y : 5; };
        std::vector<double> heights(xy.size() / 2);
        for (std::size_t v = 0; v < heights.size(); ++v)
          heights[v] = plane(xy[2 * v], xy[2 * v + 1]);
        auto values = interpolated(exec, mesh, heights, pixels, method);
        const auto found = download(
            exec, locate(exec, mesh.vertices, mesh, upload_points(exec, pixels)).triangles);
        double worst = 0;
        for (std::size_t q = 0; q < values.size(); ++q) {
          if (found[q] >= 0 || values[q] != -99)
            worst = std::max(worst, std::fabs(values[q] - plane(pixels[2 * q], pixels[2 * q + 1])));
        }
        CHECK(worst < 1e-9);
        CHECK((std::count(values.begin(), values.end(), -99) > 100) == (kind < 3));
        const auto raster = upload(exec, values, 41, 41);
        interpolate(exec, mesh.vertices, mesh, upload(exec, heights),
                    RasterGrid{0, 0, 0.025, 0.025}, raster, {-99, method});
        CHECK(same_bits(download(exec, raster), values));
        return values;
      });
    }
  }
}

TEST_CASE("natural neighbours weigh by the area that a query takes, and nearest is the nearest") {
  const std::vector<double> xy = planar_points("uniform", 60),
                            heights = planar_points("gaussian", 30),
                            queries = planar_points("uniform", 25, 3);
  const PeriodicBox torus{{0, 0, 1, 1}};
  on_each_space([&](auto exec) {
    const auto areas_of = [&](const std::vector<double>& sites) {
      const auto points = upload_points(exec, sites);
      return download(
          exec, voronoi_faces(exec, points, triangulate_periodic(exec, points, torus), {}).areas);
    };
    const auto mesh = triangulate_periodic(exec, upload_points(exec, xy), torus);
    const auto smooth =
                   interpolated(exec, mesh, heights, queries, Interpolation::natural_neighbour),
               nearest = interpolated(exec, mesh, heights, queries, Interpolation::nearest),
               before = areas_of(xy);
    for (std::size_t q = 0; q < smooth.size(); ++q) {
      std::vector<double> with_query = xy;
      with_query.insert(with_query.end(), {queries[2 * q], queries[2 * q + 1]});
      const auto after = areas_of(with_query);
      double sum = 0;
      std::pair<double, double> least{HUGE_VAL, 0};
      for (std::size_t v = 0; v < heights.size(); ++v) {
        sum += (before[v] - after[v]) * heights[v];
        least = std::min(least, {std::hypot(std::remainder(xy[2 * v] - queries[2 * q], 1),
                                            std::remainder(xy[2 * v + 1] - queries[2 * q + 1], 1)),
                                 heights[v]});
      }
      CHECK_NEAR(smooth[q], sum / after.back(), 1e-9);
      CHECK(nearest[q] == least.second);
    }
  });
}

TEST_CASE("natural neighbours keep a plane where points nearly coincide") {
  std::vector<double> xy = planar_points("uniform", 200), heights(200);
  for (std::size_t i = 0; i < 200; ++i) xy[200 + i] = xy[i] + 1e-15 * static_cast<double>(i % 5);
  for (std::size_t v = 0; v < 200; ++v) heights[v] = 2 * xy[2 * v] + 3 * xy[2 * v + 1];
  const std::vector<double> queries = planar_points("uniform", 500, 9);
  on_each_space([&](auto exec) {
    const auto values = interpolated(exec, mesh_of(exec, domain_of(xy, {}), Cover::convex_hull),
                                     heights, queries, Interpolation::natural_neighbour);
    for (std::size_t q = 0; q < values.size(); ++q) {
      if (values[q] != -99)
        CHECK_NEAR(values[q], 2 * queries[2 * q] + 3 * queries[2 * q + 1], 1e-10);
    }
  });
}

TEST_CASE("a value does not reach over a segment") {
  const PlanarDomain fault = domain_of({0, 0, 4, 0, 2, 3, 2, -0.1}, {0, 1});
  on_each_space([&](auto exec) {
    const auto mesh = mesh_of(exec, fault, Cover::convex_hull);
    for (const Interpolation method : {Interpolation::natural_neighbour, Interpolation::nearest})
      CHECK_NEAR(interpolated(exec, mesh, {1, 1, 1, 100}, {2, 0.1}, method)[0], 1, 1e-15);
  });
}

TEST_CASE("trimming keeps the triangles that pass, and the loops go round them", "[threads]") {
  const std::vector<double> xy = planar_points("uniform", 4000);
  HostMesh whole = agreed_mesh(xy, {});
  whole.vertices = xy;
  std::vector<std::uint8_t> mask(whole.size());
  std::vector<std::int32_t> expected;
  double area = 0;
  for (std::size_t t = 0; t < whole.size(); ++t) {
    const Corners own(whole, t);
    mask[t] = std::hypot(own.x[0] - 0.5, own.y[0] - 0.5) > 0.2;
    if (!mask[t] || own.longest_side() > 0.04 || own.circumradius() > 0.022) continue;
    expected.insert(expected.end(), &whole.triangles[3 * t], &whole.triangles[3 * t] + 3);
    area += own.area();
  }
  same_on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto plain = triangulate(exec, points);
    CHECK(download(exec, boundary_loops(exec, points, plain).vertices) == whole.hull);
    CHECK_ERROR(trim(exec, points, plain, {1, 1, upload(exec, std::vector<std::uint8_t>(3))}),
                "keep: it has 3 entries");
    const auto mesh = trim(exec, points, plain, {0.04, 0.022, upload(exec, mask)});
    const HostMesh host = download_mesh(exec, mesh);
    CHECK((host.triangles == expected));
    CHECK(check_edges(xy, host).fault.empty());
    std::set<std::pair<int, int>> open_edges;
    for (std::size_t c = 0; c < host.neighbours.size(); ++c) {
      if (host.neighbours[c] < 0) open_edges.insert(host.edge_opposite(c));
    }
    const auto loops = boundary_loops(exec, points, mesh);
    const auto offsets = download(exec, loops.offsets);
    auto vertices = download(exec, loops.vertices);
    double enclosed = 0;
    for (std::size_t loop = 0; loop + 1 < offsets.size(); ++loop) {
      for (int i = offsets[loop]; i < offsets[loop + 1]; ++i) {
        const int a = vertices[i], b = vertices[i + 1 < offsets[loop + 1] ? i + 1 : offsets[loop]];
        REQUIRE((open_edges.erase({a, b}) == 1 && xy[2 * a] >= xy[2 * vertices[offsets[loop]]]));
        enclosed += (xy[2 * a] * xy[2 * b + 1] - xy[2 * b] * xy[2 * a + 1]) / 2;
      }
    }
    CHECK(open_edges.empty());
    CHECK_NEAR(enclosed, area, 1e-12);
    return vertices;
  });
}

TEST_CASE("validate finds the faults of meshes that are not plain") {
  on_each_space([&](auto exec) {
    const auto fault_of = [&](const auto& mesh) {
      return validate(exec, mesh.vertices, mesh).fault;
    };
    auto kite = mesh_of(exec, domain_of({0, 0, 4, 0, 2, 1, 2, -1}, {0, 1}), Cover::convex_hull);
    Kokkos::deep_copy(kite.segments, -1);
    CHECK(fault_of(kite).find("inside its circle") != std::string::npos);

    const std::vector<std::int32_t> rings{0, 1, 1, 2, 2, 0, 3, 4, 4, 5, 5, 3};
    auto pair =
        mesh_of(exec, domain_of({0, 0, 4, 0, 0, 4, 11, 1, 12, 1, 11, 2}, rings), Cover::enclosed);
    for (const double x : {1.0, 2.5, -0.5}) {
      Kokkos::deep_copy(pair.vertices,
                        upload_points(exec, {0, 0, 4, 0, 0, 4, x, 1, x + 1, 1, x, 2}));
      CHECK(fault_of(pair).find("overlap") != std::string::npos);
    }
    for (const bool in_y : {false, true}) {
      const auto points = upload_points(exec, planar_points("uniform", 50));
      auto torn = trim(exec, points, triangulate_periodic(exec, points, {{0, 0, 1, 1}, true, in_y}),
                       {0.3, HUGE_VAL, {}});
      CHECK(fault_of(torn).empty());
      torn.kind = MeshKind::periodic;
      CHECK(!fault_of(torn).empty());
    }
  });
}
