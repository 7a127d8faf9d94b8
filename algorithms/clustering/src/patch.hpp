// A patch is a range of sorted cells that no cluster leaves, with the arrays that the stages fill.
// Either all threads work on one patch, a kernel for each stage, or each thread runs the stages on
// a patch of its own, in its cache and without atomics.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/one_thread.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/union_find.hpp>

#include "cell_reader.hpp"
#include "marks.hpp"
#include "moments.hpp"

namespace quadriga::detail::clustering {

constexpr Index none = -1;
constexpr Index no_fault = INT32_MAX;

/// A key is a row above a column. Rows are renumbered through all modules, with every gap shrunk to
/// one empty row, so that keys increase and a neighbour is a fixed difference away.
using Key = std::uint64_t;
constexpr Key one_row = Key{1} << 32;
/// Searches may read this far past the last key, and one before the first.
constexpr Index key_padding = 4;

/// Long runs of duplicates are merged in blocks of this many cells.
constexpr Index merge_block = 256;

/// ClusterOptions as kernels need them.
struct Rules {
  Connectivity connectivity;
  std::uint64_t time_window;
  Duplicates duplicates;
  float min_value;
  Index min_size;
  double min_charge;
  bool drops_cells;
  bool drops_clusters;
  bool binary_weights;
  VarianceModel variance;
  Index gather_limit;        ///< Larger clusters are crowds, which are summed by scattering.
  Index gather_limit_alone;  ///< Takes its place where a thread has the patch to itself.
};

struct Tally {
  Index cells = 0;  ///< Distinct and above the threshold.
  Index clusters = 0;
  Index crowds = 0;
  Index is_unsorted = 0;
  Index first_invalid = no_fault;    ///< A source.
  Index first_duplicate = no_fault;  ///< A source, if duplicates are refused.

  QUADRIGA_INLINE bool is_sound() const {
    return is_unsorted == 0 && first_invalid == no_fault && first_duplicate == no_fault;
  }
};

struct Patch {
  CellReader input;
  Rules rules;
  Span<Index> labels;  ///< By source. Holds each cell's place in `keys` until the last stage.
  Index first_rank;
  Index end_rank;
  Index first_label;

  Tally* tally;
  Span<Crowd> crowds;

  // One entry for each distinct cell.
  Span<Key> keys;
  Span<float> values;
  Span<Index> sources;
  Span<Index> parents;
  /// How far back a second neighbour to unite with is, or 0. Later, for a root, the bits of its
  /// near cells or its place in `crowds`.
  Span<Index> extras;
  Span<Index> next;  ///< Lists the other cells of a cluster, from its root, in no set order.
  /// Of a root's cluster, as far as it matters; or no_cluster if it is dropped.
  Span<Index> sizes;
  Span<Index> roots;  ///< By cluster.

  // Only where threads share the patch.
  Span<float> block_values;
  Marks<3> rank_marks;
  Marks<1> root_marks;

  QUADRIGA_INLINE Index ranks() const { return end_rank - first_rank; }
  QUADRIGA_INLINE Index live_cells() const { return tally->is_sound() ? tally->cells : 0; }

  template <class Space>
  void borrow_arrays(Scratch<Space>& scratch, std::int64_t capacity) {
    tally = scratch.template take<Tally>(1).data;
    crowds = scratch.template take<Crowd>(capacity / (rules.gather_limit + std::int64_t{1}));
    keys =
        scratch.template take<Key>(1 + capacity + key_padding).subspan(1, capacity + key_padding);
    values = scratch.template take<float>(capacity);
    for (Span<Index>* array : {&sources, &parents, &extras, &next, &sizes, &roots})
      *array = scratch.template take<Index>(capacity);
  }

  template <class Space>
  void borrow_shared_arrays(Scratch<Space>& scratch) {
    borrow_arrays(scratch, ranks());
    block_values = scratch.template take<float>(divide_up(ranks(), merge_block));
    rank_marks.borrow_arrays(scratch, ranks());
    root_marks.borrow_arrays(scratch, ranks());
  }
};

/// The items of one call of a stage: begin, begin + step, ... below end.
struct Strip {
  Index begin;
  Index end;
  Index step = 1;

  QUADRIGA_INLINE Strip below(Index limit) const { return {begin, min(end, limit), step}; }
};

/// Gives each GPU thread `depth` items, interleaved with those of its neighbours.
template <class Stage>
struct InterleavedStrips {
  static constexpr Index lanes = 32;
  Stage stage;
  Index count;
  Index depth;

  QUADRIGA_INLINE void operator()(Index thread) const {
    const Index begin = thread / lanes * (lanes * depth) + thread % lanes;
    stage(Strip{begin, min(count, begin + lanes * depth), lanes});
  }
};

template <class Stage>
struct SingleItems {
  Stage stage;

  QUADRIGA_INLINE void operator()(Index item) const { stage(Strip{item, item + 1}); }
};

/// Runs stage(strip) over [0, count): in a kernel, or at once if `Space` is OneThread.
template <class Space, class Stage>
void run_stage([[maybe_unused]] const char* label, [[maybe_unused]] const Space& exec, Index count,
               const Stage& stage) {
  if constexpr (is_gpu<Space>) {
    for_each(label, exec, count, SingleItems<Stage>{stage});
  } else if constexpr (is_concurrent<Space>) {
    const EvenSplit strips = split_among_threads(exec, count, 1024);
    for_each(label, exec, strips.count, [&](Index strip) {
      stage(Strip{static_cast<Index>(strips.begin(strip)), static_cast<Index>(strips.end(strip))});
    });
  } else {
    stage(Strip{0, count});
  }
}

/// As run_stage, for a stage whose threads end by queueing at shared values: a GPU gets about
/// `threads` of them.
template <class Space, class Stage>
void run_deep_stage(const char* label, const Space& exec, Index count, const Stage& stage,
                    [[maybe_unused]] Index threads) {
  if constexpr (is_gpu<Space>) {
    using Strips = InterleavedStrips<Stage>;
    const Index depth = 4 * divide_up(count, 4 * threads);
    for_each(label, exec, divide_up(count, Strips::lanes * depth) * Strips::lanes,
             Strips{stage, count, depth});
  } else {
    run_stage(label, exec, count, stage);
  }
}

}  // namespace quadriga::detail::clustering
