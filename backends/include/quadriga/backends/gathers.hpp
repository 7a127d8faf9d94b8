// Scattered reads on a CPU, eight at a time.
#pragma once

#include <cstdint>
#include <quadriga/backends/math.hpp>

#if defined(__AVX2__) && !defined(__CUDA_ARCH__)
#define QUADRIGA_GATHERS_USE_AVX2
#include <immintrin.h>
#endif

namespace quadriga::detail {

inline constexpr int gather_width = 8;

/// Sets bit k if places[k] is not negative and the bits of values[k] are at most the upper 32 of
/// table[places[k]], or if places[k] is `wanted`. Other threads may be lowering the table's words.
template <class Word>
unsigned test_gathered(const Word* table, const std::int32_t* places, const float* values,
                       std::int32_t wanted) {
#ifdef QUADRIGA_GATHERS_USE_AVX2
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
#else
  unsigned mask = 0;
  for (int k = 0; k < gather_width; ++k) {
    const Word found = *static_cast<const volatile Word*>(table + max(places[k], 0));
    const bool passes = bit_cast<std::uint32_t>(values[k]) <= found >> (8 * sizeof(Word) - 32);
    mask |= static_cast<unsigned>((passes & (places[k] >= 0)) | (places[k] == wanted)) << k;
  }
  return mask;
#endif
}

}  // namespace quadriga::detail
