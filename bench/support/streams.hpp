// Kernels that only read memory, or only write it, as fast as a space can.
#pragma once

#include <quadriga/detail/launch.hpp>

namespace quadriga::bench {

struct alignas(16) Word {
  std::uint32_t parts[4];
};

/// Deals words to iterations: a long run to a host thread, every `lanes`-th to a GPU's, so that
/// neighbouring threads touch neighbouring words. A last, partial tile is left out.
template <class Space>
struct Tiles {
  static constexpr std::int64_t lanes = detail::is_gpu<Space> ? 128 : 1;
  static constexpr std::int64_t depth = detail::is_gpu<Space> ? 4 : 1024;

  Word* words;

  static std::int64_t iterations(std::int64_t count) { return count / (lanes * depth) * lanes; }

  KOKKOS_INLINE_FUNCTION Word* first_of(std::int64_t iteration) const {
    return words + iteration / lanes * lanes * depth + iteration % lanes;
  }
};

template <class Space>
struct ReadTile {
  Tiles<Space> tiles;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t iteration) const {
    const Word* const first = tiles.first_of(iteration);
    Word all{{~0U, ~0U, ~0U, ~0U}};  // a whole word at a time, or arithmetic would be the limit
    for (std::int64_t k = 0; k < Tiles<Space>::depth; ++k) {
      const Word word = first[k * Tiles<Space>::lanes];
      for (int part = 0; part < 4; ++part) all.parts[part] &= word.parts[part];
    }
    // Never, but the compiler must keep the loads.
    if ((all.parts[0] & all.parts[1] & all.parts[2] & all.parts[3]) == ~0U) *tiles.words = {};
  }
};

template <class Space>
struct WriteTile {
  Tiles<Space> tiles;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t iteration) const {
    Word* const first = tiles.first_of(iteration);
    for (std::int64_t k = 0; k < Tiles<Space>::depth; ++k)
      first[k * Tiles<Space>::lanes] = Word{{1, 2, 3, 4}};
  }
};

/// The words must not have all their bits set.
template <class Space>
void read_words(const Space& exec, Word* words, std::int64_t count) {
  detail::for_each("read", exec, Tiles<Space>::iterations(count), ReadTile<Space>{{words}});
}

template <class Space>
void write_words(const Space& exec, Word* words, std::int64_t count) {
  detail::for_each("write", exec, Tiles<Space>::iterations(count), WriteTile<Space>{{words}});
}

}  // namespace quadriga::bench
