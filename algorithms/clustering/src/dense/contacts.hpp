// Which runs touch. Two runs of neighbouring lines meet first where the later of them starts, so
// their bits give each pair once, however long they are:
//
//     earlier   # # # . . . # # . #
//     own       . # # # # # . . . #
//     contacts    ^         ^     ^      The middle one only if diagonals count.
#pragma once

#include "stages.hpp"

namespace quadriga::detail::clustering {

class Contacts {
 public:
  Contacts(const Runs& runs, const DenseRules& rules)
      : runs(runs),
        compares_values_(rules.equal_values),
        joins_pixels_(rules.neighbours.has(1, 0)) {
    for (const auto& [rows, planes] : {std::pair(-1, 0), {0, -1}, {-1, -1}, {1, -1}}) {
      if (rules.neighbours.has(0, rows, planes))
        steps_[steps++] = {rows, planes, rules.neighbours.has(1, rows, planes)};
    }
    wraps_rows_ = rules.periodic[1];
    wraps_planes_ = rules.periodic[2];
  }

  Runs runs;
  int steps = 0;  ///< To the earlier lines that a line touches. Those that share faces come first.

  /// Moves `pixel` by a step, and returns whether there is a line there.
  QUADRIGA_INLINE bool take_step(int step, Pixel& pixel) const {
    return move(pixel.row, steps_[step].rows, runs.height, wraps_rows_) &&
           move(pixel.plane, steps_[step].planes, runs.depth, wraps_planes_);
  }

  /// Calls touch(own run, other run) for the contacts of the words that start at two pixels.
  template <class Touch>
  QUADRIGA_INLINE void visit(int step, Pixel own, Pixel other, const Touch& touch) const {
    const Index own_word = runs.word_of(own), other_word = runs.word_of(other);
    const Word a = runs.words[own_word], b = runs.words[other_word];
    if ((a.starts | b.starts) == 0) return;
    const std::uint64_t beside_a = lit_to_the_left(step, own, own_word),
                        beside_b = lit_to_the_left(step, other, other_word);
    const Index last_a = runs.before_word[own_word] - 1, last_b = runs.before_word[other_word] - 1;
    // Each contact is between the pixels `left_a` and `left_b` to the left of its bit.
    const auto each = [&](std::uint64_t contacts, int left_a, int left_b, bool compares) {
      for (; contacts != 0; contacts &= contacts - 1) {
        const std::uint64_t through = contacts ^ (contacts - 1);
        const int bit = lowest_bit(contacts);
        if (compares && !are_equal({own.column + bit - left_a, own.row, own.plane},
                                   {other.column + bit - left_b, other.row, other.plane}))
          continue;
        touch(last_a + popcount(a.starts & through >> left_a),
              last_b + popcount(b.starts & through >> left_b));
      }
    };
    if (!compares_values_)
      return each((a.starts & (b.lit | beside_b)) | (b.starts & (a.lit | beside_a)), 0, 0, false);
    // Runs of different values adjoin, so one bit can have three contacts.
    each(a.lit & b.lit & (a.starts | b.starts), 0, 0, true);
    each(a.starts & beside_b & (b.starts | ~b.lit), 0, 1, true);
    each(b.starts & beside_a & (a.starts | ~a.lit), 1, 0, true);
  }

  /// As visit, across the periodic ends of the line of `start`.
  template <class Touch>
  QUADRIGA_INLINE void visit_ends(Pixel start, const Touch& touch) const {
    const auto join = [&](Pixel first, Pixel last) {
      last.column = runs.width - 1;
      const Index a = runs.word_of(first), b = runs.word_of(last);
      const int bit = last.column % word_pixels;
      if ((runs.words[a].lit & runs.words[b].lit >> bit & 1) != 0 &&
          (!compares_values_ || are_equal(first, last)))
        touch(runs.run_at(a, 0), runs.run_at(b, bit));
    };
    if (joins_pixels_) join(start, start);
    for (int step = 0; step < steps; ++step) {
      Pixel other = start;
      if (!steps_[step].has_diagonals || !take_step(step, other)) continue;
      join(start, other);
      join(other, start);
    }
  }

 private:
  struct Step {
    int rows, planes;
    bool has_diagonals;
  };

  QUADRIGA_INLINE static bool move(Index& place, int by, Index extent, bool wraps) {
    place += by;
    if (place >= 0 && place < extent) return true;
    place -= by * extent;
    return wraps;
  }

  /// The pixels whose left neighbour is lit; none if the step has no diagonals.
  QUADRIGA_INLINE std::uint64_t lit_to_the_left(int step, Pixel first, Index word) const {
    if (!steps_[step].has_diagonals) return 0;
    return runs.words[word].lit << 1 | (first.column > 0 ? runs.words[word - 1].lit >> 63 : 0);
  }

  /// Lit pixels are neither 0 nor NaN, so their bits decide.
  QUADRIGA_INLINE bool are_equal(Pixel a, Pixel b) const {
    const auto equal_as = [&](auto bits) {
      const auto array = runs.pixels.as<const std::uint8_t>();
      const auto address = [&](Pixel at) {
        return __builtin_assume_aligned(
            array.data + (&array(at.plane, at.row, at.column) - array.data) * sizeof bits,
            sizeof bits);
      };
      decltype(bits) other;
      memcpy(&bits, address(a), sizeof bits);
      memcpy(&other, address(b), sizeof bits);
      return bits == other;
    };
    const int bytes = runs.pixels.type.bytes;
    return bytes == 4   ? equal_as(std::uint32_t{})
           : bytes == 8 ? equal_as(std::uint64_t{})
           : bytes == 2 ? equal_as(std::uint16_t{})
                        : equal_as(std::uint8_t{});
  }

  Step steps_[4] = {};
  bool compares_values_, joins_pixels_;
  bool wraps_rows_, wraps_planes_;
};

}  // namespace quadriga::detail::clustering
