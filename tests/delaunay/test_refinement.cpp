#include "awkward_points.hpp"
#include "domains.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

/// The triangles that miss the bounds are the poor ones, and the domain is as it was.
HostMesh check_refined(const PlanarDomain& domain, Cover cover, Quality quality) {
  HostMesh mesh = checked_mesh(domain, cover, quality);
  std::size_t unreported = 0, misreported = 0;
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    const Corners own(mesh, t);
    if (std::binary_search(mesh.poor_triangles.begin(), mesh.poor_triangles.end(), t)) {
      misreported +=
          own.least_degrees() > quality.min_angle + 1e-9 && own.area() < quality.max_area;
    } else {
      unreported += own.least_degrees() < quality.min_angle - 1e-9 ||
                    own.area() > quality.max_area * (1 + 1e-12);
    }
  }
  CHECK(unreported + misreported == 0);
  const double area = area_of(checked_mesh(domain, cover));
  CHECK_NEAR(area_of(mesh), area, 1e-6 * area + 1e-14);
  CHECK(
      std::equal(domain.points.values.begin(), domain.points.values.end(), mesh.vertices.begin()));
  return mesh;
}

PlanarDomain wedge(double degrees) {
  const double angle = degrees * M_PI / 180;
  return domain_of({0.1, 0.2, 1.1, 0.2, 0.1 + 0.8 * std::cos(angle), 0.2 + 0.8 * std::sin(angle),
                    -1, -1, 2, -1, 2, 2, -1, 2},
                   {0, 1, 0, 2});
}

}  // namespace

TEST_CASE("a plate with holes meets its angle and its area", "[threads]") {
  const PlanarDomain plate = support::perforated_plate(2, 24);
  for (const Quality quality : {Quality{30}, Quality{0, 3e-4}, Quality{30, 1e-4}}) {
    const HostMesh mesh = check_refined(plate, Cover::enclosed, quality);
    CHECK(mesh.poor_triangles.empty());
    CHECK(check_segments(plate.segments.values, mesh, 1e-14).empty());
    std::vector<std::int32_t> sources(mesh.sources.size(), -1);
    for (std::size_t c = 0; c < mesh.segments.size(); ++c) {
      const std::int64_t added = mesh.edge_opposite(c).first - plate.points.shape[0];
      if (mesh.segments[c] >= 0 && added >= 0) sources[2 * added] = mesh.segments[c];
    }
    CHECK((mesh.sources == sources));
  }
}

TEST_CASE("points on a circle, whose cavities are all one, refine as on one thread", "[threads]") {
  PlanarDomain disc;
  support::add_ring(disc, 0, 0, 1500, [](int) { return 1; });
  CHECK(check_refined(disc, Cover::enclosed, {30}).poor_triangles.empty());
}

TEST_CASE("only triangles in a small input angle are left") {
  for (const double degrees : {1e-6, 0.1, 5.0, 15.0, 29.0, 31.0, 45.0, 59.0}) {
    INFO(degrees << " degrees");
    const HostMesh mesh = check_refined(wedge(degrees), Cover::convex_hull, {30, 0.01});
    CHECK(mesh.size() < (degrees < 1 ? 12000U : 1600U));
    CHECK(mesh.poor_triangles.empty() == (degrees > 30));
    for (const int t : mesh.poor_triangles) {
      const Corners own(mesh, t);
      const double x = (own.x[0] + own.x[1] + own.x[2]) / 3 - 0.1,
                   y = (own.y[0] + own.y[1] + own.y[2]) / 3 - 0.2;
      CHECK((y > 0 && std::atan2(y, x) * 180 / M_PI < degrees));
    }
  }
}

TEST_CASE("refinement ends among spikes, crossings and near ties") {
  for (int seed = 0; seed < 6; ++seed) {
    INFO("seed " << seed);
    std::mt19937_64 random(seed);
    PlanarDomain star;
    support::add_ring(star, 3, 4, 40,
                      [&](int) { return 0.1 + std::uniform_real_distribution<double>()(random); });
    for (int i = 0; i < 4 * seed; ++i)
      star.segments.values.push_back(static_cast<int>(random() % 40));
    CHECK(check_refined(star, Cover::enclosed, {30}).size() < 20000);
  }
  for (const int kind : {0, 1, 2, 3, 4, 6, 7, 9, 10, 11}) {
    INFO("kind " << kind);
    CHECK(check_refined(domain_of(awkward_points(kind, 100, 1), {}), Cover::convex_hull, {28})
              .size() < 40000);
  }
}

TEST_CASE("vertices that are on a segment up to rounding leave no sliver") {
  const PlanarDomain grid = domain_of(turned_square(21, 0.3, 5), {0, 440, 210, 230});
  for (const Quality quality : {Quality{30}, Quality{30, 3e-4}}) {
    const HostMesh mesh = check_refined(grid, Cover::convex_hull, quality);
    CHECK(mesh.poor_triangles.empty());
    CHECK(check_segments(grid.segments.values, mesh, 1e-13).empty());
    if (quality.max_area > 1) CHECK(mesh.size() == 800);
  }
}

TEST_CASE("each region meets its own area") {
  PlanarDomain plate = support::perforated_plate(1, 16);
  plate.holes.values = {};
  plate.regions.values = {0.5, 0.5, 0.05, 0.05}, plate.region_max_area = {1e-4, HUGE_VAL};
  const HostMesh mesh = check_refined(plate, Cover::enclosed, {25, 0.01});
  double largest[2] = {};
  for (std::size_t t = 0; t < mesh.size(); ++t)
    largest[mesh.regions[t]] = std::max(largest[mesh.regions[t]], Corners(mesh, t).area());
  CHECK((largest[0] <= 1e-4 && largest[1] > 2e-3));
  CHECK_NEAR(area_of(mesh, 0), 8 * 0.09 * std::sin(M_PI / 8), 1e-13);
}

TEST_CASE("a background field sets the size, down to one fine node") {
  std::vector<double> field(41 * 41);
  for (std::size_t i = 0; i < field.size(); ++i)
    field[i] = 2e-4 + 0.001 * static_cast<double>(i % 41);
  field[41 * 13 + 33] = 1e-6;
  const HostMesh mesh = agreed_mesh([&](auto exec) {
    auto constraints = constraints_of(exec, support::unit_square(), Cover::enclosed, {25});
    constraints.area_field = upload(exec, field, 41, 41),
    constraints.area_grid = {0, 1, 0.025, -0.025};
    return triangulate_constrained(exec, upload_points(exec, support::unit_square().points.values),
                                   constraints);
  });
  double at_node = HUGE_VAL;
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    const Corners own(mesh, t);
    CHECK(own.area() <= 2e-4 + 0.04 * (own.x[0] + own.x[1] + own.x[2]) / 3 + 1e-15);
    if (std::hypot(own.x[0] - 0.825, own.y[0] - 0.675) < own.longest_side())
      at_node = std::min(at_node, own.area());
  }
  CHECK(at_node <= 1e-6);
  CHECK(mesh.size() < 1000);
}

TEST_CASE("real domains refine to about Triangle's counts", "[data][slow]") {
  for (const auto& [name, triangles] :
       {std::pair("sweden_islands", 15904), {"jacksboro_contours", 54490}}) {
    const auto domain = real_domain(name);
    if (!domain) return;
    const HostMesh mesh = check_refined(*domain, Cover::convex_hull, {20});
    CHECK(mesh.size() < 1.15 * triangles);
    CHECK(check_segments(domain->segments.values, mesh, 1e-10).empty());
  }
}
