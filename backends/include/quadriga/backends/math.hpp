// Arithmetic and bit operations for kernels, which Kokkos versions spell differently or lack.
// Only correctly rounded functions belong here: the others differ between host and device.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail {

using std::ceil;
using std::fabs;
using std::floor;
using std::fma;
using std::sqrt;

template <class T>
QUADRIGA_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
QUADRIGA_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
QUADRIGA_INLINE constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class T>
QUADRIGA_INLINE void exchange_values(T& a, T& b) {
  const T old_a = a;
  a = b;
  b = old_a;
}

template <class T>
QUADRIGA_INLINE constexpr T divide_up(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <class To, class From>
QUADRIGA_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

QUADRIGA_INLINE int popcount(std::uint64_t value) { return __builtin_popcountll(value); }

/// The number of bits needed to hold `value`; 0 for 0.
QUADRIGA_INLINE int bit_width(std::uint64_t value) {
  return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

/// The position of the lowest set bit; `value` must not be 0.
QUADRIGA_INLINE int lowest_bit(std::uint64_t value) {
#ifdef QUADRIGA_DEVICE_PASS  // nvcc lacks the builtin
  return popcount(~value & (value - 1));
#else
  return __builtin_ctzll(value);
#endif
}

/// Asks a CPU to start loading `address`. A GPU hides latency with other threads instead.
QUADRIGA_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifndef QUADRIGA_DEVICE_PASS
  __builtin_prefetch(address);
#endif
}

}  // namespace quadriga::detail
