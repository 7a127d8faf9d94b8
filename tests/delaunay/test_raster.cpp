// A raster is drawn by triangle, and queries are found by walking. Each checks the other.
#include <algorithm>

#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

/// Returns the number of pixels that have a value.
std::int64_t check_against_queries(const std::vector<double>& xy, RasterGrid grid, int rows,
                                   int columns) {
  constexpr double outside = -99;
  std::vector<double> heights = planar_points("uniform", static_cast<int>(xy.size()), 3), places;
  heights.resize(xy.size() / 2);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column)
      places.insert(places.end(), {grid.x + column * grid.step_x, grid.y + row * grid.step_y});
  }
  const std::vector<double> drawn = same_on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto mesh = triangulate(exec, points);
    const auto values = upload(exec, heights);
    const std::vector<double> blank(places.size() / 2);
    const auto raster = upload(exec, blank, rows, columns);
    const auto walked = upload(exec, blank);
    interpolate(exec, points, mesh, values, grid, raster, {outside});
    interpolate(exec, points, mesh, values, upload_points(exec, places), walked, {outside});
    CHECK(same_bits(download(exec, raster), download(exec, walked)));
    return download(exec, raster);
  });
  return std::count_if(drawn.begin(), drawn.end(), [](double value) { return value != outside; });
}

}  // namespace

TEST_CASE("a raster over thin triangles has the values of its pixels' queries", "[threads]") {
  for (const char* shape : {"uniform", "tracks", "polygon_outline", "wheel", "spokes",
                            "slanted_lines", "lattice_lines"}) {
    INFO(shape);
    const std::vector<double> xy = planar_points(shape, 1500);
    CHECK(check_against_queries(xy, {-1.0625, 1.0625, 1.0 / 64, -1.0 / 32}, 70, 140) > 1000);
    CHECK(check_against_queries(xy, {0.25, 0.5, 0x1p-40, 0x1p-20}, 30, 30) == 900);
    CHECK(check_against_queries(xy, {-1.0625, 0.5, 0x1p-10, 1}, 1, 2200) > 100);
  }
}

TEST_CASE("a few triangles fill a large raster", "[threads]") {
  CHECK(check_against_queries({0, 0, 256, 0, 0, 256}, {}, 300, 300) == 257 * 258 / 2);
}

TEST_CASE("a raster's steps may be zero") {
  const std::vector<double> xy = planar_points("uniform", 100);
  CHECK(check_against_queries(xy, {0.5, 0.5, 0, 0}, 5, 7) == 35);
  CHECK(check_against_queries(xy, {0.5, 0.5, 0.125, 0}, 3, 9) == 12);
  CHECK(check_against_queries(xy, {2, 0.5, 0, 0.01}, 5, 7) == 0);
}

TEST_CASE("a no-data point far away leaves the tile's raster right", "[threads]") {
  std::vector<double> xy = planar_points("uniform", 1500);
  xy.insert(xy.end(), {-3.4e38, -3.4e38});
  CHECK(check_against_queries(xy, {-0.25, -0.25, 1.0 / 64, 1.0 / 64}, 96, 96) > 64 * 64);
  for (std::size_t i = 0; i < xy.size(); i += 40) xy[i] = -0x1p127;
  CHECK(check_against_queries(xy, {-0.25, -0.25, 1.0 / 64, 1.0 / 64}, 96, 96) > 64 * 64);
  CHECK(check_against_queries(xy, {-0x1p127, 0, 0x1p121, 1.0 / 64}, 64, 65) > 60 * 64);
}
