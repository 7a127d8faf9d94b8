#include "program.hpp"
#include "start_kokkos.hpp"

namespace quadriga::cli {

KokkosRuntime::KokkosRuntime(int threads) { support::start_kokkos(threads); }
KokkosRuntime::~KokkosRuntime() { Kokkos::finalize(); }

}  // namespace quadriga::cli
