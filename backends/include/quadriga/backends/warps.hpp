// How many threads of a space move in lockstep, and how many such groups run at once.
#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

template <class Space>
inline constexpr int warp_size = is_gpu<Space> ? 32 : 1;

/// The warps of a register-hungry kernel that are resident together.
template <class Space>
int resident_warps(const Space& exec) {
  return is_gpu<Space> ? exec.concurrency() / (4 * warp_size<Space>) : exec.concurrency();
}

}  // namespace quadriga::detail
