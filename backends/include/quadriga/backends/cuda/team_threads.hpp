#pragma once

namespace quadriga::detail::native {

/// Shared memory has no cache before it, and takes no load that names one.
template <>
QUADRIGA_INLINE std::int32_t cached_load<TeamThreads>(const std::int32_t* address) {
  return Atomic<TeamThreads>::load(address);
}

}  // namespace quadriga::detail::native
