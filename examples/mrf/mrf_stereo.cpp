// Finds the disparity of a random-dot stereogram in which a square floats before a wall.
#include <cstdio>
#include <quadriga/mrf.hpp>

namespace mrf = quadriga::mrf;

constexpr int size = 96, disparities = 8;

KOKKOS_INLINE_FUNCTION std::uint8_t dot(int y, int x) {
  return (y * 7919U + x * x * 104729U + x * y * 31U) % 251;
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<std::uint8_t**> left("left", size, size), right("right", size, size);
  Kokkos::parallel_for(
      size * size, KOKKOS_LAMBDA(int i) {
        const int y = i / size, x = i % size;
        left(y, x) = dot(y, x - (y / 32 == 1 && x / 32 == 1 ? 5 : 1));
        right(y, x) = dot(y, x);
      });

  const Kokkos::View<float***> costs("costs", size, size, disparities);
  mrf::stereo_costs(exec, left, right, costs);
  const mrf::GridModel model(exec, costs, mrf::Pairwise{mrf::Pairwise::linear, 20, 2});
  const auto best = mrf::minimize(exec, model);
  std::printf("energy %g, and none is below %g\n", best.energy[0], best.lower_bound[0]);

  const auto labels = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), best.labels);
  return labels(0, 48, 48) == 5 && labels(0, 16, 48) == 1 ? 0 : 1;
}
