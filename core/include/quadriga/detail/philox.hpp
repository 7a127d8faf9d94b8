// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random bits as a pure function of a key and
// a counter, so that a draw does not depend on which thread makes it, or when.
#pragma once

#include <cstdint>
#include <quadriga/backends/packs.hpp>

namespace quadriga::detail {

template <class Bits>
struct PhiloxLanes {
  Bits word[4];
};
using PhiloxWords = PhiloxLanes<std::uint32_t>;

/// With a counter in each lane of a pack.
template <class Bits>
QUADRIGA_INLINE PhiloxLanes<Bits> philox_lanes(std::uint64_t key, Bits a, Bits b, Bits c, Bits d) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
  QUADRIGA_UNROLL
  for (int round = 0; round < 10; ++round) {
    Bits upper_of_a, upper_of_c;
    const Bits lower_of_a = multiply_wide(a, 0xD2511F53, upper_of_a);
    const Bits lower_of_c = multiply_wide(c, 0xCD9E8D57, upper_of_c);
    a = upper_of_c ^ b ^ low_key;
    b = lower_of_c;
    c = upper_of_a ^ d ^ high_key;
    d = lower_of_a;
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return {{a, b, c, d}};
}

QUADRIGA_INLINE PhiloxWords philox(std::uint64_t key, std::uint32_t a, std::uint32_t b,
                                   std::uint32_t c, std::uint32_t d) {
  return philox_lanes(key, a, b, c, d);
}

/// A multiple of 2^-24 in [0, 1).
template <class Floats = float>
QUADRIGA_INLINE Floats unit_float(BitsOf<Floats> bits) {
  const BitsOf<Floats> steps = bits >> 8;
  return pack_of<Floats>([&](int i) {
           return static_cast<float>(static_cast<std::int32_t>(lane_of(steps, i)));
         }) *
         0x1p-24F;
}

/// An integer in [0, count).
QUADRIGA_INLINE int integer_below(int count, std::uint32_t bits) {
  return static_cast<int>(static_cast<std::uint64_t>(count) * bits >> 32);
}

}  // namespace quadriga::detail
