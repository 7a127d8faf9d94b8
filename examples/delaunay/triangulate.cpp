// clang-format off
#include <cstdio>
#include <quadriga/delaunay.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double* [2]> points("points", 1000000);
  Kokkos::parallel_for(points.extent(0), KOKKOS_LAMBDA(int i) {
    points(i, 0) = sqrt(i + 0.5) * cos(2.39996 * i);
    points(i, 1) = sqrt(i + 0.5) * sin(2.39996 * i);
  });
  const auto mesh = quadriga::triangulate(exec, points);  // mesh.triangles is a (t, 3) View
  std::printf("%zu triangles\n", mesh.triangles.extent(0));
  return quadriga::validate(exec, points, mesh).valid ? 0 : 1;
}
