// Stage 1: read each pixel once, into the bits of the runs.
#include <limits>
#include <quadriga/detail/first_fault.hpp>

#include "../tuning.hpp"
#include "stages.hpp"

namespace quadriga::detail::clustering {
namespace {

/// Narrow integers are compared as they are, which takes more of them at a time.
template <class Value>
class LitTest {
 public:
  explicit LitTest(float min_value) {
    if constexpr (is_narrow) {
      using Limits = std::numeric_limits<Value>;
      can_be_lit = min_value <= Limits::max();
      least_ = static_cast<Value>(clamp<float>(ceil(min_value), Limits::min(), Limits::max()));
    } else {
      least_ = min_value;
    }
  }

  QUADRIGA_INLINE bool operator()(Value value) const {
    const auto compared = static_cast<Compared>(value);
    return (compared >= least_) & (compared != 0);
  }

  bool can_be_lit = true;

 private:
  static constexpr bool is_narrow = sizeof(Value) <= 2;
  using Compared = std::conditional_t<is_narrow, Value, float>;
  Compared least_;
};

/// A bit for each k below `count` for which test(k).
template <class Shape, class Test>
QUADRIGA_INLINE std::uint64_t bits_where(int count, const Test& test) {
  std::uint64_t bits = 0;
  if constexpr (Shape::tests_into_bytes) {
    std::uint8_t bytes[word_pixels] = {};
    for (int k = 0; k < count; ++k) bytes[k] = test(k);
    std::uint64_t eights[8];
    memcpy(eights, bytes, sizeof bytes);
    for (int k = 0; k < 8; ++k) bits |= eights[k] * 0x0102040810204080 >> 56 << 8 * k;
  } else {
    QUADRIGA_UNROLL_BY(64)
    for (int k = 0; k < count; ++k) bits |= std::uint64_t{test(k)} << k;
  }
  return bits;
}

template <class Shape, class Value>
struct MarkWords {
  Runs runs;
  LitTest<Value> is_lit;
  bool splits_values;   ///< A run ends where the value changes.
  bool joins_pixels;    ///< Else each pixel is a run.
  Index* has_infinite;  ///< Null if that does not matter.

  QUADRIGA_INLINE bool is_infinite(Value value) const {
    const bool is_huge = fabs(static_cast<float>(value)) > largest_float;
    return is_lit(value) & is_huge;
  }

  QUADRIGA_INLINE const Value* address(Pixel pixel) const {
    return &runs.pixels.as<const Value>()(pixel.plane, pixel.row, pixel.column);
  }

  /// `changes` has the pixels after the word's first that differ from the one before.
  QUADRIGA_INLINE void store(Pixel first, std::uint64_t lit, std::uint64_t changes) const {
    if (!is_lit.can_be_lit) lit = 0;
    const Value* const own = address(first);
    const Value left = first.column > 0 && lit % 2 == 1 ? own[-runs.pixels.stride[2]] : Value{};
    const std::uint64_t continues =
        splits_values ? ~(changes | (left != *own)) : lit << 1 | is_lit(left);
    const std::uint64_t starts = joins_pixels ? lit & ~continues : lit;
    const Index word = runs.word_of(first);
    runs.words[word] = {lit, starts};
    runs.before_word[word] = popcount(starts);
  }

  QUADRIGA_INLINE void mark(Pixel first, const Value* values, std::int64_t stride,
                            int count) const {
    const std::uint64_t lit =
        bits_where<Shape>(count, [&](int k) { return is_lit(values[k * stride]); });
    if (runs.common_values.size > 0 && lit != 0) {
      const Value common = address(first)[lowest_bit(lit) * runs.pixels.stride[2]];
      std::uint8_t differs = 0;
      QUADRIGA_UNROLL_BY(64)
      for (int k = 0; k < count; ++k)
        differs |= is_lit(values[k * stride]) & (values[k * stride] != common);
      runs.common_values[runs.word_of(first)] = differs ? 0 : static_cast<float>(common);
    }
    if (std::is_floating_point_v<Value> && has_infinite) {
      int found = 0;
      QUADRIGA_UNROLL_BY(64)
      for (int k = 0; k < count; ++k) found |= is_infinite(values[k * stride]);
      if (found) Atomic<OneThread>::store(has_infinite, 1);
    }
    std::uint64_t changes = 0;
    if (splits_values) {
      changes = bits_where<Shape>(
          count - 1, [&](int k) { return values[k * stride] != values[(k + 1) * stride]; });
    }
    store(first, lit, changes << 1);
  }

