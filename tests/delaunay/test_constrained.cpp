#include <numeric>

#include "awkward_points.hpp"
#include "contracts.hpp"
#include "domains.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

double largest_coordinate(const std::vector<double>& xy) {
  return std::max(*std::max_element(xy.begin(), xy.end()),
                  -*std::min_element(xy.begin(), xy.end()));
}

/// Exactly, unless `may_bend`. The hull's area is covered.
HostMesh check_hull_mesh(const PlanarDomain& domain, bool may_bend) {
  HostMesh mesh = checked_mesh(domain, Cover::convex_hull);
  if (mesh.triangles.empty()) return mesh;
  const std::string fault = check_segments(
      domain.segments.values, mesh, may_bend ? 1e-13 * largest_coordinate(mesh.vertices) : 0);
  INFO(fault);
  CHECK(fault.empty());
  CHECK(mesh.size() == agreed_mesh(mesh.vertices, {}).size());
  if (!may_bend) CHECK(mesh.sources.empty());
  return mesh;
}

PlanarDomain with_random_segments(const std::vector<double>& xy, int count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::int32_t> ends(2 * count);
  for (auto& end : ends) end = static_cast<std::int32_t>(random() % (xy.size() / 2));
  return domain_of(xy, ends);
}

PlanarDomain shuffled(const PlanarDomain& domain) {
  std::mt19937_64 random(5);
  std::vector<int> place(domain.points.shape[0]), order(domain.segments.shape[0]);
  for (auto* list : {&place, &order})
    std::iota(list->begin(), list->end(), 0), std::shuffle(list->begin(), list->end(), random);
  PlanarDomain other = domain;
  for (std::size_t i = 0; i < domain.points.values.size(); ++i)
    other.points.values[2 * place[i / 2] + i % 2] = domain.points.values[i];
  for (std::size_t i = 0; i < domain.segments.values.size(); ++i)
    other.segments.values[2 * order[i / 2] + (i + i / 2) % 2] = place[domain.segments.values[i]];
  return other;
}

/// Squares around the origin, of these half sides.
PlanarDomain nested_squares(std::initializer_list<double> sizes) {
  std::vector<double> xy;
  std::vector<std::int32_t> ends;
  for (const double s : sizes) {
    const auto first = static_cast<std::int32_t>(xy.size() / 2);
    xy.insert(xy.end(), {-s, -s, s, -s, s, s, -s, s});
    for (int k = 0; k < 4; ++k) ends.insert(ends.end(), {first + k, first + (k + 1) % 4});
  }
  return domain_of(xy, ends);
}

}  // namespace

TEST_CASE("segments that do not cross become edges, exactly", "[threads]") {
  for (const double length : {2, 20, 200})
    check_hull_mesh(support::scattered_segments(5000, length), false);
}

TEST_CASE("one segment through any points gives a constrained Delaunay mesh") {
  for (int kind = 0; kind < awkward_kinds; ++kind) {
    for (int seed = 0; seed < 8; ++seed) {
      INFO("kind " << kind << ", seed " << seed);
      check_hull_mesh(with_random_segments(awkward_points(kind, 5 + 30 * seed, seed), 1, seed),
                      false);
    }
  }
}

TEST_CASE("a segment may cross every triangle, of convex or straight rims") {
  for (const char* shape : {"ellipse", "lines", "thin_strip", "wheel"}) {
    std::vector<double> xy = planar_points(shape, 3000);
    const double far = 2 * largest_coordinate(xy), y = (xy[1] + xy[3]) / 2;
    xy.insert(xy.end(), {-far, y, far, y});
    check_hull_mesh(domain_of(xy, {3000, 3001}), false);
  }
}

TEST_CASE("repeated, overlapping and empty segments, and vertices on them, are ordinary") {
  std::vector<double> xy;
  for (int i = 0; i < 49; ++i) xy.insert(xy.end(), {1.0 * (i % 7), std::floor(i / 7.0)});
  xy.insert(xy.end(), {6, 3});  // point 27 again
  const HostMesh mesh = check_hull_mesh(
      domain_of(xy, {9, 18, 0, 49, 27, 0, 5, 5, 27, 49, 42, 48, 44, 46, 28, 41}), false);
  CHECK(std::count(mesh.segments.begin(), mesh.segments.end(), 0) == 2);
  CHECK(std::count(mesh.segments.begin(), mesh.segments.end(), 1) == 4);
  CHECK(std::count(mesh.segments.begin(), mesh.segments.end(), 5) == 6);
}

