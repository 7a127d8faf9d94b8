// Clusters a run of hits in chunks that cut through its clusters.
#include <cstdio>
#include <quadriga/clustering.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  constexpr int chunk_size = 1000, chunks = 6;
  const Kokkos::View<int*> chip("chip", chunk_size), x("x", chunk_size), y("y", chunk_size);
  const Kokkos::View<float*> charge("charge", chunk_size);
  const Kokkos::View<std::int64_t*> ticks("ticks", chunk_size);
  const auto chunk = quadriga::Cells(exec, chip, x, y, charge).set_times(ticks);

  quadriga::ClusterOptions options;
  options.time_window = 192;
  quadriga::ClusterStream stream(exec, options, /*max_disorder=*/5000);
  std::size_t clusters = 0;
  for (int first = 0; first < chunks * chunk_size; first += chunk_size) {
    Kokkos::parallel_for(
        "read_out", chunk_size, KOKKOS_LAMBDA(int i) {
          const int particle = (first + i) / 3, hit = (first + i) % 3;  // each lights three pixels
          x(i) = particle * 37 % 250 + hit;
          y(i) = particle * 91 % 256;
          charge(i) = 20;
          ticks(i) = 400 * particle - 30 * hit;
        });
    clusters += stream.push(exec, chunk).measurements.size();
  }
  clusters += stream.finish(exec).measurements.size();

  std::printf("%zu clusters\n", clusters);
  return 3 * clusters == std::size_t{chunks} * chunk_size ? 0 : 1;
}