  QUADRIGA_INLINE void operator()(Index word) const {
    const Pixel first = runs.first_pixel(word);
    const Value* const values = address(first);
    const int count = min(word_pixels, runs.width - first.column);
    if (count == word_pixels && runs.pixels.stride[2] == 1) {
      if constexpr (Shape::tests_into_bytes) {
        return mark(first, values, 1, word_pixels);
      } else if (sizeof(Value) <= 4 && reinterpret_cast<std::uintptr_t>(values) % 16 == 0) {
        Value loaded[word_pixels];  // in wide loads: a warp's threads are a word apart
        memcpy(loaded, __builtin_assume_aligned(values, 16), sizeof loaded);
        return mark(first, loaded, 1, word_pixels);
      }
    }
    mark(first, values, runs.pixels.stride[2], count);
  }
};

/// For arrays whose rows or planes are adjacent in memory: goes along those, for each column.
template <class Shape, class Value>
struct MarkTransposed {
  static constexpr int block = Shape::transposed_lines;
  MarkWords<Shape, Value> words;
  bool is_along_planes;
  Index blocks;  ///< Along that axis.

  /// Sets bit k of bits[line] to test(line, k).
  template <class Test>
  QUADRIGA_INLINE static void test_block(std::uint64_t (&bits)[block], int lines, int count,
                                         const Test& test) {
    for (int eight = 0; eight < count; eight += 8) {
      std::uint8_t bytes[block] = {};
      for (int k = min(eight + 8, count) - 1; k >= eight; --k) {
        for (int line = 0; line < lines; ++line) bytes[line] = 2 * bytes[line] + test(line, k);
      }
      for (int line = 0; line < block; ++line) bits[line] |= std::uint64_t{bytes[line]} << eight;
    }
  }

  QUADRIGA_INLINE void operator()(Index item) const {
    const Runs& runs = words.runs;
    const Index along = item % blocks * block, rest = item / blocks;
    const Index column = rest % runs.words_per_line * word_pixels,
                across = rest / runs.words_per_line;
    const auto first = [&](int line) {
      return is_along_planes ? Pixel{column, across, along + line}
                             : Pixel{column, along + line, across};
    };
    const int lines =
        block == 1 ? 1 : min(block, (is_along_planes ? runs.depth : runs.height) - along);
    const int count = min(word_pixels, runs.width - column);
    const Value* const values = words.address(first(0));
    const std::int64_t stride = runs.pixels.stride[2];
    std::uint64_t lit[block] = {}, changes[block] = {};
    test_block(lit, lines, count,
               [&](int line, int k) { return words.is_lit(values[k * stride + line]); });
    test_block(changes, lines, words.splits_values ? count - 1 : 0, [&](int line, int k) {
      return values[k * stride + line] != values[(k + 1) * stride + line];
    });
    if (runs.common_values.size > 0) {
      Value common[block];
      for (int line = 0; line < lines; ++line)
        common[line] = values[(lit[line] == 0 ? 0 : lowest_bit(lit[line])) * stride + line];
      std::uint64_t differs[block] = {};
      test_block(differs, lines, count,
                 [&](int line, int k) { return values[k * stride + line] != common[line]; });
      for (int line = 0; line < lines; ++line)
        runs.common_values[runs.word_of(first(line))] =
            (differs[line] & lit[line]) != 0 ? 0 : static_cast<float>(common[line]);
    }
    std::uint64_t infinite[block] = {};
    test_block(infinite, lines, std::is_floating_point_v<Value> && words.has_infinite ? count : 0,
               [&](int line, int k) { return words.is_infinite(values[k * stride + line]); });
    for (int line = 0; line < lines; ++line) {
      words.store(first(line), lit[line], changes[line] << 1);
      if (infinite[line] != 0) Atomic<OneThread>::store(words.has_infinite, 1);
    }
  }
};

template <class Space>
struct LaunchMarking {
  const Space& exec;
  const Runs& runs;
  const DenseRules& rules;
  Index* has_infinite;

