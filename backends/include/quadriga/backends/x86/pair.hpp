// A pair in one SSE register.
#pragma once

#include <cstdint>
#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail::native {

using IntPair = std::int32_t __attribute__((vector_size(8)));
using DoublePair = double __attribute__((vector_size(16)));

template <class Pair>
QUADRIGA_INLINE Pair min_each(Pair a, Pair b) {
  return a < b ? a : b;
}
template <class Pair>
QUADRIGA_INLINE Pair max_each(Pair a, Pair b) {
  return a > b ? a : b;
}

}  // namespace quadriga::detail::native
