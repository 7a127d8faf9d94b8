// A patch is a range of sorted cells that no cluster leaves, with the arrays that the stages fill.
// Either all threads work on one patch, a kernel for each stage, or each thread runs the stages on
// a patch of its own, in its cache and without atomics. Four kinds of index count through it:
//
//   source   a row of the caller's arrays
//   rank     a place in sorted order
//   cell     a place among the ranks that are kept: the first of duplicates, if above the threshold
//   cluster  a place among the roots, each of which is the least cell of its cluster
#pragma once

#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/union_find.hpp>

#include "cell_reader.hpp"
#include "moments.hpp"
#include "strips.hpp"

namespace quadriga::detail::clustering {

constexpr Index none = -1;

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
  FirstFault first_invalid;    ///< A source.
  FirstFault first_duplicate;  ///< A source, if duplicates are refused.

  QUADRIGA_INLINE bool is_sound() const {
    return !is_unsorted && !first_invalid && !first_duplicate;
  }
};

/// What a root keeps beside its list. is_crowd() says which of the two.
union Annex {
  std::uint32_t near_cells;  ///< In a shared patch: bit k is for the cell k + 1 after the root.
  Index crowd;
};

/// The arrays stand under the stage that fills them.
struct Patch {
  CellReader input;
  Rules rules;
  Index first_rank;
  Index end_rank;
  Index first_label;
  Tally* tally;

  // distill, by cell
  Span<Key> keys;
  Span<float> values;
  Span<Index> sources;
  BitSet kept_ranks;         ///< In a shared patch.
  Span<float> block_values;  ///< In a shared patch: the merged blocks of long runs of duplicates.

  // link, by cell
  Span<Index> parents;   ///< The union-find; aggregate flattens it.
  Span<Index> partners;  ///< How far back a second neighbour to unite with is, or 0.

  // aggregate, by cell; link clears them
  Span<Index> next;   ///< Lists the other cells of a cluster, from its root, in no set order.
  Span<Index> sizes;  ///< At a root: of its cluster, counted no further than makes it a crowd.
  Span<Annex> annexes;
  Span<Crowd> crowds;
  BitSet root_cells;  ///< In a shared patch.

  // number
  Span<Index> roots;        ///< By cluster.
  Span<Index> root_labels;  ///< By cell, at a root of a thread's own patch.
  Span<Index> labels;       ///< By source: the result.

  QUADRIGA_INLINE Index ranks() const { return end_rank - first_rank; }

  /// None once a fault is known, so that the later stages do nothing.
  QUADRIGA_INLINE Index live_cells() const { return tally->is_sound() ? tally->cells : 0; }

  /// Those that both kinds of patch hold from start to end.
  template <class Space>
  void borrow_arrays(Scratch<Space>& scratch, std::int64_t capacity) {
    tally = take<Tally>(scratch, 1).data;
    crowds = take<Crowd>(scratch, capacity / (rules.gather_limit + std::int64_t{1}));
    keys = take<Key>(scratch, 1 + capacity + key_padding).subspan(1, capacity + key_padding);
    values = take<float>(scratch, capacity);
    annexes = take<Annex>(scratch, capacity);
    for (Span<Index>* array : {&sources, &parents, &next, &sizes})
      *array = take<Index>(scratch, capacity);
  }
};

}  // namespace quadriga::detail::clustering
