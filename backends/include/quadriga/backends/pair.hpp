// Two numbers that go through the same arithmetic: a vector register on a host.
#pragma once

#include <quadriga/backends/math.hpp>

namespace quadriga::detail {

#ifdef QUADRIGA_DEVICE_PASS
template <class T>
struct Pair {
  T lanes[2];

  QUADRIGA_INLINE T operator[](int lane) const { return lanes[lane]; }
  QUADRIGA_INLINE Pair operator+(Pair b) const { return {lanes[0] + b[0], lanes[1] + b[1]}; }
  QUADRIGA_INLINE Pair operator-(Pair b) const { return {lanes[0] - b[0], lanes[1] - b[1]}; }
  QUADRIGA_INLINE Pair operator*(Pair b) const { return {lanes[0] * b[0], lanes[1] * b[1]}; }
};

using IntPair = Pair<std::int32_t>;
using DoublePair = Pair<double>;
#else
using IntPair = std::int32_t __attribute__((vector_size(8)));
using DoublePair = double __attribute__((vector_size(16)));
#endif

template <class Pair>
QUADRIGA_INLINE Pair min_each(Pair a, Pair b) {
  return Pair{min(a[0], b[0]), min(a[1], b[1])};
}
template <class Pair>
QUADRIGA_INLINE Pair max_each(Pair a, Pair b) {
  return Pair{max(a[0], b[0]), max(a[1], b[1])};
}

QUADRIGA_INLINE DoublePair twice(double value) { return DoublePair{value, value}; }

QUADRIGA_INLINE DoublePair to_doubles(IntPair pair) {
  return DoublePair{static_cast<double>(pair[0]), static_cast<double>(pair[1])};
}

}  // namespace quadriga::detail
