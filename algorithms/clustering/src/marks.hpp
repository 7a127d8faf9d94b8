// Flags on many items, with the count of those set up to each. It does the work of a scan over the
// items with one that is 32 times shorter.
#pragma once

#include <quadriga/backends/votes.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail::clustering {

template <int Flags>
struct Marks {
  Index ballots;
  Span<std::uint32_t> words;  ///< All those of the first flag, then those of the next.
  Span<Index> counts;         ///< Of the bits in the words before; last, of all.

  template <class Space>
  void borrow_arrays(Scratch<Space>& scratch, Index items) {
    ballots = divide_up(items, ballot_size);
    words = scratch.template take<std::uint32_t>(Flags * ballots);
    counts = scratch.template take<Index>(Flags * ballots + 1);
  }

  QUADRIGA_INLINE bool has(Index item, int flag = 0) const {
    return words[word_of(item, flag)] >> bit_of(item) & 1;
  }

  /// The marks up to and including `item`, plus all those of earlier flags.
  QUADRIGA_INLINE Index through(Index item, int flag = 0) const {
    const Index word = word_of(item, flag);
    return counts[word] + popcount(words[word] << (ballot_size - 1 - bit_of(item)));
  }

  QUADRIGA_INLINE Index total() const { return counts[Flags * ballots]; }

 private:
  QUADRIGA_INLINE Index word_of(Index item, int flag) const {
    return flag * ballots + static_cast<Index>(static_cast<unsigned>(item) / ballot_size);
  }
  QUADRIGA_INLINE static unsigned bit_of(Index item) {
    return static_cast<unsigned>(item) % ballot_size;
  }
};

template <class Space, int Flags, class FlagsOf>
struct SetMarks {
  Marks<Flags> marks;
  FlagsOf flags_of;

  QUADRIGA_INLINE void operator()(Index thread) const {
    std::uint32_t words[Flags];
    if (!vote<Space>(thread, flags_of, words)) return;
    for (int flag = 0; flag < Flags; ++flag) {
      const Index word = flag * marks.ballots + thread / voters<Space>;
      marks.words[word] = words[flag];
      marks.counts[word] = popcount(words[flag]);
    }
    if (thread == 0) marks.counts[Flags * marks.ballots] = 0;
  }
};

/// flags_of(item) gives the flags as bits. It is also called for the rest of the last ballot.
template <class Space, int Flags, class FlagsOf>
void set_marks(const char* label, const Space& exec, const Marks<Flags>& marks,
               const FlagsOf& flags_of) {
  for_each(label, exec, marks.ballots * voters<Space>,
           SetMarks<Space, Flags, FlagsOf>{marks, flags_of});
}

}  // namespace quadriga::detail::clustering
