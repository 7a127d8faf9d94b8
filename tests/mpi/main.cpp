// Tests here use CHECK, not REQUIRE: a rank that left a test early would leave the others waiting.
#include <mpi.h>

#include <cstdlib>
#include <vector>

#include "start_kokkos.hpp"

namespace quadriga::test {
int run_catch(int argc, char** argv);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  quadriga::support::start_kokkos(2);
  std::vector<char*> arguments(argv, argv + argc);
  if (char* const filter = std::getenv("QUADRIGA_TEST_FILTER")) arguments.push_back(filter);
  const int status =
      quadriga::test::run_catch(static_cast<int>(arguments.size()), arguments.data());
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