  template <class Value>
  void operator()(const Strided<const Value, 3>& pixels) const {
    using Shape = ShapeOf<Space>;
    const MarkWords<Shape, Value> words{runs, LitTest<Value>(rules.min_value), rules.equal_values,
                                        rules.neighbours.has(1, 0), has_infinite};
    const bool is_along_planes = pixels.stride[0] == 1 && runs.depth > 1;
    if (pixels.stride[2] == 1 || !(is_along_planes || (pixels.stride[1] == 1 && runs.height > 1)))
      return for_each("quadriga::clustering::mark", exec, runs.words.size, words);
    const Index blocks =
        divide_up(is_along_planes ? runs.depth : runs.height, Shape::transposed_lines);
    for_each("quadriga::clustering::mark", exec,
             blocks * runs.words_per_line * (is_along_planes ? runs.height : runs.depth),
             MarkTransposed<Shape, Value>{words, is_along_planes, blocks});
  }
};

struct CountRuns {
  Span<Word> words;

  QUADRIGA_INLINE void operator()(std::int64_t word, Total<std::int64_t>& runs) const {
    runs.sum += popcount(words[word].starts);
  }
};

/// By a pixel's place in row-major order.
struct IsInfinite {
  Runs runs;
  float min_value;

  QUADRIGA_INLINE Pixel pixel(std::int64_t place) const {
    const auto line = static_cast<Index>(place / runs.width);
    return {static_cast<Index>(place % runs.width), line % runs.height, line / runs.height};
  }
  QUADRIGA_INLINE bool operator()(std::int64_t place) const {
    const float value = runs.value(pixel(place));
    return value >= min_value && fabs(value) > largest_float;
  }
};

template <class Space>
[[noreturn]] void refuse_infinite(const Space& exec, const Runs& runs, float min_value) {
  const IsInfinite is_infinite{runs, min_value};
  const std::int64_t place = find_fault("quadriga::clustering::find_infinite", exec,
                                        std::int64_t{runs.lines()} * runs.width, is_infinite)
                                 .index;
  const Pixel pixel = is_infinite.pixel(place);
  fail(bad_value(place), "clustering: pixel (",
       runs.depth > 1 ? std::to_string(pixel.plane) + ", " : "", pixel.row, ", ", pixel.column,
       ") of the image has the value ", read_element<double>(exec, runs.pixels, place),
       ", which is not a finite float");
}

}  // namespace

template <class Space>
Index mark_runs(const Space& exec, const Runs& runs, const DenseRules& rules,
                Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const bool may_be_infinite = runs.pixels.type.kind == ElementType::real && rules.is_weighed();
  const Span<Index> has_infinite = take<Index>(scratch, may_be_infinite);
  fill("quadriga::clustering::clear", exec, has_infinite, 0);
  with_pixel_type(runs.pixels, LaunchMarking<Space>{exec, runs, rules,
                                                    may_be_infinite ? has_infinite.data : nullptr});
  if (may_be_infinite && read_back(exec, has_infinite.data))
    refuse_infinite(exec, runs, rules.min_value);
  constexpr std::int64_t max_runs = max_index - word_pixels;
  if (std::int64_t{runs.lines()} * runs.width > max_runs) {
    const auto count = reduce<Total<std::int64_t>>("quadriga::clustering::count_runs", exec,
                                                   runs.words.size, CountRuns{runs.words})
                           .sum;
    if (count > max_runs)
      fail(past_limit, "clustering: the array has ", count,
           " runs of lit pixels along its rows, more than the limit of ", max_runs);
  }
  exclusive_scan(exec, runs.before_word, workspace);
  return read_back(exec, runs.before_word.data + runs.words.size);
}

QUADRIGA_COMPILE_FUNCTION(mark_runs)

}  // namespace quadriga::detail::clustering
