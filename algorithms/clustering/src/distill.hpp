// Stage 1: check the cells, merge duplicates, drop those below the threshold, and key the rest.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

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

QUADRIGA_INLINE Index end_of_run(const Patch& patch, Index rank, Index limit) {
  const Index source = patch.input.source(rank);
  return gallop_up(rank + 1, min(limit, patch.end_rank),
                   [&](Index i) { return repeats(patch, i, source); });
}

/// Merges the cells from `rank` to `end`, or one block of them.
QUADRIGA_INLINE float merge_block_at(const Patch& patch, Index rank, Index end) {
  double merged = patch.input.value(patch.input.source(rank));
  for (Index i = rank + 1; i < min(rank + merge_block, end); ++i)
    merged = merge(patch.rules.duplicates, merged, patch.input.value(patch.input.source(i)));
  return static_cast<float>(merged);
}

/// Merges the whole run of duplicates that starts at `rank`. Its blocks count from there, so the
/// rounding does not depend on where in the input the run is.
template <class Space>
QUADRIGA_INLINE float merge_run(const Patch& patch, Index rank) {
  const Index end = end_of_run(patch, rank, patch.end_rank);
  double merged = merge_block_at(patch, rank, end);
  for (Index i = rank + merge_block; i < end; i += merge_block) {
    const float block = is_concurrent<Space>
                            ? patch.block_values[(i - patch.first_rank) / merge_block]
                            : merge_block_at(patch, i, end);
    merged = merge(patch.rules.duplicates, merged, block);
  }
  return static_cast<float>(merged);
}

/// The value of the cell at `rank`, which is the first of its duplicates if it has any.
template <class Space>
QUADRIGA_INLINE float merged_value(const Patch& patch, Index rank) {
  const Index source = patch.input.source(rank);
  return repeats(patch, rank + 1, source) ? merge_run<Space>(patch, rank)
                                          : patch.input.value(source);
}

QUADRIGA_INLINE void close_keys(const Patch& patch, Index cells) {
  for (Index i = 0; i < key_padding; ++i) patch.keys[cells + i] = ~Key{0};
  patch.keys.data[-1] = 0;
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
      patch.block_values[stretch] =
          is_needed ? merge_block_at(patch, block, end_of_run(patch, block, block + merge_block))
                    : 0;
    }
  }
};

/// A module that does not exist is reported elsewhere.
QUADRIGA_INLINE float threshold_of(const Patch& patch, std::uint32_t module) {
  const auto& readout = patch.input.arrays.readout;
  return module < readout.extent[0] ? max(patch.rules.min_value, readout(module).min_value)
                                    : patch.rules.min_value;
}

enum RankFlag { is_kept, starts_row, skips_row, rank_flags };

/// Checks each cell, and says whether it is kept and how its row follows the one before.
template <class Space>
struct ClassifyRank {
  Patch patch;

  QUADRIGA_INLINE unsigned operator()(Index item) const {
    const CellReader& input = patch.input;
    const Index rank = patch.first_rank + item;
    const Index source = input.source(rank), before = input.source(item == 0 ? rank : rank - 1);
    const Address address = input.address(source), previous = input.address(before);
    bool keep = true;
    if (QUADRIGA_UNLIKELY(!(previous < address)) && item > 0) {
      Tally& tally = *patch.tally;
      keep = !input.are_duplicates(before, source);
      if (!keep && patch.rules.duplicates == Duplicates::refuse)
        tally.first_duplicate.template report<Space>(source);
      if (!input.are_in_order(before, source) && cached_load<Space>(&tally.is_unsorted) == 0)
        Atomic<Space>::store(&tally.is_unsorted, 1);
    }
    if (keep && patch.rules.drops_cells)
      keep = !(merged_value<Space>(patch, rank) < threshold_of(patch, address.module()));
    const Key step = row_step(previous, address);
    return keep << is_kept | (step > 0) << starts_row | (step > one_row) << skips_row;
  }
};

