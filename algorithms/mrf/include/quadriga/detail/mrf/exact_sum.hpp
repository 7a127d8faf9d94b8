#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/backends/math.hpp>

namespace quadriga::detail::mrf {

/// A sum of up to 2^31 doubles that does not depend on their order, held as a long fixed-point
/// number. Sums from several threads or ranks combine by adding their words.
struct ExactSum {
  static constexpr int digits = 11;  // of 32 bits, in words with room for carries
  static constexpr int lowest_exponent = -192;
  static constexpr int words = digits + 1;  // the last counts infinite terms

  std::int64_t word[words];

  /// `term` is below 2^140 in magnitude, or plus infinity.
  template <class Space>
  QUADRIGA_INLINE void add(double term) {
    const auto bits = bit_cast<std::uint64_t>(term);
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff);
    if (exponent == 0x7ff) {
      Atomic<Space>::add(&word[digits], 1);
      return;
    }
    const std::uint64_t mantissa = (bits << 12 >> 12) | std::uint64_t{1} << 52;
    const int position = exponent - 1075 - lowest_exponent;
    for (int digit = max(position / 32, 0); digit < digits; ++digit) {
      const int shift = 32 * digit - position;
      if (shift > 52) break;
      const std::int64_t part = (shift < 0 ? mantissa << -shift : mantissa >> shift) & 0xffffffff;
      if (part != 0) Atomic<Space>::add(&word[digit], term < 0 ? -part : part);
    }
  }

  QUADRIGA_INLINE double value() const {
    if (word[digits] != 0) return HUGE_VAL;
    std::int64_t digit[digits];
    std::int64_t carry = 0;
    for (int i = 0; i < digits; ++i) {
      digit[i] = (word[i] + carry) & 0xffffffff;
      carry = (word[i] + carry) >> 32;
    }
    auto sum = static_cast<double>(carry);
    for (int i = digits; i-- > 0;) sum = sum * 0x1p32 + static_cast<double>(digit[i]);
    return sum * 0x1p-192;
  }
};

}  // namespace quadriga::detail::mrf
