// Powers and logarithms of 2 from correctly rounded operations, where the math libraries of a host
// and a device would differ. Relative errors are about 2e-7.
#pragma once

#include <quadriga/backends/packs.hpp>

namespace quadriga::detail::mrf {

inline constexpr double log2_of_e = 1.4426950408889634;

/// 2^(x + Bias), or 0 unless x > cutoff. The cutoff must keep the result normal.
template <int Bias = 0, class Floats>
QUADRIGA_INLINE Floats power_of_two(Floats x, float cutoff = -100) {
  using Bits = BitsOf<Floats>;
  constexpr float rounder = 0x1.8p23F + Bias;  // leaves the nearest integer in the low bits
  const Floats rounded = x + rounder;
  const Floats fraction = x - (rounded - rounder);
  Floats power = splat<Floats>(0.0013264727F);  // a minimax fit on [-1/2, 1/2], exact at 0
  power = fused(power, fraction, splat<Floats>(0.0096715126F));
  power = fused(power, fraction, splat<Floats>(0.055507337F));
  power = fused(power, fraction, splat<Floats>(0.24022242F));
  power = fused(power, fraction, splat<Floats>(0.69314698F));
  power = fused(power, fraction, splat<Floats>(1));
  const Bits scaled = bit_cast<Bits>(power) + (bit_cast<Bits>(rounded) << 23);
  return x > cutoff ? bit_cast<Floats>(scaled) : Floats{};
}

/// For x >= 1.
template <class Floats>
QUADRIGA_INLINE Floats logarithm_of_two(Floats x) {
  using Bits = BitsOf<Floats>;
  constexpr std::uint32_t root_of_half = 0x3f3504f3;
  const Bits exponent = (bit_cast<Bits>(x) - root_of_half) >> 23;
  const auto mantissa = bit_cast<Floats>(bit_cast<Bits>(x) - (exponent << 23));
  // ln m = 2 atanh(s), by its series
  const Floats s = (mantissa - 1.0F) / (mantissa + 1.0F);
  const Floats square = s * s;
  constexpr float first = 2 * log2_of_e;
  Floats series = fused(square, splat<Floats>(first / 7), splat<Floats>(first / 5));
  series = fused(series, square, splat<Floats>(first / 3));
  series = fused(series, square, splat<Floats>(first));
  return fused(series, s, bit_cast<Floats>(exponent | 0x4b000000U) - 0x1p23F);
}

}  // namespace quadriga::detail::mrf
