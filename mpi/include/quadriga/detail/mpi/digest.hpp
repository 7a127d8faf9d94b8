// Checksums, by which ranks find out that their copies of an input differ.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail {

QUADRIGA_INLINE std::uint64_t mix(std::uint64_t digest, std::uint64_t word) {
  word = (digest * 0x9E3779B97F4A7C15 + 1) ^ word;
  word = (word ^ word >> 32) * 0xD6E8FEB86659FD93;
  return word ^ word >> 29;
}

template <class Space, class Words>
struct AddToDigest {
  Words words;
  EvenSplit blocks;
  std::uint64_t* digest;

  QUADRIGA_INLINE void operator()(Index block) const {
    std::uint64_t sum = 0;
    for (auto i = blocks.begin(block), end = blocks.end(block); i < end; ++i)
      sum += mix(i, words[i]);
    Atomic<Space>::add(digest, sum);
  }
};

/// Of words[i] for each i below `count`; the same on every backend. Blocks.
template <class Space, class Words>
std::uint64_t digest_of(const Space& exec, const Words& words, std::int64_t count,
                        Workspace<Space>& workspace) {
  if (count == 0) return 0;
  Scratch scratch(exec, workspace);
  const auto digest = scratch.template take<std::uint64_t>(1);
  const EvenSplit blocks = split_among_threads(exec, count, 16);
  fill("quadriga::mpi::digest", exec, digest, count);
  for_each("quadriga::mpi::digest", exec, blocks.count,
           AddToDigest<Space, Words>{words, blocks, digest.data});
  return read_back(exec, digest.data);
}

}  // namespace quadriga::detail
