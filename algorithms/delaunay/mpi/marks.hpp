// A sparse set of indices, one bit each, that can number its members without a pass over the rest.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/error.hpp>

namespace quadriga::detail {

struct Marks {
  Span<std::uint32_t> words;
  Span<Index> before_word;  ///< Set by number_marks.

  /// Returns whether i was not yet a member.
  template <class Space>
  QUADRIGA_INLINE bool add(std::int64_t i) const {
    return (Atomic<Space>::bit_or(&words[i >> 5], bit(i)) & bit(i)) == 0;
  }
  QUADRIGA_INLINE bool has(std::int64_t i) const { return (words[i >> 5] & bit(i)) != 0; }
  QUADRIGA_INLINE Index count_below(std::int64_t i) const {
    return before_word[i >> 5] + popcount(words[i >> 5] & (bit(i) - 1));
  }

 private:
  QUADRIGA_INLINE static std::uint32_t bit(std::int64_t i) { return 1U << (i & 31); }
};

/// An empty set for the indices below `end`.
template <class Space>
Marks take_marks(const Space& exec, std::int64_t end, Scratch<Space>& scratch) {
  const auto words = scratch.template take<std::uint32_t>(divide_up<std::int64_t>(end, 32));
  fill("quadriga::mpi::marks::clear", exec, words, 0);
  return {words, scratch.template take<Index>(words.size)};
}

/// Readies a finished set for count_below and for_each_mark, and returns its size. Blocks.
template <class Space>
Index number_marks(const Space& exec, Marks marks, Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto total = scratch.template take<std::uint64_t>(1);
  fill("quadriga::mpi::marks::clear", exec, total, 0);
  for_each<std::int64_t>(
      "quadriga::mpi::marks::count", exec, marks.words.size, KOKKOS_LAMBDA(std::int64_t word) {
        const Index count = marks.before_word[word] = popcount(marks.words[word]);
        if (count > 0) Atomic<Space>::add(total.data, count);
      });
  const std::uint64_t size = read_back(exec, total.data);
  if (size > max_index) fail(size, " items would leave, too many for one rank");
  exclusive_scan(exec, marks.before_word, workspace);
  return static_cast<Index>(size);
}

template <class Body>
struct VisitMarks {
  Marks marks;
  Body body;

  QUADRIGA_INLINE void operator()(std::int64_t word) const {
    Index number = marks.before_word[word];
    for (std::uint32_t bits = marks.words[word]; bits != 0; bits &= bits - 1)
      body(32 * word + lowest_bit(bits), number++);
  }
};

/// Calls body(i, count_below(i)) for each member i.
template <class Space, class Body>
void for_each_mark(const char* label, const Space& exec, Marks marks, const Body& body) {
  for_each<std::int64_t>(label, exec, marks.words.size, VisitMarks<Body>{marks, body});
}

}  // namespace quadriga::detail