TEST_CASE("crossings get a vertex that names its segments, or are refused") {
  const PlanarDomain star =
      domain_of({-1, -1, 2, 2, -3, 3, 1, -1, 0, -7, 0, 5, 5, 0}, {0, 6, 0, 1, 2, 3, 4, 5});
  const HostMesh mesh = check_hull_mesh(star, true);
  const auto centre = std::search_n(mesh.vertices.begin() + 14, mesh.vertices.end(), 2, 0.0) -
                      mesh.vertices.begin();
  REQUIRE(mesh.sources.size() == 2 * 3);
  CHECK(centre == 2 * 8);
  CHECK(mesh.sources == std::vector<std::int32_t>{0, 3, 1, 2, 0, 2});
  on_each_space([&](auto exec) {
    auto constraints = constraints_of(exec, star, Cover::convex_hull, {0, HUGE_VAL, 2});
    const auto points = upload_points(exec, star.points.values);
    CHECK_ERROR(triangulate_constrained(exec, points, constraints),
                "max_new_vertices: the segments' crossings");
    constraints.crossings = Crossings::refuse;
    CHECK_ERROR(triangulate_constrained(exec, points, constraints), "segments: 0 and 2 cross");
  });
}

TEST_CASE("crossings are split until none is left, whatever the input's order", "[threads]") {
  for (int kind = 0; kind < awkward_kinds; ++kind) {
    for (int seed = 0; seed < 2; ++seed) {
      INFO("kind " << kind << ", seed " << seed);
      const PlanarDomain domain =
          with_random_segments(awkward_points(kind, 60, seed), 10 + 30 * seed, seed);
      CHECK((shapes_of(check_hull_mesh(domain, true)) ==
             shapes_of(checked_mesh(shuffled(domain), Cover::convex_hull))));
    }
  }
}

TEST_CASE("segments that meet at one point up to rounding get one vertex") {
  for (const double centre : {0.0, 0.3, 1e6}) {
    PlanarDomain domain;
    support::add_ring(domain, centre, centre, 60, [](int) { return 1; });
    for (int i = 0; i < 30; ++i)
      domain.segments.values.insert(domain.segments.values.end(), {i, i + 30});
    CHECK(check_hull_mesh(domain, true).sources.size() == 2);
  }
  const PlanarDomain tenths =
      domain_of({0.1, 0.2, 0.7, 0.8, 0.1, 0.9, 0.7, 0.1, 0.3, 0.1, 0.5, 0.9}, {0, 1, 2, 3, 4, 5});
  CHECK(check_hull_mesh(tenths, true).sources.size() == 2);
}

TEST_CASE("a mesh covers its hull, what is enclosed, odd nesting or its seeds' regions") {
  PlanarDomain domain = nested_squares({4, 3, 2, 1});
  domain.points.values.insert(domain.points.values.end(), {6, 0});
  CHECK(area_of(checked_mesh(domain, Cover::convex_hull)) == 72);
  CHECK(area_of(checked_mesh(domain, Cover::enclosed)) == 64);
  CHECK(area_of(checked_mesh(domain, Cover::even_odd)) == 64 - 36 + 16 - 4);
  domain.holes.values = {2.5, 0, 100, 100};
  domain.regions.values = {0, 0, 3.5, 0, 0.5, 0.5, 2.5, 1};
  const HostMesh mesh = checked_mesh(domain, Cover::enclosed, {}, {true});
  CHECK(area_of(mesh, 0) == 4);
  CHECK(area_of(mesh, 1) == 28);
  CHECK(area_of(mesh, 4) == 12);
  CHECK(area_of(mesh) == 44);
  CHECK(area_of(checked_mesh(domain, Cover::seeded)) == 32);
  domain.holes.values = {3, 1};
  on_each_space([&](auto exec) {
    CHECK_ERROR(mesh_of(exec, domain, Cover::enclosed), "holes: point 0 is on the border");
  });
}

TEST_CASE("even-odd nesting takes repeated rings and shared borders, but no open ones") {
  CHECK(area_of(checked_mesh(nested_squares({2, 1, 2, 1}), Cover::even_odd)) == 12);
  CHECK(area_of(checked_mesh(nested_squares({2, 1, 1}), Cover::even_odd)) == 16);  // an enclave
  const std::vector<double> xy{0, 0, 1, 0, 2, 0, 2, 1, 1, 1, 0, 1};
  std::vector<std::int32_t> ends{0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0, 1, 4};
  on_each_space([&](auto exec) {
    CHECK_ERROR(mesh_of(exec, domain_of(xy, ends), Cover::even_odd), "needs closed rings");
  });
  ends.insert(ends.end(), {4, 1});
  CHECK(area_of(checked_mesh(domain_of(xy, ends), Cover::even_odd)) == 2);
}

