#include "time_order.hpp"

#include <algorithm>
#include <numeric>

#include "../tuning.hpp"
#include "block.hpp"
#include "duplicates.hpp"
#include "look_back.hpp"

namespace quadriga::detail::clustering {
namespace {

struct WindowLengths {
  std::int64_t sum = 0;
  Index longest = 0;

  QUADRIGA_INLINE void join(const WindowLengths& other) {
    sum += other.sum;
    longest = max(longest, other.longest);
  }
};

struct SampleWindows {
  static constexpr Index spacing = 251;
  CellReader input;
  std::uint64_t window;

  QUADRIGA_INLINE void operator()(std::int64_t sample, WindowLengths& lengths) const {
    const auto hit = static_cast<Index>(sample * spacing);
    const Index length = hit - start_of_window(input, hit, window);
    lengths.join({length, length});
  }
};

template <class Space>
struct ScreenHits {
  SharedPatch patch;
  PixelCode code;
  Span<std::uint32_t> pixels;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    for (Index hit = strip.begin; hit < strip.end; ++hit) {
      const Address address = patch.input.address(hit);
      const float value = patch.input.value(hit);
      if (QUADRIGA_UNLIKELY(!patch.input.is_valid(address, value)))
        patch.tally->first_invalid.template report<Space>(patch.input.source(hit));
      patch.start(hit, address.key, value, hit);
      patch.least_cells[hit] = hit;
      pixels[hit] = code(address);
    }
  }

  /// The same in loops that vectorise.
  void in_blocks(Strip strip) const {
    CellBlock block;
    for (Index first = strip.begin; first < strip.end; first += CellBlock::capacity) {
      const Index count = min(CellBlock::capacity, strip.end - first);
      block.load(patch.input, first, first + count);
      if (!block.are_valid(patch.input, count)) {
        (*this)({first, first + count});
        continue;
      }
      Key* const keys = &patch.keys[first];
      std::uint32_t* const codes = &pixels[first];
      const PixelCode own = code;
      for (Index k = 0; k < count; ++k) keys[k] = block.rows[k] * one_row + block.columns[k];
      for (Index k = 0; k < count; ++k)
        codes[k] = own(block.modules[k], block.rows[k], block.columns[k]);
      std::copy_n(block.values, count, &patch.values[first]);
      for (const Span<Index> array : {patch.parents, patch.least_cells})
        std::iota(&array[first], &array[first] + count, first);
      std::fill_n(&patch.sizes[first], count, 0);
      std::fill_n(&patch.near_cells[first], count, 0);
    }
  }
};

/// Leaves a bit in near_cells at each hit that is repeated.
template <class Space, int Block>
struct FindDuplicates : LookBack<Block> {
  Index* has_duplicates;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const SharedPatch& patch = this->patch;
    this->visit_matches(
        strip, Block > 1 ? strip.begin : 0, 0, IsSame{}, [&](Index hit, Index earlier) {
          patch.parents[hit] = patch.repeated(earlier);
          Atomic<Space>::store(&patch.near_cells[earlier], 1);
          raise_flag<Space>(*has_duplicates);
          if (patch.rules.duplicates == Duplicates::refuse)
            patch.tally->first_duplicate.template report<Space>(patch.input.source(hit));
        });
  }
};

/// Merges the duplicates into the first, which need not be beside them, and applies the thresholds.
template <class Space>
struct MergeAndDrop {
  SharedPatch patch;
  Span<const std::uint32_t> pixels;
  const Index* has_duplicates;

  /// Rounds as merge_run does.
  QUADRIGA_INLINE float merged_value(Index hit) const {
    const Duplicates policy = patch.rules.duplicates;
    double block = patch.values[hit], blocks = 0;
    Index count = 1;
    const auto close_block = [&] {
      const double rounded = static_cast<float>(block);
      return count <= merge_block ? rounded : merge(policy, blocks, rounded);
    };
    const std::int64_t now = patch.input.time(hit);
    for (Index later = hit + 1; later < patch.end_rank && patch.input.time(later) == now; ++later) {
      if (pixels[later] != pixels[hit]) continue;
      if (count % merge_block == 0) blocks = close_block();
      block = count++ % merge_block == 0 ? patch.values[later]
                                         : merge(policy, block, patch.values[later]);
    }
    return static_cast<float>(close_block());
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    if (!*has_duplicates && !patch.rules.drops_cells) return;
    for (Index hit = strip.begin; hit < strip.end; hit += strip.step) {
      if (!patch.is_member(hit)) continue;

      if (patch.near_cells[hit] != 0) patch.values[hit] = merged_value(hit);
      patch.near_cells[hit] = 0;
      if (patch.rules.drops_cells && !patch.keeps(patch.address_of(hit), patch.values[hit])) {
        patch.parents[hit] = none;
      } else if (fabs(patch.values[hit]) > largest_float) {
        patch.tally->first_invalid.template report<Space>(patch.input.source(hit));
      }
    }
  }
};

