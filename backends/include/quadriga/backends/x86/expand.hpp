#pragma once

#include <immintrin.h>

#include <array>
#include <cstdint>

namespace quadriga::detail::native {

inline void expand_eight(const std::int32_t* values, unsigned steps, unsigned kept,
                         std::int32_t* out) {
  static constexpr auto counts_below = [] {
    std::array<std::uint64_t, 128> table{};
    for (unsigned bits = 0; bits < table.size(); ++bits) {
      for (int k = 0; k < 7; ++k)
        table[bits] += (bits >> k & 1) * (std::uint64_t{0x0101010101010100} << 8 * k);
    }
    return table;
  }();
  const __m256i sources = _mm256_cvtepu8_epi32(
      _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&counts_below[steps % 128])));
  const __m256i expanded = _mm256_permutevar8x32_epi32(
      _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values)), sources);
  const __m256i own_bits = _mm256_and_si256(_mm256_set1_epi32(static_cast<int>(kept)),
                                            _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128));
  _mm256_storeu_si256(
      reinterpret_cast<__m256i*>(out),
      _mm256_or_si256(expanded, _mm256_cmpeq_epi32(own_bits, _mm256_setzero_si256())));
}

}  // namespace quadriga::detail::native
