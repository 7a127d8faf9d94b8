// A few numbers that go through the same arithmetic, in a vector register. For host code only.
#pragma once

#include <quadriga/backends/math.hpp>

namespace quadriga::detail {

#ifdef QUADRIGA_DEVICE_PASS  // a device's compiler parses host code too, and has no vector types
template <class T, int Count>
struct Tuple {
  T lanes[Count];

  T operator[](int lane) const { return lanes[lane]; }
  Tuple operator+(Tuple) const;
  Tuple operator-(Tuple) const;
  Tuple operator*(Tuple) const;
};

using IntQuad = Tuple<std::int32_t, 4>;
using DoublePair = Tuple<double, 2>;

IntQuad quad_of(std::uint64_t low, std::uint64_t high);
IntQuad wrapped_difference(IntQuad a, IntQuad b);
IntQuad min_each(IntQuad a, IntQuad b);
IntQuad max_each(IntQuad a, IntQuad b);
DoublePair lower_doubles(IntQuad quad);
#else
using IntQuad = std::int32_t __attribute__((vector_size(16)));
using DoublePair = double __attribute__((vector_size(16)));

/// Two lanes from each word, the lower half first.
inline IntQuad quad_of(std::uint64_t low, std::uint64_t high) {
  using Words = std::uint64_t __attribute__((vector_size(16)));
  return reinterpret_cast<IntQuad>(Words{low, high});
}

inline IntQuad wrapped_difference(IntQuad a, IntQuad b) {
  using Unsigned = std::uint32_t __attribute__((vector_size(16)));
  return reinterpret_cast<IntQuad>(reinterpret_cast<Unsigned>(a) - reinterpret_cast<Unsigned>(b));
}

inline IntQuad min_each(IntQuad a, IntQuad b) { return a < b ? a : b; }
inline IntQuad max_each(IntQuad a, IntQuad b) { return a > b ? a : b; }

inline DoublePair lower_doubles(IntQuad quad) {
  return DoublePair{static_cast<double>(quad[0]), static_cast<double>(quad[1])};
}
#endif

}  // namespace quadriga::detail
