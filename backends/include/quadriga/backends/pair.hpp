// Two numbers that go through the same arithmetic.
#pragma once

#include <quadriga/backends/math.hpp>

#ifdef QUADRIGA_OVERRIDES_X86
#include <quadriga/backends/x86/pair.hpp>
#endif

namespace quadriga::detail {
namespace portable {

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

template <class T>
QUADRIGA_INLINE Pair<T> min_each(Pair<T> a, Pair<T> b) {
  return {min(a[0], b[0]), min(a[1], b[1])};
}
template <class T>
QUADRIGA_INLINE Pair<T> max_each(Pair<T> a, Pair<T> b) {
  return {max(a[0], b[0]), max(a[1], b[1])};
}

}  // namespace portable

using native::IntPair, native::DoublePair, native::min_each, native::max_each;

QUADRIGA_INLINE DoublePair twice(double value) { return DoublePair{value, value}; }

QUADRIGA_INLINE DoublePair to_doubles(IntPair pair) {
  return DoublePair{static_cast<double>(pair[0]), static_cast<double>(pair[1])};
}

}  // namespace quadriga::detail