/// With long strips, only for the hits whose window begins in an earlier one.
template <class Space, int Block>
struct LinkHits : LookBack<Block> {
  IsNear is_near;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    const SharedPatch& patch = this->patch;
    const std::uint64_t window = patch.rules.time_window;
    if (Block > 1) {
      strip = {patch.input.end_of_tick(strip.begin), patch.input.end_of_tick(strip.end)};
      if (strip.begin == 0) return;
      const std::int64_t border = patch.input.time(strip.begin - 1);
      strip.end = gallop_up(strip.begin, strip.end, [&](Index i) {
        return is_within(border, patch.input.time(i), window);
      });
    }
    Index last_hit = none, last_linked = none;
    this->visit_matches(strip, 0, window, is_near, [&](Index hit, Index earlier) {
      // Two neighbours that touch are linked by the later of them.
      if (hit == last_hit && is_near(this->pixels[last_linked], this->pixels[earlier])) return;
      const Index parent = cached_load<Space>(&patch.parents[hit]),
                  other = cached_load<Space>(&patch.parents[earlier]);
      if (parent < 0 || other < 0) return;
      last_hit = hit, last_linked = earlier;
      if (parent == other) return;
      parent == hit ? patch.join<Space>(hit, earlier)
                    : UnionFind<Space>{patch.parents}.unite(hit, earlier);
    });
  }
};

/// A hit adopts its latest neighbour, and with it all recent hits that that one is known to be
/// linked to. Only a neighbour that is not among those needs a union.
class Adoptions {
 public:
  /// `time_of` gives a hit's time, and `near` is its mask from LookBack.
  template <class TimeOf>
  [[gnu::always_inline]] void link(Span<Index> parents, const TimeOf& time_of, std::uint64_t window,
                                   Index hit, std::uint64_t near) {
    const bool is_member = parents[hit] >= 0;
    near &= members_ & -std::uint64_t{is_member};
    members_ = 2 * members_ + is_member;
    const auto is_in_window = [&](int back) {
      return is_within(time_of(hit - back), time_of(hit), window);
    };
    int back = (1 + lowest_bit(near | std::uint64_t{1} << 63)) % 64;  // 0 for none
    back &= -int{is_in_window(back)};
    parents[hit] = parents[hit - back];
    std::uint64_t known = (linked_to(hit - back) << back >> 1) & -std::uint64_t{back != 0};
    for (near &= -std::uint64_t{back != 0}; QUADRIGA_UNLIKELY((near &= ~known) != 0);) {
      back = 1 + lowest_bit(near);
      if (!is_in_window(back)) break;
      UnionFind<OneThread>{parents}.unite(hit, hit - back);
      known |= linked_to(hit - back) << (back - 1);
    }
    linked_to(hit) = 2 * known + 1;
  }

 private:
  /// Bit k is for the hit k before this one.
  std::uint64_t& linked_to(std::uint32_t hit) { return linked_[hit % 64]; }

  std::uint64_t linked_[64] = {};
  std::uint64_t members_ = 0;
};

/// A long strip goes through all stages in parts that fit the cache. Its links need no atomics.
template <class Space, int Block>
struct LinkStrip {
  static constexpr Index part_length = 2048;
  LookBack<Block> shared_look_back;
  PixelCode code;
  IsNear is_near;

  void operator()(Strip strip) const {
    const CellReader& input = shared_look_back.patch.input;
    strip = {input.end_of_tick(strip.begin), input.end_of_tick(strip.end)};
    input.is_packed() ? link<true>(strip) : link<false>(strip);
  }

  template <bool IsPacked>
  void link(Strip strip) const {
    LookBack<Block> look_back = shared_look_back;  // which no store to an array can change
    if constexpr (IsPacked) look_back.patch.input.assume_packed();
    const SharedPatch& patch = look_back.patch;
    const auto time_of = [&](Index hit) { return patch.input.time(hit); };
    const Span<Index> parents = patch.parents;
    const std::uint64_t window = patch.rules.time_window;
    Adoptions adoptions;
    for (Strip part{strip.begin, 0}; part.begin < strip.end; part.begin = part.end) {
      part.end = patch.input.end_of_tick(min(part.begin + part_length, strip.end));
      Index has_duplicates = 0;
      ScreenHits<Space>{shared_look_back.patch, code, look_back.pixels}.in_blocks(part);
      FindDuplicates<Space, Block>{look_back, &has_duplicates}(part);
      MergeAndDrop<Space>{shared_look_back.patch, look_back.pixels, &has_duplicates}(part);
      look_back.visit_blocks(part, strip.begin, window, is_near,
                             [&](Index first, Index count, Index skipped, const auto& masks) {
                               if (skipped == 0) {
                                 for (Index k = 0; k < count; ++k)
                                   adoptions.link(parents, time_of, window, first + k, masks[k]);
                                 return;
                               }
                               look_back.visit_masks(
                                   first, count, skipped, masks, strip.begin, window,
                                   [&](Index hit, Index earlier) {
                                     if (parents[hit] >= 0 && parents[earlier] >= 0 &&
                                         parents[hit] != parents[earlier])
                                       UnionFind<OneThread>{parents}.unite(hit, earlier);
                                   });
                             });
    }
  }
};

