#pragma once

#include <cstdint>
#include <quadriga/backends/atomics.hpp>

namespace quadriga::detail {

/// Reads an integer that other threads update atomically, and may return an older value. A GPU can
/// so answer from its first-level cache, which an atomic load has to pass.
template <class Space, class T>
QUADRIGA_INLINE T cached_load(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldca(address);
#else
  return Atomic<Space>::load(address);
#endif
}

/// Reads a value that will not be needed again soon, so that a GPU's caches drop it first.
QUADRIGA_INLINE float streamed_load(const float* address) {
#ifdef __CUDA_ARCH__
  return __ldcs(address);
#else
  return *address;
#endif
}

}  // namespace quadriga::detail
