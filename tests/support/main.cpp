#include "start_kokkos.hpp"

namespace quadriga::test {
int run_catch(int argc, char** argv);
}

int main(int argc, char** argv) {
  quadriga::support::start_kokkos(0);
  const int status = quadriga::test::run_catch(argc, argv);
  Kokkos::finalize();
  return status;
}
