// Prints a digest of each algorithm's result, which no flag of this project may change.
#include <iostream>
#include <quadriga/delaunay.hpp>
#include <quadriga/version.hpp>
#include <random>
#include <string_view>
#ifdef WITH_clustering
#include <quadriga/clustering.hpp>
#endif
#ifdef WITH_depth
#include <quadriga/depth.hpp>
#endif
#ifdef WITH_mrf
#include <quadriga/mrf.hpp>
#endif
#ifdef WITH_mpi
#include <quadriga/mpi/delaunay.hpp>
#endif
#ifdef WITH_io
#include <quadriga/io/planar.hpp>
#endif

static_assert(QUADRIGA_VERSION >= 10000);

namespace {

/// Whole numbers below `limit` times `unit`: one rounding, whatever the flags.
template <class Data, class Value, class... Extents>
auto random_view(unsigned limit, Value unit, Extents... extents) {
  static std::mt19937 random(1);
  Kokkos::View<Data, Kokkos::HostSpace> view("input", extents...);
  for (std::size_t i = 0; i < view.size(); ++i)
    view.data()[i] = static_cast<Value>(random() % limit) * unit;
  return view;
}

template <class View>
void print_digest(const char* name, const View& view) {
  const std::string_view bytes(reinterpret_cast<const char*>(view.data()),
                               view.size() * sizeof(*view.data()));
  std::cout << name << ' ' << view.size() << ' ' << std::hash<std::string_view>()(bytes) << '\n';
}

bool run() {
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto points = random_view<double* [2]>(60, 0.1, 3000);
  const auto mesh = quadriga::triangulate(exec, points);
  print_digest("delaunay", mesh.triangles);
  print_digest("voronoi", quadriga::voronoi(exec, points, mesh, {0, 0, 5, 5}).areas);
#ifdef WITH_clustering
  print_digest(
      "clustering",
      quadriga::find_image_clusters(exec, random_view<float**>(2, 0.3F, 90, 90)).measurements);
#endif
#ifdef WITH_depth
  const quadriga::Viewpoint viewpoint{{64, 48, 30.3, 30.3, 0, 0}, {}};
  print_digest(
      "depth",
      quadriga::render_depth(exec, random_view<float* [3]>(999, 0.01F, 9000), viewpoint).depth);
#endif
#ifdef WITH_mrf
  const quadriga::mrf::GridModel model(
      exec, random_view<float***>(999, 0.1F, 30, 40, 8),
      quadriga::mrf::Pairwise{quadriga::mrf::Pairwise::linear, 9, 3});
  print_digest("mrf", quadriga::mrf::anneal(exec, model, {{40}}).energies);
#endif
#ifdef WITH_mpi
  MPI_Init(nullptr, nullptr);
  print_digest("mpi", quadriga::mpi::triangulate(exec, MPI_COMM_SELF, points).triangles);
  MPI_Finalize();
#endif
#ifdef WITH_io
  print_digest("io", quadriga::io::parse_planar_points("0.1;0.2", "text").values);
#endif
  std::cout << "version " << quadriga::build_info().version << '\n';
  return mesh.triangles.size() > 0 && quadriga::validate(exec, points, mesh).valid;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run() ? 0 : 1;
}