TEST_CASE("canonical order does not depend on the subsets") {
  const PlanarDomain plate = support::perforated_plate(4, 40);
  const HostMesh mesh = checked_mesh(plate, Cover::convex_hull, {25}, {true, 3});
  CHECK((mesh == checked_mesh(plate, Cover::convex_hull, {25}, {true, 100})));
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    const auto* const row = &mesh.triangles[3 * t];
    REQUIRE((row[0] < std::min(row[1], row[2]) &&
             (t == 0 || std::pair(row[-3], row[-2]) < std::pair(row[0], row[1]))));
  }
}

TEST_CASE("bad constraints are refused, and leave the mesh as it was") {
  on_each_space([&](auto exec) {
    const PlanarDomain square = support::unit_square();
    const auto points = upload_points(exec, square.points.values);
    auto mesh = mesh_of(exec, square, Cover::enclosed);
    const HostMesh before = download_mesh(exec, mesh);
    Workspace<decltype(exec)> workspace;
    const auto refuses = [&](const auto& change, const char* text) {
      auto constraints = constraints_of(exec, square, Cover::enclosed);
      change(constraints);
      CHECK_ERROR(triangulate_constrained(exec, points, constraints, mesh, {}, workspace), text);
      CHECK((download_mesh(exec, mesh) == before));
    };
    refuses(
        [&](auto& c) {
          c.segments = upload(exec, std::vector<std::int64_t>{0, 1, 2, 4}, 2, 2);
        },
        "segment 1 joins 2 and 4");
    refuses(
        [&](auto& c) {
          c.segments = upload(exec, std::vector<int>{0, 1, 2}, 1, 3);
        },
        "expected 2 columns");
    refuses([&](auto& c) { c.holes = upload_points(exec, {0, NAN}); }, "holes: point 0");
    refuses([&](auto& c) { c.quality.min_angle = 31; }, "min_angle: 31");
    refuses([&](auto& c) { c.quality.max_area = 0; }, "max_area: 0");
    refuses([&](auto& c) { c.quality.max_area = 1e-300; }, "max_new_vertices");
    refuses([&](auto& c) { c.quality = {30, 1e-3, 510}; }, "more than 510 new vertices");
    refuses([&](auto& c) { c.region_max_area = upload(exec, std::vector<float>{1}); },
            "1 entries for 0 seeds");
    refuses(
        [&](auto& c) {
          c.area_field = upload(exec, std::vector<double>{1, -1}, 1, 2);
        },
        "area_field: entry 1 is -1");
    triangulate(exec, points, mesh, {}, workspace);
    CHECK((download_mesh(exec, mesh) == agreed_mesh(square.points.values, {})));
  });
}

TEST_CASE("a warm constrained call allocates nothing") {
  const PlanarDomain domain = with_random_segments(planar_points("uniform", 300), 12, 1);
  on_each_own_instance([&](auto exec) {
    const auto points = upload_points(exec, domain.points.values);
    const auto constraints = constraints_of(exec, domain, Cover::convex_hull, {20, 1e-3});
    Mesh<decltype(exec)> mesh;
    Workspace<decltype(exec)> workspace;
    check_warm_call(exec, [&](auto on) {
      triangulate_constrained(on, points, constraints, mesh, {true}, workspace);
    });
  });
}

TEST_CASE("real domains have the counts of Triangle and CDT", "[data]") {
  const std::tuple<const char*, std::size_t, std::size_t> sets[] = {
      {"sweden_islands", 5204, 2619},
      {"earcut_water", 5006, 2520},
      {"us_counties", 32755, 16387},
      {"jacksboro_contours", 32645, 16415}};
  for (const auto& [name, triangles, vertices] : sets) {
    const auto domain = real_domain(name);
    if (!domain) return;
    const HostMesh mesh =
        check_hull_mesh(*domain, static_cast<std::int64_t>(vertices) > domain->points.shape[0]);
    CHECK(mesh.size() == triangles);
    CHECK(mesh.vertices.size() == 2 * vertices);
    if (vertices != 2619) continue;
    const HostMesh land = checked_mesh(*domain, Cover::even_odd);
    CHECK(land.size() == 2580);
    CHECK_NEAR(area_of(land), 78.62849769998249, 1e-10);
  }
}
