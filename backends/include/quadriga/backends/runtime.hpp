// Calls into the Kokkos runtime whose spelling depends on its version.
#pragma once

#include <quadriga/backends/spaces.hpp>
#include <string>

namespace quadriga::detail {

/// Waits for the work on this instance, and for no other.
template <class Space>
void fence(const Space& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// A profiling region that lasts as long as the object.
class Region {
 public:
  explicit Region(const char* label) : open_(Kokkos::Tools::profileLibraryLoaded()) {
    if (open_) Kokkos::Profiling::pushRegion(label);
  }
  ~Region() {
    if (open_) Kokkos::Profiling::popRegion();
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

 private:
  bool open_;
};

inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

/// Starts Kokkos for one of the project's programs; 0 threads leaves the choice to Kokkos.
inline void initialize_kokkos(int threads) {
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

}  // namespace quadriga::detail
