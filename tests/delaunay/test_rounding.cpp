// Inputs whose points are meant to be on a circle or a line, and are so only up to rounding.
#include <algorithm>
#include <map>
#include <quadriga/io/planar.hpp>

#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

using Vertex = std::pair<double, double>;
using Polygons = std::vector<std::vector<double>>;

std::vector<double> case_points(const std::string& name) {
  return io::read_planar_points(case_file("delaunay/" + name)).values;
}

Polygons convex_cells(const std::vector<double>& xy, Rectangle box) {
  std::vector<int> offsets;
  const auto vertices = same_on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto cells = voronoi(exec, points, triangulate(exec, points), box);
    offsets = download(exec, cells.offsets);
    return download(exec, cells.vertices);
  });
  Polygons cells;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    if (offsets[i] < offsets[i + 1])
      cells.emplace_back(vertices.begin() + 2 * offsets[i], vertices.begin() + 2 * offsets[i + 1]);
  }
  CHECK(std::all_of(cells.begin(), cells.end(), is_strictly_convex));
  return cells;
}

/// The cells tile the box if each edge is on its border, or is another cell's edge backwards.
bool tile(const Polygons& cells, Rectangle box) {
  std::map<std::pair<Vertex, Vertex>, int> uses;
  for (const auto& cell : cells) {
    for (std::size_t i = 0; i < cell.size(); i += 2) {
      const std::size_t next = (i + 2) % cell.size();
      ++uses[{{cell[i], cell[i + 1]}, {cell[next], cell[next + 1]}}];
    }
  }
  return !cells.empty() && std::all_of(uses.begin(), uses.end(), [&](const auto& use) {
    const auto [a, b] = use.first;
    const bool is_border =
        (a.first == b.first && (a.first == box.min_x || a.first == box.max_x)) ||
        (a.second == b.second && (a.second == box.min_y || a.second == box.max_y));
    return use.second == 1 && is_border != (uses.count({b, a}) == 1);
  });
}

std::size_t count_with_four_vertices(const Polygons& cells) {
  return std::count_if(cells.begin(), cells.end(),
                       [](const auto& cell) { return cell.size() == 8; });
}

}  // namespace

TEST_CASE("the cells of a grid are rectangles that share their vertices", "[threads]") {
  const auto check = [](const std::string& name, Rectangle box, std::size_t count) {
    INFO(name << " up to " << box.max_x);
    const Polygons cells = convex_cells(case_points(name), box);
    CHECK(cells.size() == count);
    CHECK(count_with_four_vertices(cells) == count);
    CHECK(tile(cells, box));
  };
  check("rectangle.csv", {-1, -1, 11, 11}, 4);
  check("grid4_tenths.csv", {-0.05, -0.05, 0.35, 0.35}, 16);
  check("grid13_tenths.csv", {0, 0, 1.2, 1.2}, 169);
  check("grid13_tenths.csv", {0.15, 0.35, 0.85, 1.15}, 56);  // along the cells' own edges
}

TEST_CASE("Voronoi cells tile the box, bit for bit", "[threads]") {
  for (const double shift : {0.0, -0.4, 5e6}) {
    const Rectangle wide{shift - 2, shift - 2, shift + 2, shift + 2};
    const Rectangle narrow{shift + 0.1, shift + 0.25, shift + 0.5, shift + 0.6};
    for (const double angle : {0.01, 0.3, M_PI / 4, M_PI / 2}) {
      INFO("a square turned by " << angle << " and shifted by " << shift);
      const Polygons cells = convex_cells(turned_square(15, angle, shift), wide);
      CHECK(count_with_four_vertices(cells) >= 13 * 13);
      CHECK(tile(cells, wide));
      if (angle < 1) CHECK(tile(convex_cells(turned_square(15, angle, shift), narrow), narrow));
    }
    for (const char* shape : {"uniform", "gaussian", "clusters", "lines", "grid"}) {
      INFO(shape << " shifted by " << shift);
      std::vector<double> xy = planar_points(shape, 600);
      for (double& value : xy) value += shift;
      for (const Rectangle box : {wide, narrow}) CHECK(tile(convex_cells(xy, box), box));
    }
  }
  std::vector<double> strips, rings;
  for (int i = 0; i < 201; ++i) {
    for (int j = 0; j < 5; ++j) {
      const double u = j / 4.0, v = i / 200.0, angle = 2 * M_PI * i / 36;
      strips.insert(strips.end(), {0.866 * u - 0.5 * v, 0.5 * u + 0.866 * v});
      if (i < 36)
        rings.insert(rings.end(), {(u + 0.25) * std::cos(angle), (u + 0.25) * std::sin(angle)});
    }
  }
  for (const auto& xy : {strips, rings})
    CHECK(tile(convex_cells(xy, {-2, -2, 2, 2}), {-2, -2, 2, 2}));
  std::vector<double> twins = planar_points("uniform", 300);
  for (int i = 0; i < 600; ++i) twins.push_back(std::nextafter(twins[i], i % 3));
  CHECK(tile(convex_cells(twins, {-1, -1, 2, 2}), {-1, -1, 2, 2}));
}

