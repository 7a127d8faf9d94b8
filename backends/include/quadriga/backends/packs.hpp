// A SIMD register of floats, and operations that treat it and a single float alike. Each operation
// is correctly rounded in every lane, so the width never shows in a result.
#pragma once

#include <quadriga/backends/math.hpp>

#ifdef QUADRIGA_OVERRIDES_AVX2
#include <quadriga/backends/x86/avx2.hpp>
#endif

namespace quadriga::detail {
namespace portable {

#ifdef QUADRIGA_DEVICE_PASS  // a device's compiler parses host code too, and has no vector types
using FloatPack = float;
using BitPack = std::uint32_t;
#else
using FloatPack = float __attribute__((vector_size(16)));
using BitPack = std::uint32_t __attribute__((vector_size(16)));
#endif

}  // namespace portable

using native::FloatPack, native::BitPack;

template <class Floats>
inline constexpr int width_of = static_cast<int>(sizeof(Floats)) / 4;

template <class Floats>
using BitsOf = std::conditional_t<width_of<Floats> == 1, std::uint32_t, BitPack>;

template <class Floats>
QUADRIGA_INLINE Floats splat(float value) {
  return value - Floats{};
}

/// Reads consecutive floats from any address.
template <class Floats>
QUADRIGA_INLINE Floats load(const float* address) {
  if constexpr (width_of<Floats> == 1) {
    return *address;
  } else {
    Floats pack;
    memcpy(&pack, address, sizeof(pack));
    return pack;
  }
}

/// Writes the first `count` lanes, or all if there are fewer.
template <class Floats>
QUADRIGA_INLINE void store(float* address, Floats pack, [[maybe_unused]] int count) {
  if constexpr (width_of<Floats> == 1) {
    *address = pack;
  } else if (count >= width_of<Floats>) {
    memcpy(address, &pack, sizeof(pack));
  } else {
    if (count >= 4) memcpy(address, &pack, 4 * sizeof(float));
    for (int i = count & 4; i < count; ++i) address[i] = pack[i];
  }
}

template <class Pack>
QUADRIGA_INLINE auto lane_of(Pack pack, [[maybe_unused]] int lane) {
  if constexpr (width_of<Pack> == 1) {
    return pack;
  } else {
    return pack[lane];
  }
}

/// The pack whose lane i is value(i).
template <class Floats, class Value>
QUADRIGA_INLINE Floats pack_of(const Value& value) {
  if constexpr (width_of<Floats> == 1) {
    return value(0);
  } else if constexpr (width_of<Floats> == 4) {
    return Floats{value(0), value(1), value(2), value(3)};
  } else {
    return Floats{value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)};
  }
}

namespace portable {

/// a * b + c, rounded once.
template <class Floats>
QUADRIGA_INLINE Floats fused(Floats a, Floats b, Floats c) {
  return pack_of<Floats>([&](int i) { return fmaf(lane_of(a, i), lane_of(b, i), lane_of(c, i)); });
}

/// The smaller of two numbers; neither may be NaN.
template <class Floats>
QUADRIGA_INLINE Floats lesser(Floats a, Floats b) {
#ifdef QUADRIGA_DEVICE_PASS  // one instruction there, and a call on a host
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

/// Returns the lower word of each product.
template <class Bits>
QUADRIGA_INLINE Bits multiply_wide(Bits a, std::uint32_t b, Bits& upper) {
  const auto product = [&](int i) { return std::uint64_t{b} * lane_of(a, i); };
  upper = pack_of<Bits>([&](int i) { return static_cast<std::uint32_t>(product(i) >> 32); });
  return pack_of<Bits>([&](int i) { return static_cast<std::uint32_t>(product(i)); });
}

/// Turns the square whose row i is row(i) into its columns.
template <class Row, class Floats>
QUADRIGA_INLINE void transpose(const Row& row, Floats* columns) {
  Floats rows[width_of<Floats>];
  for (int i = 0; i < width_of<Floats>; ++i) rows[i] = row(i);
  for (int j = 0; j < width_of<Floats>; ++j)
    columns[j] = pack_of<Floats>([&](int i) { return lane_of(rows[i], j); });
}

}  // namespace portable

using native::fused, native::lesser, native::multiply_wide, native::transpose;
using portable::fused, portable::lesser, portable::multiply_wide;  // an override is for packs alone

}  // namespace quadriga::detail
