// Stage 1: check the cells, merge duplicates, drop those below the threshold, and give the rest
// their keys.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

constexpr Key first_row = 2 * one_row;  // leaves room to look above and to the left

QUADRIGA_INLINE Key row_step(Address from, Address to) {
  return min<std::uint64_t>(to.line - from.line, 2) * one_row;
}

QUADRIGA_INLINE double merge(Duplicates policy, double so_far, double value) {
  return policy == Duplicates::sum   ? so_far + value
         : policy == Duplicates::max ? max(so_far, value)
                                     : so_far;
}

/// Whether `rank` exists and repeats the cell at `source`.
QUADRIGA_INLINE bool repeats(const Patch& patch, Index rank, Index source) {
  return rank < patch.end_rank && patch.input.are_duplicates(patch.input.source(rank), source);
}

/// Merges the cell at `rank` with the duplicates that follow it, up to a block.
QUADRIGA_INLINE float merge_block_at(const Patch& patch, Index rank) {
  const Index source = patch.input.source(rank);
  double merged = patch.input.value(source);
  for (Index i = rank + 1; i < rank + merge_block && repeats(patch, i, source); ++i)
    merged = merge(patch.rules.duplicates, merged, patch.input.value(patch.input.source(i)));
  return static_cast<float>(merged);
}

/// Merges the whole run of duplicates that starts at `rank`. Its blocks count from there, so the
/// rounding does not depend on where in the input the run is.
template <class Space>
QUADRIGA_INLINE float merge_run(const Patch& patch, Index rank) {
  const Index source = patch.input.source(rank);
  const Index end =
      gallop_up(rank, patch.end_rank, [&](Index i) { return repeats(patch, i, source); });
  double merged = merge_block_at(patch, rank);
  for (Index i = rank + merge_block; i < end; i += merge_block) {
    const float block = is_concurrent<Space>
                            ? patch.block_values[(i - patch.first_rank) / merge_block]
                            : merge_block_at(patch, i);
    merged = merge(patch.rules.duplicates, merged, block);
  }
  return static_cast<float>(merged);
}

template <class Space>
QUADRIGA_INLINE void report(Index& first_fault, Index source) {
  if (source < Atomic<Space>::load(&first_fault)) Atomic<Space>::min(&first_fault, source);
}

QUADRIGA_INLINE void close_keys(const Patch& patch, Index cells) {
  for (Index i = 0; i < key_padding; ++i) patch.keys[cells + i] = ~Key{0};
  patch.tally->cells = cells;
}

/// Keeps a pixel that fires a million times from falling to one thread: each item merges the one
/// later block of a run, if any, that starts in its stretch of the ranks.
struct MergeLaterBlocks {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    for (Index stretch = strip.begin; stretch < strip.end; stretch += strip.step) {
      if (stretch == 0) *patch.tally = Tally{};
      const Index rank = patch.first_rank + stretch * merge_block;
      const Index source = patch.input.source(rank);
      const Index start =
          gallop_down(patch.first_rank, rank, [&](Index i) { return !repeats(patch, i, source); });
      const Index block = start + divide_up(rank - start, merge_block) * merge_block;
      const bool is_needed = block > start && repeats(patch, block, source);
      patch.block_values[stretch] = is_needed ? merge_block_at(patch, block) : 0;
    }
  }
};

/// A scan whose value is a key's row above the number of cells kept.
template <class Space>
struct DistillByScan {
  using value_type = Key;
  Patch patch;

  QUADRIGA_INLINE void operator()(Index item, Key& state, bool is_final) const {
    const CellReader& input = patch.input;
    const Index rank = patch.first_rank + item;
    const Index source = input.source(rank);
    const Index before = input.source(item == 0 ? rank : rank - 1);
    const Address address = input.address(source);
    const bool is_duplicate = item > 0 && input.are_duplicates(before, source);
    state += row_step(input.address(before), address);
    if (!is_final && !patch.rules.drops_cells) {
      state += !is_duplicate;
      return;
    }

    float value = input.value(source);
    if (!is_duplicate && repeats(patch, rank + 1, source)) value = merge_run<Space>(patch, rank);
    const bool is_kept = !is_duplicate && !(value < patch.rules.min_value);
    state += is_kept;
    if (!is_final) return;

    const auto cells = static_cast<Index>(state % one_row);
    patch.labels[source] = cells - 1;
    if (is_kept) {
      patch.keys[cells - 1] = first_row + (state - state % one_row) + address.column;
      patch.values[cells - 1] = value;
      patch.sources[cells - 1] = source;
    }
    if (rank + 1 == patch.end_rank) close_keys(patch, cells);

    Tally& tally = *patch.tally;
    if (!input.are_in_order(before, source) && Atomic<Space>::load(&tally.is_unsorted) == 0)
      Atomic<Space>::store(&tally.is_unsorted, 1);
    if (!input.is_valid(address, value)) report<Space>(tally.first_invalid, source);
    if (is_duplicate && patch.rules.duplicates == Duplicates::refuse)
      report<Space>(tally.first_duplicate, source);
  }
};

