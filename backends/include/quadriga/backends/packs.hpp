// A SIMD register of floats, and operations that treat it and a single float alike. Each operation
// is correctly rounded in every lane, so the width never shows in a result.
#pragma once

#include <quadriga/backends/math.hpp>

#if defined(__AVX2__) && defined(__FMA__) && !defined(__CUDA_ARCH__)
#define QUADRIGA_PACKS_USE_AVX2
#include <immintrin.h>
#endif

namespace quadriga::detail {

#if defined(__CUDA_ARCH__)  // the device compiler parses host code too, and has no vector types
using FloatPack = float;
using BitPack = std::uint32_t;
#elif defined(QUADRIGA_PACKS_USE_AVX2)
using FloatPack = float __attribute__((vector_size(32)));
using BitPack = std::uint32_t __attribute__((vector_size(32)));
#else
using FloatPack = float __attribute__((vector_size(16)));
using BitPack = std::uint32_t __attribute__((vector_size(16)));
#endif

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

template <class Floats>
QUADRIGA_INLINE float lane_of(Floats pack, [[maybe_unused]] int lane) {
  if constexpr (width_of<Floats> == 1) {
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

/// a * b + c, rounded once.
template <class Floats>
QUADRIGA_INLINE Floats fused(Floats a, Floats b, Floats c) {
#ifdef QUADRIGA_PACKS_USE_AVX2
  if constexpr (width_of<Floats> == 8) return _mm256_fmadd_ps(a, b, c);
#endif
  return pack_of<Floats>([&](int i) { return fmaf(lane_of(a, i), lane_of(b, i), lane_of(c, i)); });
}

/// The smaller of two numbers; neither may be NaN.
template <class Floats>
QUADRIGA_INLINE Floats lesser(Floats a, Floats b) {
#if defined(__CUDA_ARCH__)
  return fminf(a, b);
#elif defined(QUADRIGA_PACKS_USE_AVX2)
  if constexpr (width_of<Floats> == 8) return _mm256_min_ps(a, b);
#endif
#ifndef __CUDA_ARCH__
  return a < b ? a : b;
#endif
}

/// Turns the square whose row i is row(i) into its columns.
template <class Row>
QUADRIGA_INLINE void transpose(const Row& row, FloatPack* columns) {
#ifdef QUADRIGA_PACKS_USE_AVX2
  FloatPack pairs[8], quads[8];
  QUADRIGA_UNROLL
  for (int i = 0; i < 8; i += 2) {
    const FloatPack even = row(i), odd = row(i + 1);
    pairs[i] = _mm256_unpacklo_ps(even, odd);
    pairs[i + 1] = _mm256_unpackhi_ps(even, odd);
  }
  QUADRIGA_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int from = i / 2 * 4 + i % 2;
    quads[2 * i] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0x44);
    quads[2 * i + 1] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0xee);
  }
  QUADRIGA_UNROLL
  for (int i = 0; i < 4; ++i) {
    columns[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
    columns[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
  }
#else
  FloatPack rows[width_of<FloatPack>];
  for (int i = 0; i < width_of<FloatPack>; ++i) rows[i] = row(i);
  for (int j = 0; j < width_of<FloatPack>; ++j)
    columns[j] = pack_of<FloatPack>([&](int i) { return lane_of(rows[i], j); });
#endif
}

}  // namespace quadriga::detail
