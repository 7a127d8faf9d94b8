#pragma once

#include <quadriga/backends/spaces.hpp>
#include <string>

namespace quadriga::detail {

/// The GPU that the default instance runs on; "none" in a build without one.
inline std::string gpu_name() {
#ifdef KOKKOS_ENABLE_CUDA
  return Kokkos::Cuda().cuda_device_prop().name;
#else
  return "none";
#endif
}

}  // namespace quadriga::detail