/// Handles a cell that is invalid or not strictly before the next one's pixel. Returns its value,
/// merged with its duplicates, which stop at `end`.
QUADRIGA_COLD float settle_run(const Patch& patch, Index rank, Index& end) {
  const CellReader& input = patch.input;
  Tally& tally = *patch.tally;
  const Index source = input.source(rank);
  for (end = rank + 1; repeats(patch, end, source); ++end) {
    const Index duplicate = input.source(end);
    if (!CellReader::is_finite(input.value(duplicate)))
      report<OneThread>(tally.first_invalid, duplicate);
    if (patch.rules.duplicates == Duplicates::refuse)
      report<OneThread>(tally.first_duplicate, duplicate);
  }
  const float value = end > rank + 1 ? merge_run<OneThread>(patch, rank) : input.value(source);
  if (!input.is_valid(input.address(source), value)) report<OneThread>(tally.first_invalid, source);
  if (end < input.size && !input.are_in_order(source, input.source(end))) tally.is_unsorted = 1;
  return value;
}

/// The scan above as one loop, which reads each cell once and has no branch that depends on it.
/// `IsPlain` promises sorted, contiguous arrays with float values.
template <bool IsPlain>
void distill_in_order(const Patch& shared) {
  Patch patch = shared;  // a local copy, which the stores below cannot alias
  CellReader& input = patch.input;
  if constexpr (IsPlain) {
    input.order = nullptr;
    CellArrays& arrays = input.arrays;
    arrays.module.stride[0] = arrays.channel0.stride[0] = arrays.channel1.stride[0] = 1;
    arrays.value.stride[0] = 1;
  }
  *patch.tally = Tally{};
  const auto address_at = [&](Index rank) {
    return input.address(input.source(min(rank, input.size - 1)));
  };
  Index cells = 0;
  Key row = first_row;
  Address here = address_at(patch.first_rank);
  for (Index rank = patch.first_rank; rank < patch.end_rank; ++rank) {
    const Index source = input.source(rank);
    float value = IsPlain ? input.arrays.value(source) : input.value(source);
    Address ahead = address_at(rank + 1);
    if (QUADRIGA_UNLIKELY(!(here < ahead) || !input.is_valid(here, value))) {
      Index end = 0;
      value = settle_run(shared, rank, end);
      if (patch.tally->is_unsorted) return;
      ahead = address_at(end);
      while (rank + 1 < end)
        patch.labels[input.source(++rank)] = cells - (value < patch.rules.min_value);
    }
    patch.keys[cells] = row + here.column;
    patch.values[cells] = value;
    patch.sources[cells] = source;
    cells += !(value < patch.rules.min_value);
    patch.labels[source] = cells - 1;
    row += row_step(here, ahead);
    here = ahead;
  }
  close_keys(shared, cells);
}

template <class Space>
void distill(const Space& exec, const Patch& patch) {
  if constexpr (is_concurrent<Space>) {
    run_stage("quadriga::clustering::merge_blocks", exec, divide_up(patch.ranks(), merge_block),
              MergeLaterBlocks{patch});
    run_scan("quadriga::clustering::distill", exec, patch.ranks(), DistillByScan<Space>{patch});
  } else {
    const CellArrays& arrays = patch.input.arrays;
    const bool is_plain = !patch.input.order && arrays.value.stride[0] == 1 &&
                          arrays.module.stride[0] == 1 && arrays.channel0.stride[0] == 1 &&
                          arrays.channel1.stride[0] == 1;
    is_plain ? distill_in_order<true>(patch) : distill_in_order<false>(patch);
  }
}

}  // namespace quadriga::detail::clustering
