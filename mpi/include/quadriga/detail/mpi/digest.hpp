// Checksums, by which ranks find out that their copies of an input differ.
#pragma once

#include <quadriga/detail/reduce.hpp>

namespace quadriga::detail {

QUADRIGA_INLINE std::uint64_t mix(std::uint64_t digest, std::uint64_t word) {
  word = (digest * 0x9E3779B97F4A7C15 + 1) ^ word;
  word = (word ^ word >> 32) * 0xD6E8FEB86659FD93;
  return word ^ word >> 29;
}

template <class Words>
struct AddToDigest {
  Words words;

  QUADRIGA_INLINE void operator()(std::int64_t i, Total<std::uint64_t>& digest) const {
    digest.sum += mix(i, words[i]);
  }
};

/// Of words[i] for each i below `count`; the same on every backend, and 0 for none. Blocks.
template <class Space, class Words>
std::uint64_t digest_of(const Space& exec, const Words& words, std::int64_t count) {
  return count + reduce<Total<std::uint64_t>>("quadriga::mpi::digest", exec, count,
                                              AddToDigest<Words>{words})
                     .sum;
}

}  // namespace quadriga::detail
