#include <quadriga/backends/runtime.hpp>

#include "program.hpp"

namespace quadriga::cli {

KokkosRuntime::KokkosRuntime(int threads) { detail::initialize_kokkos(threads); }
KokkosRuntime::~KokkosRuntime() { Kokkos::finalize(); }

}  // namespace quadriga::cli
