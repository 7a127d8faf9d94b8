// A terrain raster from LiDAR ground returns in raw UTM coordinates.
#include <cmath>
#include <cstdio>
#include <quadriga/delaunay.hpp>
#include <random>

namespace {

double true_height(double east, double north) {
  return 120 + 15 * std::sin((east - 500000) / 90) * std::cos((north - 5200000) / 70);
}

double largest_error() {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double* [3]> returns("returns", 200000);  // east, north, height
  const auto scan = Kokkos::create_mirror_view(returns);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> metres(0, 500);
  for (int i = 0; i < returns.extent_int(0); ++i) {
    scan(i, 0) = 500000 + metres(random);
    scan(i, 1) = 5200000 + metres(random);
    scan(i, 2) = true_height(scan(i, 0), scan(i, 1));
  }
  Kokkos::deep_copy(returns, scan);

  const auto points = Kokkos::subview(returns, Kokkos::ALL, std::pair(0, 2));
  const auto heights = Kokkos::subview(returns, Kokkos::ALL, 2);
  const auto mesh = quadriga::triangulate(exec, points);

  const quadriga::RasterGrid grid{500010, 5200490, 1, -1};  // 1 m pixels, north up
  const Kokkos::View<double**> terrain("terrain", 480, 480);
  quadriga::interpolate(exec, points, mesh, heights, grid, terrain);

  const auto raster = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), terrain);
  double largest = 0;
  for (int row = 0; row < 480; ++row) {
    for (int column = 0; column < 480; ++column) {
      const double error =
          std::fabs(raster(row, column) - true_height(grid.x + column, grid.y - row));
      if (!(error <= largest)) largest = error;
    }
  }
  std::printf("%zu triangles; the raster is within %.3f m\n", mesh.triangles.extent(0), largest);
  return largest;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return largest_error() < 0.05 ? 0 : 1;
}
