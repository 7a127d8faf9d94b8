// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random bits as a pure function of a key and
// a counter, so that a draw does not depend on which thread makes it, or when.
#pragma once

#include <cstdint>
#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail {

struct PhiloxWords {
  std::uint32_t word[4];
};

QUADRIGA_INLINE PhiloxWords philox(std::uint64_t key, std::uint32_t a, std::uint32_t b,
                                   std::uint32_t c, std::uint32_t d) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
  QUADRIGA_UNROLL
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * c;
    a = static_cast<std::uint32_t>(second >> 32) ^ b ^ low_key;
    b = static_cast<std::uint32_t>(second);
    c = static_cast<std::uint32_t>(first >> 32) ^ d ^ high_key;
    d = static_cast<std::uint32_t>(first);
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return {{a, b, c, d}};
}

/// A multiple of 2^-24 in [0, 1).
QUADRIGA_INLINE float unit_float(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

/// An integer in [0, count).
QUADRIGA_INLINE int integer_below(int count, std::uint32_t bits) {
  return static_cast<int>(static_cast<std::uint64_t>(count) * bits >> 32);
}

}  // namespace quadriga::detail
