// Solves -div grad u = f on the unit square with u = 0 on its border, by conjugate gradients, and
// checks that the error against u = sin(pi x) sin(pi y) falls with the square of the spacing.
#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>
#include <cmath>
#include <cstdio>
#include <quadriga/delaunay.hpp>
#include <quadriga/sparse/delaunay.hpp>
#include <random>

using Vector = Kokkos::View<double*>;
using Points = Kokkos::View<double* [2]>;

KOKKOS_INLINE_FUNCTION double solution(double x, double y) { return sin(M_PI * x) * sin(M_PI * y); }

Points jittered_grid(int side) {
  Points points("points", side * side);
  const auto host = Kokkos::create_mirror_view(points);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> jitter(-0.3, 0.3);
  for (int i = 0; i < side * side; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      const int step = axis == 0 ? i % side : i / side;
      host(i, axis) = (step + (step % (side - 1) == 0 ? 0 : jitter(random))) / (side - 1);
    }
  }
  Kokkos::deep_copy(points, host);
  return points;
}

void zero_on(const Kokkos::View<const int*>& hull, const Vector& vector) {
  Kokkos::parallel_for(
      "border", hull.size(), KOKKOS_LAMBDA(int i) { vector(hull(i)) = 0; });
}

double root_mean_square_error(int side) {
  const Kokkos::DefaultExecutionSpace exec;
  const Points points = jittered_grid(side);
  const int n = points.extent_int(0);

  const auto mesh = quadriga::triangulate(exec, points);
  const auto stiffness = quadriga::cotangent_laplacian(exec, points, mesh);
  const auto areas = quadriga::voronoi(exec, points, mesh, {0, 0, 1, 1}).areas;

  const Vector exact("exact", n), u("u", n), residual("r", n), direction("p", n), image("Ap", n);
  Kokkos::parallel_for(
      "load", n, KOKKOS_LAMBDA(int i) {
        exact(i) = solution(points(i, 0), points(i, 1));
        residual(i) = 2 * M_PI * M_PI * exact(i) * areas(i);
      });
  zero_on(mesh.hull, residual);
  double norm = KokkosBlas::dot(residual, residual), old_norm = norm;
  for (int iteration = 0; iteration < n && norm > 1e-20; ++iteration) {
    KokkosBlas::axpby(1.0, residual, norm / old_norm, direction);
    KokkosSparse::spmv("N", 1.0, stiffness, direction, 0.0, image);
    zero_on(mesh.hull, image);
    const double step = norm / KokkosBlas::dot(direction, image);
    KokkosBlas::axpby(step, direction, 1.0, u);
    KokkosBlas::axpby(-step, image, 1.0, residual);
    old_norm = std::exchange(norm, KokkosBlas::dot(residual, residual));
  }
  KokkosBlas::axpby(-1.0, exact, 1.0, u);
  const double error = std::sqrt(KokkosBlas::dot(u, u) / n);
  std::printf("%5d points: error %.2e\n", n, error);
  return error;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double coarse = root_mean_square_error(21), fine = root_mean_square_error(81);
  return fine < 2e-4 && fine < coarse / 10 ? 0 : 1;
}
