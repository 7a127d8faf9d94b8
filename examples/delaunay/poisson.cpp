// Solves -div grad u = f on a plate with two round holes, by linear finite elements and conjugate
// gradients. u = sin(2x) cos(3y) is given on the boundary. The error must fall with the square of
// the spacing, which is as fast as the triangles' area.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>
#include <cmath>
#include <cstdio>
#include <quadriga/delaunay.hpp>
#include <quadriga/sparse/delaunay.hpp>

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Kokkos::View<double*>;

quadriga::Mesh<Space> mesh_plate(const Space& exec, double max_area) {
  constexpr int sides = 24;  // of a hole
  const Kokkos::View<double*[2]> points("points", 4 + 2 * sides), holes("holes", 2);
  const Kokkos::View<int* [2]> segments("segments", points.extent(0));
  Kokkos::parallel_for(
      "outline", points.extent(0), KOKKOS_LAMBDA(int i) {
        const int hole = (i - 4) / sides, k = (i - 4) % sides;
        const double x = 0.5 + hole, y = 0.5, angle = 2 * M_PI * k / sides;
        points(i, 0) = i < 4 ? 2 * (i == 1 || i == 2) : x + 0.2 * cos(angle);
        points(i, 1) = i < 4 ? i >= 2 : y + 0.2 * sin(angle);
        segments(i, 0) = i, segments(i, 1) = i < 4 ? (i + 1) % 4 : i - k + (k + 1) % sides;
        if (k == 0) holes(hole, 0) = x, holes(hole, 1) = y;
      });

  quadriga::Constraints<Space> plate;
  plate.segments = segments;
  plate.cover = quadriga::Cover::enclosed;
  plate.holes = holes;
  plate.quality = {30, max_area};
  return quadriga::triangulate_constrained(exec, points, plate);
}

void zero_on(const Kokkos::View<const int*>& boundary, const Vector& vector) {
  Kokkos::parallel_for(
      "boundary", boundary.size(), KOKKOS_LAMBDA(int i) { vector(boundary(i)) = 0; });
}

double error_in_l2(double max_area) {
  const Space exec;
  const auto mesh = mesh_plate(exec, max_area);
  const auto stiffness = quadriga::cotangent_laplacian(exec, mesh.vertices, mesh);
  const auto boundary = quadriga::boundary_loops(exec, mesh.vertices, mesh).vertices;

  const auto xy = mesh.vertices;
  const auto triangles = mesh.triangles;
  const int n = xy.extent_int(0);
  const Vector mass("mass", n), exact("exact", n), error("e", n), residual("r", n),
      direction("p", n), image("Ap", n);
  Kokkos::parallel_for(
      "mass", triangles.extent(0), KOKKOS_LAMBDA(int t) {
        const int a = triangles(t, 0), b = triangles(t, 1), c = triangles(t, 2);
        const double area = ((xy(b, 0) - xy(a, 0)) * (xy(c, 1) - xy(a, 1)) -
                             (xy(c, 0) - xy(a, 0)) * (xy(b, 1) - xy(a, 1))) /
                            2;
        for (int k = 0; k < 3; ++k) Kokkos::atomic_add(&mass(triangles(t, k)), area / 3);
      });
  Kokkos::parallel_for(
      "load", n, KOKKOS_LAMBDA(int i) {
        exact(i) = sin(2 * xy(i, 0)) * cos(3 * xy(i, 1));
        residual(i) = 13 * exact(i) * mass(i);
      });

  // The unknown is the solution less the exact one, which is 0 on the boundary.
  KokkosSparse::spmv("N", -1.0, stiffness, exact, 1.0, residual);
  zero_on(boundary, residual);
  double norm = KokkosBlas::dot(residual, residual), old_norm = norm;
  for (int iteration = 0; iteration < n && norm > 1e-20; ++iteration) {
    KokkosBlas::axpby(1.0, residual, norm / old_norm, direction);
    KokkosSparse::spmv("N", 1.0, stiffness, direction, 0.0, image);
    zero_on(boundary, image);
    const double step = norm / KokkosBlas::dot(direction, image);
    KokkosBlas::axpby(step, direction, 1.0, error);
    KokkosBlas::axpby(-step, image, 1.0, residual);
    old_norm = std::exchange(norm, KokkosBlas::dot(residual, residual));
  }
  double squared = 0;
  Kokkos::parallel_reduce(
      "error", n, KOKKOS_LAMBDA(int i, double& sum) { sum += mass(i) * error(i) * error(i); },
      squared);
  std::printf("%5d vertices: error %.2e\n", n, std::sqrt(squared));
  return std::sqrt(squared);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double coarse = error_in_l2(2e-3), fine = error_in_l2(2e-3 / 16);
  const double order = std::log(coarse / fine) / std::log(4);
  std::printf("order %.2f\n", order);
  return order > 1.8 ? 0 : 1;
}