TEST_CASE("cells stay convex where rounding is all that parts their vertices") {
  for (const char* shape : {"circle", "slanted_lines", "lattice_lines", "triangle_outline"}) {
    for (const double scale : {1.0, 1e-7, 1e-14}) {
      INFO(shape << " scaled by " << scale);
      std::vector<double> xy = planar_points(shape, 1500);
      xy.insert(xy.end(), {0, 0});
      for (double& value : xy) value = 3 + scale * value;
      CHECK(!convex_cells(xy, {1, 1, 5, 5}).empty());
    }
  }
}

TEST_CASE("a raster that ends on the hull has a value in every pixel") {
  const std::vector<double> xy = case_points("grid13_tenths.csv");
  std::vector<double> sums;
  for (std::size_t i = 0; i < xy.size(); i += 2) sums.push_back(xy[i] + 2 * xy[i + 1]);
  const auto check = [&](const auto& coordinates, RasterGrid grid, double tolerance) {
    const auto raster = same_on_each_space([&](auto exec) {
      const auto points = upload(exec, coordinates, 169, 2);
      const auto result = upload(exec, std::vector<double>(169), 13, 13);
      interpolate(exec, points, triangulate(exec, points), upload(exec, sums), grid, result, {-9});
      return download(exec, result);
    });
    double error = 0;
    for (int row = 0; row < 13; ++row) {
      for (int column = 0; column < 13; ++column) {
        const double expected = grid.x + column * grid.step_x + 2 * (grid.y + row * grid.step_y);
        error = std::max(error, std::fabs(raster[13 * row + column] - expected));
      }
    }
    return error < tolerance;
  };
  CHECK(check(xy, {0, 0, 0.1, 0.1}, 1e-14));
  CHECK(check(xy, {1.2, 1.2, -0.1, -0.1}, 1e-14));
  CHECK(check(std::vector<float>(xy.begin(), xy.end()), {1.2, 0, -0.1, 0.1}, 1e-6));
  CHECK(!check(xy, {1e-12, 0, 0.1, 0.1}, 1));
}

TEST_CASE("along a turned square's sides, values come from the nearest points", "[threads]") {
  constexpr int side = 21, fine = 61;
  std::vector<double> values(side * side);
  for (int i = 0; i < side * side; ++i) values[i] = i % 2;  // a checkerboard
  for (const double angle : {0.01, 0.3, 0.7854, 2.0}) {
    for (const double shift : {0.0, -0.4, 5e6}) {
      INFO("turned by " << angle << " and shifted by " << shift);
      const auto found = same_on_each_space([&](auto exec) {
        const auto points = upload_points(exec, turned_square(side, angle, shift));
        const auto result = upload(exec, std::vector<double>(fine * fine));
        interpolate(exec, points, triangulate(exec, points), upload(exec, values),
                    upload_points(exec, turned_square(fine, angle, shift)), result, {-9});
        return download(exec, result);
      });
      double error = 0;
      for (int k = 0; k < fine; ++k) {
        const double expected = 1 - std::abs(k % 6 - 3) / 3.0;
        for (const int i : {k, k * fine, k * fine + fine - 1, (fine - 1) * fine + k})
          error = std::max(error, std::fabs(found[i] - expected));
      }
      CHECK(error < 1e-6);
    }
  }
}

TEST_CASE("a hull edge that ends at twin points still takes the queries on it") {
  on_each_space([](auto exec) {
    const auto points =
        upload_points(exec, {0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0.5, 0.3, -0.2, 0.1 * 3, -0.2});
    const auto result = upload(exec, std::vector<double>(2));
    interpolate(exec, points, triangulate(exec, points), upload(exec, std::vector<double>(7, 1)),
                upload_points(exec, {0.1, -0.06666666666666668, 0.2, -0.13333333333333336}),
                result);
    for (const double value : download(exec, result)) CHECK_NEAR(value, 1, 1e-15);
  });
}

TEST_CASE("a no-data point far away has its cell and its weight") {
  constexpr double far = 3.4e38;
  on_each_space([&](auto exec) {
    const auto points = upload_points(exec, {-far, -far, -0.92, 0.33, -0.74, 0.62});
    const auto cells =
        voronoi(exec, points, triangulate(exec, points), {-2 * far, -2 * far, far, far});
    const auto areas = download(exec, cells.areas);
    CHECK(areas[0] == Approx(4.5 * far * far));
    CHECK(areas[1] + areas[2] == Approx(4.5 * far * far));

    const auto needle = upload_points(exec, {0.70710685189722577, 0.70710685189722566,
                                             0.70710687664596306, 0.70710687664596295, -far, -far});
    const auto mesh = triangulate(exec, needle);
    const auto corners = download(exec, mesh.triangles);
    const auto weights = download(exec, locate(exec, needle, mesh, needle).weights);
    for (int i = 0; i < 9; ++i) CHECK(weights[i] == (corners[i % 3] == i / 3));
  });
}
