// Calls into the Kokkos runtime whose spelling depends on its version, or may come to.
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

/// A policy whose closure travels as a kernel argument: a large one would otherwise wait for the
/// device's shared constant buffer.
template <class Policy>
auto lightweight(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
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

/// Before 3.7 Kokkos sees a reducer's `join` only if its arguments are volatile, and else adds.
#if KOKKOS_VERSION < 30700
template <class T>
using Joined = volatile T;
#else
template <class T>
using Joined = T;
#endif

inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

}  // namespace quadriga::detail
