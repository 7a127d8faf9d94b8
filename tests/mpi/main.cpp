// Tests here use CHECK, not REQUIRE: a rank that left a test early would leave the others waiting.
#include <mpi.h>

#include <quadriga/backends/runtime.hpp>

namespace quadriga::test {
int run_catch(int argc, char** argv);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  quadriga::detail::initialize_kokkos(2);
  const int status = quadriga::test::run_catch(argc, argv);
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
