// Lloyd's relaxation on a torus: each point moves to its cell's centroid, and the cells even out.
#include <Kokkos_Random.hpp>
#include <cstdio>
#include <quadriga/delaunay.hpp>

using Space = Kokkos::DefaultExecutionSpace;

/// The areas' variance over the square of their mean.
double unevenness(const Kokkos::View<const double*>& areas) {
  const double n = areas.extent_int(0);
  double squares = 0;
  Kokkos::parallel_reduce(
      "squares", areas.extent(0), KOKKOS_LAMBDA(int i, double& sum) { sum += areas(i) * areas(i); },
      squares);
  return n * squares - 1;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Space exec;
  const quadriga::ResultView<double* [2], Space> points("points", 2000);
  Kokkos::fill_random(points, Kokkos::Random_XorShift64_Pool<Space>(1), 1.0);

  const quadriga::PeriodicBox torus{{0, 0, 1, 1}};
  quadriga::Mesh<Space> mesh;
  quadriga::VoronoiFaces<Space> cells;
  quadriga::Workspace<Space> workspace;
  for (int step = 0; step <= 50; ++step) {
    quadriga::triangulate_periodic(exec, points, torus, mesh, {}, workspace);
    quadriga::voronoi_faces(exec, points, mesh, torus.box, cells, workspace);
    Kokkos::deep_copy(exec, points, cells.centroids);
    if (step % 10 == 0) std::printf("step %2d: unevenness %.4f\n", step, unevenness(cells.areas));
  }
  return unevenness(cells.areas) < 0.02 ? 0 : 1;
}
