// A periodic volume, an image with diagonal neighbours, and a mesh whose faces choose among views.
#include <cstdio>
#include <quadriga/mrf.hpp>

int main(int argc, char** argv) {
  namespace mrf = quadriga::mrf;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int height = 8, width = 8, faces = 4;
  const mrf::Pairwise potts{mrf::Pairwise::potts, 1};

  // Only the first site prefers label 1.
  const Kokkos::View<float****> costs("costs", 4, 4, 4, 2);
  const Kokkos::View<float**> pixel_costs("pixel_costs", height * width, 2);
  Kokkos::parallel_for(
      height * width, KOKKOS_LAMBDA(int i) {
        costs(i / 16, i / 4 % 4, i % 4, i == 0 ? 0 : 1) = pixel_costs(i, i == 0 ? 0 : 1) = 10;
      });

  // A ring of faces. Each is seen by a view of its own, and a little worse by view 60,000.
  const Kokkos::View<int*> starts("starts", faces + 1), views("views", 2 * faces);
  const Kokkos::View<float*> view_costs("view_costs", 2 * faces);
  const Kokkos::View<int**> adjacent_faces("adjacent_faces", faces, 2);
  Kokkos::parallel_for(
      faces, KOKKOS_LAMBDA(int face) {
        starts(face + 1) = 2 * face + 2;
        views(2 * face) = adjacent_faces(face, 0) = face;
        views(2 * face + 1) = 60000;
        view_costs(2 * face + 1) = 0.5F;
        adjacent_faces(face, 1) = (face + 1) % faces;
      });

  const mrf::VolumeModel torus(exec, costs, potts, mrf::Periodic{true, true, true});

  const auto diagonal = mrf::grid_neighbours(exec, height, width, 8);
  mrf::GraphModel image(exec, pixel_costs, diagonal.edges, potts);
  image.set_weights(exec, diagonal.weights);

  const mrf::LabelLists lists{starts, views, view_costs};
  const mrf::GraphModel mesh(exec, lists, adjacent_faces, potts);

  const double of_torus = mrf::minimize(exec, torus).energy[0],
               of_mesh = mrf::minimize(exec, mesh).energy[0];
  std::printf("torus %g, image %g, mesh %g\n", of_torus, mrf::minimize(exec, image).energy[0],
              of_mesh);
  return of_torus == 6 && of_mesh == 2 ? 0 : 1;
}
