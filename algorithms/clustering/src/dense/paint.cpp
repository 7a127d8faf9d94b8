// Stage 4: write each pixel's label, once.
#include <quadriga/backends/expand.hpp>

#include "../tuning.hpp"
#include "stages.hpp"

namespace quadriga::detail::clustering {
namespace {

/// A word, and the labels that it writes.
struct WordOfLabels {
  Word bits;
  const Index* last_label;  ///< Of the last run that starts before the word.
  Span<Index> pixels;

  QUADRIGA_INLINE WordOfLabels(const Runs& runs, Span<const Index> labels, Span<Index> image,
                               Index word)
      : bits(runs.words[word]), last_label(labels.data + runs.before_word[word] - 1) {
    const std::uint32_t line = static_cast<std::uint32_t>(word) / runs.words_per_line;
    const auto column = static_cast<Index>(word - line * runs.words_per_line) * word_pixels;
    pixels = image.subspan(std::int64_t{line} * runs.width + column,
                           min(word_pixels, runs.width - column));
  }

  QUADRIGA_INLINE Index label(int k) const {
    return bits.lit >> k & 1 ? last_label[popcount(bits.starts & bits_through(k))] : no_cluster;
  }
};

struct PaintWords {
  Runs runs;
  Span<const Index> labels;
  Span<Index> image;
  Index first_label;

  void operator()(Index item) const {
    const WordOfLabels word(runs, labels, image, item);
    Index* const pixels = word.pixels.data;
    if (word.pixels.size == word_pixels && word.bits.starts == 0 && word.bits.lit + 1 <= 1) {
      const Index label = first_label + (word.bits.lit == 0 ? no_cluster : *word.last_label);
      for (int k = 0; k < word_pixels; ++k) pixels[k] = label;
      return;
    }
    int k = 0;
    for (; k + 8 <= word.pixels.size; k += 8) {
      expand_eight(word.last_label + popcount(word.bits.starts & bits_through(k)),
                   static_cast<unsigned>(word.bits.starts >> (k + 1)),
                   static_cast<unsigned>(word.bits.lit >> k), pixels + k);
    }
    for (; k < word.pixels.size; ++k) pixels[k] = word.label(k);
    if (const Index shift = first_label; shift != 0) {
      for (k = 0; k < word.pixels.size; ++k) pixels[k] += shift;
    }
  }
};

template <int Lanes>
struct PaintLanes {
  Runs runs;
  Span<const Index> labels;
  Span<Index> image;
  Index first_label;

  QUADRIGA_INLINE void operator()(std::int64_t thread) const {
    const WordOfLabels word(runs, labels, image, static_cast<Index>(thread / Lanes));
    QUADRIGA_UNROLL
    for (int first = 0; first < word_pixels; first += Lanes) {
      const int k = first + static_cast<int>(thread % Lanes);
      if (k < word.pixels.size) word.pixels[k] = first_label + word.label(k);
    }
  }
};

}  // namespace

template <class Space>
void paint_labels(const Space& exec, const Runs& runs, Span<const Index> labels, Span<Index> image,
                  Index first_label) {
  if constexpr (constexpr int lanes = ShapeOf<Space>::word_lanes; lanes > 1) {
    for_each<std::int64_t>("quadriga::clustering::paint", exec, runs.words.size * lanes,
                           PaintLanes<lanes>{runs, labels, image, first_label});
  } else {
    for_each("quadriga::clustering::paint", exec, runs.words.size,
             PaintWords{runs, labels, image, first_label});
  }
}

QUADRIGA_COMPILE_FUNCTION(paint_labels)

}  // namespace quadriga::detail::clustering
