// Fast arithmetic whose last bits differ between backends. It may only feed a filter that allows
// for its error and falls back on exact arithmetic.
#pragma once

#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail {

/// 1 / value within 2^-23 of it, if both are normal floats.
QUADRIGA_INLINE float estimate_inverse(float value) {
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  return inverse;
#else
  return 1 / value;
#endif
}

}  // namespace quadriga::detail