template <class Space>
struct StoreCells {
  Patch patch;
  BitSet row_starts, row_skips;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const CellReader& input = patch.input;
    const BitSet& kept = patch.kept_ranks;
    if (patch.tally->is_unsorted) return;
    for (Index item = strip.begin; item < strip.end; item += strip.step) {
      const Index rank = patch.first_rank + item, source = input.source(rank);
      const Address address = input.address(source);
      const Index cell = kept.count_through(item) - 1;
      float value = input.value(source);

      if (kept.has(item)) {
        if (item + 1 < patch.ranks() && !kept.has(item + 1))
          value = merged_value<Space>(patch, rank);
        const Key rows = Key{0} + row_starts.count_through(item) + row_skips.count_through(item);
        patch.keys[cell] = first_row + rows * one_row + address.column;
        patch.values[cell] = value;
        patch.sources[cell] = source;
      }
      if (!input.is_valid(address, value))
        patch.tally->first_invalid.template report<Space>(source);
      if (item + 1 == patch.ranks()) close_keys(patch, cell + 1);
    }
  }
};

/// The same for a thread that has the patch to itself.
class DistillInOrder {
 public:
  explicit DistillInOrder(const Patch& patch) : patch_(patch), rank_(patch.first_rank) {}

  void run() {
    *patch_.tally = Tally{};
    Index irregular_until = 0;
    while (rank_ < patch_.end_rank && !patch_.tally->is_unsorted) {
      // Around an irregular cell the blocks are small, so that few cells are taken one by one.
      const Index length = rank_ < irregular_until ? block / 8 : block;
      const Index end = min(rank_ + length, patch_.end_rank);
      load_block(end);
      if (take_regular_block(end - rank_)) continue;
      if (length == block) {
        irregular_until = end;
      } else {
        while (rank_ < end) take_run();
      }
    }
    close_keys(patch_, cells_);
  }

 private:
  static constexpr Index block = 128;

  /// Points at the cells up to `end` and the one after, as contiguous arrays.
  void load_block(Index end) {
    const CellReader& input = patch_.input;
    const CellArrays& arrays = input.arrays;
    if (!input.order && end < input.size && arrays.module.stride[0] == 1 &&
        arrays.channel0.stride[0] == 1 && arrays.channel1.stride[0] == 1 &&
        arrays.value.stride[0] == 1 && arrays.value.holds<float>()) {
      modules_ = &arrays.module(rank_);
      rows_ = &arrays.channel1(rank_);
      columns_ = &arrays.channel0(rank_);
      values_ = &arrays.value.as<const float>()(rank_);
      return;
    }
    for (Index k = 0; k <= end - rank_; ++k) {
      const Index source = input.source(min(rank_ + k, input.size - 1));
      copied_[0][k] = arrays.module(source);
      copied_[1][k] = arrays.channel1(source);
      copied_[2][k] = arrays.channel0(source);
      copied_values_[k] = input.value(source);
    }
    modules_ = copied_[0];
    rows_ = copied_[1];
    columns_ = copied_[2];
    values_ = copied_values_;
  }