template <class Space>
struct MarkLeastCells {
  Span<const Index> least_cells;
  BitSet marked;

  QUADRIGA_INLINE void operator()(std::int64_t root, Index) const {
    marked.add<Space>(least_cells[root]);
  }
};

/// In the order of the least cells, which the sort then keeps among those of one pixel.
struct PairClusters {
  SharedPatch patch;
  PixelCode code;
  BitSet marked;
  KeyValues<std::uint32_t> pairs;

  QUADRIGA_INLINE void operator()(std::int64_t root, Index cluster) const {
    const Index least = patch.least_cells[root], place = marked.count_below(least);
    pairs.keys[place] = code(patch.address_of(least));
    pairs.values[place] = cluster;
  }
};

struct Invert {
  Span<const Index> order;
  Span<Index> places;

  QUADRIGA_INLINE void operator()(Index place) const { places[order[place]] = place; }
};

}  // namespace

template <class Space>
bool has_short_windows(const Space& exec, const CellReader& input, std::uint64_t window) {
  const std::int64_t samples = divide_up(input.size, SampleWindows::spacing);
  const auto lengths = reduce<WindowLengths>("quadriga::clustering::sample_windows", exec, samples,
                                             SampleWindows{input, window});
  return lengths.sum <= ShapeOf<Space>::mean_window * samples &&
         lengths.longest <= ShapeOf<Space>::longest_window;
}

template <class Space>
void link_by_time(const Space& exec, const SharedPatch& patch, const PixelCode& code,
                  Workspace<Space>& workspace) {
  using Shape = ShapeOf<Space>;
  constexpr int block = Shape::hit_block;
  const Index size = patch.ranks();
  Scratch scratch(exec, workspace);
  const LookBack<block> look_back{
      patch, take<std::uint32_t>(scratch, size + 2 * block).subspan(block, size)};
  const Neighbourhood neighbours = patch.rules.neighbours;
  const std::uint32_t diagonal = neighbours.has(1, 1);
  const IsNear is_near{neighbours.has(1, 0), neighbours.has(0, 1) ? code.row_pitch - diagonal : 0,
                       2 * diagonal};

  fill("quadriga::clustering::start_tally", exec, Span<Tally>{patch.tally, 1}, Tally{});
  if constexpr (block > 1) {
    run_stage<Shape>("quadriga::clustering::link_strips", exec, size,
                     LinkStrip<Space, block>{look_back, code, is_near});
  } else {
    Index* const has_duplicates = &patch.tally->has_duplicates;
    run_reading_stage<Shape>("quadriga::clustering::screen", exec, size,
                             ScreenHits<Space>{patch, code, look_back.pixels});
    run_reading_stage<Shape>("quadriga::clustering::find_duplicates", exec, size,
                             FindDuplicates<Space, block>{look_back, has_duplicates});
    run_stage<Shape>("quadriga::clustering::merge_and_drop", exec, size,
                     MergeAndDrop<Space>{patch, look_back.pixels, has_duplicates});
  }
  run_reading_stage<Shape>("quadriga::clustering::link", exec, size,
                           LinkHits<Space, block>{look_back, is_near});
}

template <class Space>
Span<Index> order_by_address(const Space& exec, const SharedPatch& patch, const PixelCode& code,
                             Scratch<Space>& scratch) {
  const Span<Index> places = take<Index>(scratch, read_back(exec, patch.root_cells.size()));
  Scratch while_sorting(exec, scratch.workspace());
  const BitSet marked = BitSet::borrow(while_sorting, patch.ranks());
  fill("quadriga::clustering::clear_marks", exec, marked.words, 0);
  for_each_member("quadriga::clustering::mark_least", exec, patch.root_cells,
                  MarkLeastCells<Space>{patch.least_cells, marked});
  number(exec, marked, scratch.workspace());
  // The roots are listed only after this.
  KeyValues<std::uint32_t> pairs{take<std::uint32_t>(while_sorting, places.size),
                                 patch.roots.subspan(0, places.size)};
  auto spare = take_key_values<std::uint32_t>(while_sorting, places.size);
  for_each_member("quadriga::clustering::pair_clusters", exec, patch.root_cells,
                  PairClusters{patch, code, marked, pairs});
  sort_pairs(exec, pairs, spare, 0, bit_width(code.end), scratch.workspace());
  for_each("quadriga::clustering::invert", exec, places.size, Invert{pairs.values, places});
  return places;
}

QUADRIGA_COMPILE_FUNCTION(has_short_windows)
QUADRIGA_COMPILE_FUNCTION(link_by_time)
QUADRIGA_COMPILE_FUNCTION(order_by_address)

}  // namespace quadriga::detail::clustering
