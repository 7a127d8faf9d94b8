// Samples the posterior of a noisy grey image, to learn how sure each restored pixel is.
#include <cstdio>
#include <quadriga/mrf.hpp>

namespace mrf = quadriga::mrf;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int size = 24, levels = 16;
  const Kokkos::View<std::uint8_t**> image("image", size, size);
  Kokkos::parallel_for(
      size * size, KOKKOS_LAMBDA(int i) {
        image(i / size, i % size) = (i % size < size / 2 ? 3 : 10) + (2654435761U * i >> 16) % 3;
      });

  const Kokkos::View<float***> costs("costs", size, size, levels);
  mrf::denoising_costs(exec, image, costs);
  const mrf::GridModel model(exec, costs, mrf::Pairwise{mrf::Pairwise::quadratic, 1, 4});
  mrf::SampleOptions options;
  options.chains = 4;
  options.sweeps = 400;
  options.marginals = true;
  const auto samples = mrf::sample(exec, model, options);
  if (!samples.diagnostics[0].mixed()) return 1;  // the marginals could be far off

  const auto marginals =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), samples.marginals);
  std::printf("pixel (5, 5) is 4 with probability %.2f\n", marginals(0, 5, 5, 4));
  return marginals(0, 5, 5, 4) > 0.5 ? 0 : 1;
}