  /// Takes the block, in loops that vectorise, if its cells are valid, kept and strictly rising.
  bool take_regular_block(Index size) {
    const auto last_module = static_cast<std::uint32_t>(patch_.input.module_limit - 1);
    const float min_value = max(patch_.rules.min_value, -largest_float);
    std::uint32_t steps[block];
    std::uint32_t is_regular = patch_.input.module_limit > 0;
    for (Index k = 0; k < size; ++k) {
      const bool same_module = modules_[k] == modules_[k + 1], same_row = rows_[k] == rows_[k + 1];
      const bool rises_within =
          (rows_[k] < rows_[k + 1]) | (same_row & (columns_[k] < columns_[k + 1]));
      is_regular &= ((modules_[k] < modules_[k + 1]) | (same_module & rises_within)) &
                    (modules_[k] <= last_module) & (max(rows_[k], columns_[k]) <= max_channel) &
                    (values_[k] >= min_value) & (values_[k] <= largest_float);
      steps[k] = min((rows_[k + 1] - rows_[k]) | (same_module ? 0U : 2U), 2U);
    }
    for (Index k = 0; patch_.input.arrays.has_readout() && k < size; ++k)
      is_regular &= values_[k] >= threshold_of(patch_, modules_[k]);
    if (!is_regular) return false;

    const Index first = cells_, first_rank = rank_;
    Key* const keys = &patch_.keys[first];
    auto row = static_cast<std::uint32_t>(row_ / one_row);
    for (Index k = 0; k < size; ++k) row += std::exchange(steps[k], row);
    for (Index k = 0; k < size; ++k) keys[k] = steps[k] * one_row + columns_[k];
    std::copy_n(values_, size, &patch_.values[first]);
    if (const Index* const order = patch_.input.order) {
      std::copy_n(order + first_rank, size, &patch_.sources[first]);
    } else {
      std::iota(&patch_.sources[first], &patch_.sources[first] + size, first_rank);
    }
    row_ = row * one_row;
    cells_ += size;
    rank_ += size;
    return true;
  }

  /// Takes one cell and its duplicates, whatever they are.
  void take_run() {
    const CellReader& input = patch_.input;
    Tally& tally = *patch_.tally;
    const Index source = input.source(rank_);
    const Address address = input.address(source);
    const float value = merged_value<OneThread>(patch_, rank_);
    const bool is_dropped = value < threshold_of(patch_, address.module());
    if (!input.is_valid(address, is_dropped ? input.value(source) : value))
      tally.first_invalid.report<OneThread>(source);
    patch_.keys[cells_] = row_ + address.column;
    patch_.values[cells_] = value;
    patch_.sources[cells_] = source;
    cells_ += !is_dropped;

    for (++rank_; repeats(patch_, rank_, source); ++rank_) {
      const Index duplicate = input.source(rank_);
      if (!input.is_valid(address, input.value(duplicate)))
        tally.first_invalid.report<OneThread>(duplicate);
      if (patch_.rules.duplicates == Duplicates::refuse)
        tally.first_duplicate.report<OneThread>(duplicate);
    }
    if (rank_ == input.size) return;
    tally.is_unsorted |= !input.are_in_order(source, input.source(rank_));
    row_ += row_step(address, input.address(input.source(rank_)));
  }

  const Patch& patch_;
  Index rank_;
  Index cells_ = 0;
  Key row_ = first_row;
  const std::uint32_t *modules_ = nullptr, *rows_ = nullptr, *columns_ = nullptr;
  const float* values_ = nullptr;
  std::uint32_t copied_[3][block + 1] = {};
  float copied_values_[block + 1] = {};
};

template <class Shape, class Space>
void distill(const Space& exec, Patch& patch, Scratch<Space>& scratch) {
  const Index blocks = divide_up(patch.ranks(), merge_block);
  const BitSet flags = BitSet::borrow(scratch, patch.ranks(), rank_flags);
  patch.block_values = take<float>(scratch, blocks);
  patch.kept_ranks = flags.part(is_kept, rank_flags);
  run_stage<Shape>("quadriga::clustering::merge_blocks", exec, blocks, MergeLaterBlocks{patch});
  mark<rank_flags>("quadriga::clustering::classify", exec, flags, patch.ranks(),
                   ClassifyRank<Space>{patch});
  exclusive_scan(exec, flags.before_word, scratch.workspace());
  run_stage<Shape>("quadriga::clustering::store", exec, patch.ranks(),
                   StoreCells<Space>{patch, flags.part(starts_row, rank_flags),
                                     flags.part(skips_row, rank_flags)});
}

}  // namespace quadriga::detail::clustering
