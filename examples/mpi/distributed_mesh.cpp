// Each rank holds a strip of a grid; together they triangulate all of it.
#include <cstdio>
#include <quadriga/mpi/delaunay.hpp>

constexpr int side = 200;

bool triangulate_strips(int rank, int ranks) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double* [2]> points("points", side * side);
  Kokkos::parallel_for(
      "strip", side * side, KOKKOS_LAMBDA(int i) {
        const int row = rank * side + i / side;
        points(i, 0) = i % side;
        points(i, 1) = row;
      });

  const auto part = quadriga::mpi::triangulate(exec, MPI_COMM_WORLD, points);
  std::printf("rank %d has %zu of %lld triangles and sent %lld bytes\n", rank,
              part.triangles.extent(0), static_cast<long long>(part.global_triangles),
              static_cast<long long>(part.bytes_sent));
  return part.global_triangles == 2 * (side - 1) * (ranks * side - 1);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Kokkos::initialize(argc, argv);
  const bool is_whole = triangulate_strips(rank, ranks);
  Kokkos::finalize();
  MPI_Finalize();
  return is_whole ? 0 : 1;
}
