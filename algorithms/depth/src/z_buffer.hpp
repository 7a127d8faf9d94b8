// The nearest point so far in each pixel, as one integer: the bits of a positive float rise with
// it, so a minimum finds the nearest point and, with the index below, the first of equals.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>

#include "optics.hpp"
#include "tuning.hpp"

namespace quadriga::detail::depth {

/// `Word` has 32 bits for depth alone and 64 for depth and index.
template <class Word>
struct ZBuffer {
  static constexpr bool has_index = sizeof(Word) == 8;
  static constexpr Word empty = ~Word{0};

  Span<Word> words;

  QUADRIGA_INLINE static Word pack(float depth, [[maybe_unused]] Index index) {
    const Word bits = bit_cast<std::uint32_t>(depth);
    if constexpr (has_index) {
      return bits << 32 | static_cast<std::uint32_t>(index);
    } else {
      return bits;
    }
  }

  QUADRIGA_INLINE static float depth_of(Word word) {
    const std::uint32_t bits = depth_bits(word);
    return bit_cast<float>(bits == ~std::uint32_t{0} ? 0 : bits);
  }

  /// All ones if it is empty.
  QUADRIGA_INLINE static std::uint32_t depth_bits(Word word) {
    return static_cast<std::uint32_t>(word >> (has_index ? 32 : 0));
  }

  QUADRIGA_INLINE static Index index_of(Word word) { return static_cast<Index>(word); }

  template <class Space>
  QUADRIGA_INLINE Word peek(Index pixel) const {
    return cached_load<Space>(&words[pixel]);
  }

  /// Words only fall, so one that loses to what was `seen` earlier needs no atomic. Most do.
  template <class Space>
  QUADRIGA_INLINE void offer(Index pixel, Word word, Word seen) const {
    if (word < seen) Atomic<Space>::min(&words[pixel], word);
  }
};

template <class Word, int Bytes>
struct alignas(16) WordBlock {
  Word words[Bytes / sizeof(Word)];
};

template <class Word, class Block>
struct ClearBlocks {
  Span<Block> blocks;

  QUADRIGA_INLINE void operator()(Index k) const {
    for (Word& word : blocks[k].words) word = ZBuffer<Word>::empty;
  }
};

template <class Word, class Space>
ZBuffer<Word> borrow_clear_buffer(const Space& exec, const Canvas& canvas,
                                  Scratch<Space>& scratch) {
  using Block = WordBlock<Word, ShapeOf<Space>::cleared_bytes>;
  const auto blocks =
      take<Block>(scratch, divide_up<Index>(canvas.size(), sizeof(Block) / sizeof(Word)));
  for_each("quadriga::depth::clear", exec, blocks.size, ClearBlocks<Word, Block>{blocks});
  return {{reinterpret_cast<Word*>(blocks.data), canvas.size()}};
}

}  // namespace quadriga::detail::depth
