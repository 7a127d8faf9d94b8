// Boxes around points, and the place of a point along Morton's curve through one.
#pragma once

#include <quadriga/backends/math.hpp>

namespace quadriga::detail {

/// Without points, it is inside out.
template <int Dimensions>
struct Bounds {
  double low[Dimensions], high[Dimensions];

  QUADRIGA_INLINE Bounds() {
    for (int k = 0; k < Dimensions; ++k) low[k] = HUGE_VAL, high[k] = -HUGE_VAL;
  }

  QUADRIGA_INLINE void add(const double (&point)[Dimensions]) {
    for (int k = 0; k < Dimensions; ++k)
      low[k] = min(low[k], point[k]), high[k] = max(high[k], point[k]);
  }

  QUADRIGA_INLINE void join(const Bounds& other) {
    if (other.low[0] <= other.high[0]) add(other.low), add(other.high);
  }
};

/// Has the positions at which the low `bits` bits stand once they are spread, in runs of `run`.
constexpr std::uint64_t spread_mask(int dimensions, int bits, int run) {
  std::uint64_t mask = 0;
  for (int bit = 0; bit < bits; ++bit)
    mask |= std::uint64_t{1} << (bit / run * run * dimensions + bit % run);
  return mask;
}

template <int Dimensions, int Bits, int Run>
inline constexpr std::uint64_t spread_mask_of = spread_mask(Dimensions, Bits, Run);

/// Moves bit k to bit k * Dimensions, by halving the runs of bits that stay together.
template <int Dimensions, int Bits, int Run = 16>
QUADRIGA_INLINE std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << Run * (Dimensions - 1)) & spread_mask_of<Dimensions, Bits, Run>;
  if constexpr (Run > 1) bits = spread_bits<Dimensions, Bits, Run / 2>(bits);
  return bits;
}

/// With 2^Bits cubic cells along the longest side. A point outside takes the nearest cell, and a
/// NaN the last.
template <int Bits, int Dimensions>
QUADRIGA_INLINE std::uint64_t morton_code(const Bounds<Dimensions>& bounds,
                                          const double (&point)[Dimensions]) {
  static_assert(Bits <= 32 && Bits * Dimensions <= 64);
  constexpr double last = (std::uint64_t{1} << Bits) - 1;
  double side = 0;
  for (int k = 0; k < Dimensions; ++k) side = max(side, bounds.high[k] - bounds.low[k]);
  std::uint64_t code = 0;
  for (int k = 0; k < Dimensions; ++k) {
    const double share = (point[k] - bounds.low[k]) / side;
    code |= spread_bits<Dimensions, Bits>(
                static_cast<std::uint64_t>(share < 1 ? max(share, 0.0) * last : last))
            << k;
  }
  return code;
}

}  // namespace quadriga::detail
