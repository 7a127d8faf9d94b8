// Splits a noisy flag into its three colours by annealing.
#include <cstdio>
#include <quadriga/mrf.hpp>

namespace mrf = quadriga::mrf;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int height = 40, width = 60;
  const Kokkos::View<float***> image("image", height, width, 3);
  const Kokkos::View<float**> colors("colors", 3, 3);
  Kokkos::parallel_for(
      height * width * 3, KOKKOS_LAMBDA(int i) {
        const int channel = i % 3, x = i / 3 % width, y = i / 3 / width;
        const float noise = static_cast<float>(2654435761U * i * i >> 24) - 128;
        image(y, x, channel) = (x / 20 == channel ? 200 : 0) + noise;
        if (i < 3) colors(i, i) = 200;
      });

  const Kokkos::View<float***> costs("costs", height, width, 3);
  mrf::segmentation_costs(exec, image, colors, costs);
  const mrf::GridModel model(exec, costs, mrf::Pairwise{mrf::Pairwise::potts, 50});
  mrf::AnnealOptions options;
  options.sweeps = 200;
  const auto annealed = mrf::anneal(exec, model, options);
  std::printf("energy %g after %d sweeps\n", annealed.energy[0], annealed.sweeps);

  const auto labels = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), annealed.labels);
  return labels(0, 20, 10) == 0 && labels(0, 20, 30) == 1 && labels(0, 20, 50) == 2 ? 0 : 1;
}
