// Packs of eight floats, and the operations on them that compilers do not find.
#pragma once

#include <immintrin.h>

#include <cmath>
#include <cstdint>
#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail::native {

using FloatPack = float __attribute__((vector_size(32)));
using BitPack = std::uint32_t __attribute__((vector_size(32)));

QUADRIGA_INLINE FloatPack fused(FloatPack a, FloatPack b, FloatPack c) {
  return _mm256_fmadd_ps(a, b, c);
}
QUADRIGA_INLINE FloatPack lesser(FloatPack a, FloatPack b) { return _mm256_min_ps(a, b); }

QUADRIGA_INLINE BitPack multiply_wide(BitPack a, std::uint32_t b, BitPack& upper) {
  const auto words = reinterpret_cast<__m256i>(a);
  const __m256i factor = _mm256_set1_epi64x(b), even = _mm256_mul_epu32(words, factor);
  const __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(words, 32), factor);
  upper = reinterpret_cast<BitPack>(_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa));
  return a * b;
}

template <class Row>
QUADRIGA_INLINE void transpose(const Row& row, FloatPack* columns) {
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
}

template <class Word>
unsigned test_gathered(const Word* table, const std::int32_t* places, const float* values,
                       std::int32_t wanted) {
  const __m256i where = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(places));
  const __m256i is_wanted = _mm256_cmpeq_epi32(where, _mm256_set1_epi32(wanted));
  const __m256i is_placed = _mm256_cmpgt_epi32(where, _mm256_set1_epi32(-1));
  if (_mm256_testz_si256(is_placed, is_placed))
    return _mm256_movemask_ps(_mm256_castsi256_ps(is_wanted));
  const int* const uppers = reinterpret_cast<const int*>(table) + (sizeof(Word) == 8);
  const __m256i found =
      _mm256_mask_i32gather_epi32(_mm256_setzero_si256(), uppers, where, is_placed, sizeof(Word));
  const __m256i bits = _mm256_castps_si256(_mm256_loadu_ps(values));
  const __m256i passes =
      _mm256_and_si256(_mm256_cmpeq_epi32(_mm256_min_epu32(bits, found), bits), is_placed);
  return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(passes, is_wanted)));
}

}  // namespace quadriga::detail::native
