// Run-length decoding, eight values at a time and without a branch.
#pragma once

#include <quadriga/backends/math.hpp>

#ifdef QUADRIGA_OVERRIDES_AVX2
#include <quadriga/backends/x86/expand.hpp>
#endif

namespace quadriga::detail {
namespace portable {

/// out[0] is values[0], and out[k] moves on to the next value if bit k - 1 of `steps` is set. Where
/// bit k of `kept` is not, out[k] is -1. May read eight values.
inline void expand_eight(const std::int32_t* values, unsigned steps, unsigned kept,
                         std::int32_t* out) {
  for (int k = 0; k < 8; values += steps >> k & 1, ++k)
    out[k] = *values | (static_cast<std::int32_t>(kept >> k & 1) - 1);
}

}  // namespace portable

using native::expand_eight;

}  // namespace quadriga::detail
