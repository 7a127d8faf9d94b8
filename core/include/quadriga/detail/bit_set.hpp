// A set of indices, a bit each, that can number its members. To compact an array, select the items
// to keep and write each at its count_below: the scan is 32 times shorter than one over flags.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/backends/groups.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/tuning.hpp>

namespace quadriga::detail {

struct BitSet {
  static constexpr int word_bits = 32;

  Span<std::uint32_t> words;
  Span<Index> before_word;  ///< The members in the words before each; last, all. Set by a scan.

  /// Room for the indices below `end`, and `end` itself. To start it empty, fill `words` with 0.
  template <class Space>
  static BitSet borrow(Scratch<Space>& scratch, std::int64_t end, int parts = 1) {
    const auto words = take<std::uint32_t>(scratch, (end / word_bits + 1) * parts);
    return {words, take<Index>(scratch, words.size + 1)};
  }

  QUADRIGA_INLINE bool has(std::uint64_t i) const { return (words[i / word_bits] & bit(i)) != 0; }

  /// Returns whether i was not yet a member.
  template <class Space>
  QUADRIGA_INLINE bool add(std::uint64_t i) const {
    return (Atomic<Space>::bit_or(&words[i / word_bits], bit(i)) & bit(i)) == 0;
  }

  QUADRIGA_INLINE Index count_below(std::uint64_t i) const {
    return before_word[i / word_bits] + popcount(words[i / word_bits] & (bit(i) - 1));
  }
  QUADRIGA_INLINE Index count_through(std::uint64_t i) const { return count_below(i) + has(i); }

  /// In the space's memory.
  QUADRIGA_INLINE const Index* size() const { return before_word.data + words.size; }

  /// One of the sets that `mark` has laid end to end. Its counts include the earlier ones.
  BitSet part(int which, int parts) const {
    const std::int64_t each = words.size / parts;
    return {words.subspan(which * each, each), before_word.subspan(which * each, each + 1)};
  }

 private:
  QUADRIGA_INLINE static std::uint32_t bit(std::uint64_t i) { return 1U << i % word_bits; }
};

template <int Parts, class FlagsOf>
struct MarkWords {
  BitSet set;
  Index count;
  Index words_each;
  FlagsOf flags_of;

  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, std::int64_t word) const {
    std::uint32_t votes[Parts] = {};
    group.each_lane([&](int lane) {
      const Index i = static_cast<Index>(word) * BitSet::word_bits + lane;
      const unsigned flags = i < count ? flags_of(i) : 0;
      for (int part = 0; part < Parts; ++part) votes[part] |= (flags >> part & 1) << lane;
    });
    for (int part = 0; part < Parts; ++part) {
      const std::uint32_t bits = group.vote(votes[part]);
      const std::int64_t place = part * words_each + word;
      if (group.leads()) set.words[place] = bits, set.before_word[place] = popcount(bits);
    }
  }
};

/// Sets the members to the i below `count` for which flags_of(i) is 1. With several `Parts` the set
/// is that many, and bit k of the flags is for part k. A scan of `before_word` then numbers them.
template <int Parts = 1, class Space, class FlagsOf>
void mark(const char* label, const Space& exec, BitSet set, Index count, const FlagsOf& flags_of) {
  const auto words = static_cast<Index>(set.words.size / Parts);
  for_each_group<BitSet::word_bits>(label, exec, words,
                                    MarkWords<Parts, FlagsOf>{set, count, words, flags_of});
}

/// The numbered set of the i below `count` for which keep(i).
template <class Space, class Keep>
BitSet select(const char* label, const Space& exec, std::int64_t count, const Keep& keep,
              Scratch<Space>& scratch) {
  const BitSet set = BitSet::borrow(scratch, count);
  mark(label, exec, set, static_cast<Index>(count), keep);
  exclusive_scan(exec, set.before_word, scratch.workspace());
  return set;
}

/// Numbers a set that was filled by `add`. It must have at most max_index members.
template <class Space>
void number(const Space& exec, BitSet set, Workspace<Space>& workspace);

/// A thread looks at `Bits` consecutive indices.
template <int Bits, class Body>
struct VisitMembers {
  BitSet set;
  Body body;

  QUADRIGA_INLINE void operator()(std::int64_t part) const {
    const std::int64_t first = part * Bits;
    std::uint32_t bits = set.words[first / BitSet::word_bits] >> first % BitSet::word_bits &
                         ~0U >> (BitSet::word_bits - Bits);
    if (bits == 0) return;
    for (Index i = set.count_below(first); bits != 0; bits &= bits - 1)
      body(first + lowest_bit(bits), i++);
  }
};

/// Calls body(i, count_below(i)) for each member i of a numbered set.
template <class Space, class Body>
void for_each_member(const char* label, const Space& exec, BitSet set, const Body& body) {
  constexpr int bits = CoreTuning<processor_of<Space>>::bits_per_thread;
  for_each<std::int64_t>(label, exec, set.words.size * (BitSet::word_bits / bits),
                         VisitMembers<bits, Body>{set, body});
}

}  // namespace quadriga::detail
