// A patch is a range of sorted cells that no cluster leaves, with the arrays that the stages fill.
// Either all threads work on one patch, a kernel for each stage, or each thread runs the stages on
// a patch of its own, in its cache and without atomics.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/one_thread.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/union_find.hpp>

#include "cell_reader.hpp"
#include "moments.hpp"

namespace quadriga::detail::clustering {

constexpr Index none = -1;
constexpr Index no_fault = INT32_MAX;

/// A key is a row above a column. Rows are renumbered through all modules, with every gap shrunk to
/// one empty row, so that keys increase and a neighbour is a fixed difference away.
using Key = std::uint64_t;
constexpr Key one_row = Key{1} << 32;
constexpr Index key_padding = 4;  // searches may read this far past the last key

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
  Index gather_limit;  ///< Larger clusters are crowds, which are summed by scattering.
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

  Tally* tally;
  Span<float> block_values;
  Span<Crowd> crowds;

  // One entry for each distinct cell.
  Span<Key> keys;
  Span<float> values;
  Span<Index> sources;
  Span<Index> parents;
  Span<Index> partners;  ///< A second neighbour to unite with; later, a root's place in `crowds`.
  Span<Index> next;      ///< Lists the cells of a cluster, from its root, in no set order.
  Span<Index> sizes;     ///< Of a root's cluster, as far as it matters; later, its label.
  Span<Index> roots;     ///< By cluster.

  QUADRIGA_INLINE Index ranks() const { return end_rank - first_rank; }
  QUADRIGA_INLINE Index live_cells() const { return tally->is_sound() ? tally->cells : 0; }

  template <class Space>
  void borrow_arrays(Scratch<Space>& scratch, std::int64_t capacity) {
    tally = scratch.template take<Tally>(1).data;
    block_values = scratch.template take<float>(capacity / merge_block + 1);
    crowds = scratch.template take<Crowd>(capacity / (rules.gather_limit + std::int64_t{1}));
    keys = scratch.template take<Key>(capacity + key_padding);
    values = scratch.template take<float>(capacity);
    for (Span<Index>* array : {&sources, &parents, &partners, &next, &sizes, &roots})
      *array = scratch.template take<Index>(capacity);
  }
};

/// The items of one call of a stage: begin, begin + step, ... below end.
struct Strip {
  Index begin;
  Index end;
  Index step = 1;

  QUADRIGA_INLINE Strip below(Index limit) const { return {begin, min(end, limit), step}; }
};

/// Runs stage(strip) over [0, count): in a kernel, or at once if `Space` is OneThread. On a GPU a
/// strip has `depth` items, interleaved with those of the neighbouring threads.
template <class Space, class Stage>
void run_stage(const char* label, const Space& exec, Index count, const Stage& stage,
               [[maybe_unused]] Index depth = 1) {
  if constexpr (is_gpu<Space>) {
    constexpr Index lanes = 32;
    for_each(
        label, exec, divide_up(count, lanes * depth) * lanes, KOKKOS_LAMBDA(Index thread) {
          const Index begin = thread / lanes * (lanes * depth) + thread % lanes;
          stage(Strip{begin, min(count, begin + lanes * depth), lanes});
        });
  } else if constexpr (is_concurrent<Space>) {
    const EvenSplit strips = split_among_threads(exec, count, 1024);
    for_each(label, exec, strips.count, [&](Index strip) {
      stage(Strip{static_cast<Index>(strips.begin(strip)), static_cast<Index>(strips.end(strip))});
    });
  } else {
    stage(Strip{0, count});
  }
}

template <class Space, class Stage>
void run_scan(const char* label, const Space& exec, Index count, const Stage& stage) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  Kokkos::parallel_scan(label, lightweight(Policy(exec, 0, count)), stage);
}

}  // namespace quadriga::detail::clustering
