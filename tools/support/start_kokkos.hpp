#pragma once

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <thread>

namespace quadriga::support {

/// Starts Kokkos for one of the project's programs; 0 threads leaves the choice to Kokkos.
inline void start_kokkos(int threads) {
#ifdef KOKKOS_ENABLE_THREADS  // which would choose one thread, unless it has hwloc
  if (threads == 0 && !std::getenv("KOKKOS_NUM_THREADS"))
    threads = static_cast<int>(std::thread::hardware_concurrency());
#endif
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (threads > 0) settings.set_num_threads(threads);
#else
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
  if (threads > 0) settings.num_threads = threads;
#endif
  Kokkos::initialize(settings);
}

}  // namespace quadriga::support
