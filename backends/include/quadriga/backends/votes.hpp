// Packs a few bits about each of 32 consecutive items into words: by a warp's vote on a GPU, by a
// loop on a CPU.
#pragma once

#include <cstdint>
#include <quadriga/backends/compiler.hpp>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

inline constexpr int ballot_size = 32;

/// The iterations of a range kernel that fill one ballot. All of them must call vote().
template <class Space>
inline constexpr int voters = is_gpu<Space> ? ballot_size : 1;

/// Sets bit k of words[w] to bit w of bits_of(item k of the thread's ballot). Returns true in one
/// of its voters.
template <class Space, int Words, class BitsOf>
QUADRIGA_INLINE bool vote(std::int32_t thread, const BitsOf& bits_of,
                          std::uint32_t (&words)[Words]) {
#ifdef __CUDA_ARCH__
  const unsigned bits = bits_of(thread);
  for (int w = 0; w < Words; ++w) words[w] = __ballot_sync(0xffffffff, bits >> w & 1);
  return thread % ballot_size == 0;
#else
  for (int w = 0; w < Words; ++w) words[w] = 0;
  for (int k = 0; k < ballot_size; ++k) {
    const unsigned bits = bits_of(thread * ballot_size + k);
    for (int w = 0; w < Words; ++w) words[w] |= (bits >> w & 1) << k;
  }
  return true;
#endif
}

}  // namespace quadriga::detail
