// Finds the droplets of a periodic box, one of which lies across a face.
#include <cstdio>
#include <quadriga/clustering.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  constexpr int side = 32;
  const Kokkos::View<float***> density("density", side, side, side);
  Kokkos::parallel_for(
      "fill", side * side * side, KOKKOS_LAMBDA(int i) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        const int across = (x + 8) % 16 - 8;  // from the nearest of x = 0, 16 and 32
        density(z, y, x) = 1.0F / static_cast<float>(1 + across * across + (y - 9) * (y - 9) +
                                                     (z - 20) * (z - 20));
      });

  quadriga::ClusterOptions options;
  options.min_value = 0.05F;
  options.periodic[0] = true;
  const auto droplets = quadriga::find_volume_clusters(exec, density, options);

  const auto found =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), droplets.measurements);
  for (int c = 0; c < droplets.count; ++c)
    std::printf("mass %.2f at (%.1f, %.1f, %.1f)\n", found(c).charge, found(c).centre[0],
                found(c).centre[1], found(c).centre[2]);
  return droplets.count == 2 ? 0 : 1;
}
