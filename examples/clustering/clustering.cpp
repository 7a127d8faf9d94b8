// Clusters five cells of one module and prints where the clusters are.
#include <cstdio>
#include <quadriga/clustering.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<int*> module("module", 5), channel0("channel0", 5), channel1("channel1", 5);
  const Kokkos::View<float*> value("value", 5);
  Kokkos::parallel_for(
      "fill", 5, KOKKOS_LAMBDA(int i) {
        channel0(i) = channel1(i) = i < 3 ? i : 10 + i;  // two diagonal tracks
        value(i) = 1.0F + i;
      });

  quadriga::ClusterOptions options;
  options.min_size = 2;
  const quadriga::Cells cells(exec, module, channel0, channel1, value);
  const auto clusters = quadriga::find_clusters(exec, cells, options);

  const auto found =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), clusters.measurements);
  for (std::size_t c = 0; c < found.size(); ++c)
    std::printf("%d cells at (%.2f, %.2f)\n", found(c).size, found(c).centre[0],
                found(c).centre[1]);
  return found.size() == 2 ? 0 : 1;
}
