// Stage 2: unite each cell with its earlier neighbours. First each adopts one as its parent, which
// needs no atomics and settles most clusters; then the few that have a partner unite with that.
#pragma once

#include "neighbours.hpp"

namespace quadriga::detail::clustering {

/// The first cell that is not before the place of this one's NW neighbour.
QUADRIGA_INLINE Index search_above(const Patch& patch, Index cell) {
  const Key north_west = north_west_of(patch.keys[cell]);
  return gallop_down(0, cell, [&](Index i) { return patch.keys[i] < north_west; });
}

/// Follows the row above along consecutive cells, for which search_above only moves forward.
class RowScanner {
 public:
  static constexpr Index block = 64;

  /// Notes what is above `cell`, the k-th of its block, and returns that. The search goes on from
  /// the `last` that it found; its first steps are counted, not branched on.
  QUADRIGA_INLINE std::int64_t advance(Span<Key> keys, std::int64_t cell, std::int64_t k,
                                       std::int64_t last) {
    const Key north_west = north_west_of(keys[cell]);
    std::int64_t above = last;
    for (int i = 0; i < key_padding; ++i) above += keys[last + i] < north_west;
    while (QUADRIGA_UNLIKELY(keys[above] < north_west)) ++above;
    found_[k] = static_cast<Index>(above);
    memcpy(found_keys_[k], &keys[above], sizeof found_keys_[k]);
    return above;
  }

  /// Links the noted block. It vectorises once the compiler can tell whether diagonals count.
  QUADRIGA_INLINE void adopt(const Patch& patch, Index first, Index count,
                             Connectivity connectivity) const {
    const Key* const keys = &patch.keys[first];
    Index* QUADRIGA_RESTRICT const parents = &patch.parents[first];
    Index* QUADRIGA_RESTRICT const partners = &patch.partners[first];
    for (Index k = 0; k < count; ++k) {
      Links links = choose_links({keys[k], keys[k - 1], found_keys_[k][0], found_keys_[k][1]},
                                 first + k, found_[k], connectivity);
      parents[k] = links.parent;
      partners[k] = links.partner;
    }
  }

 private:
  Index found_[block];
  Key found_keys_[block][2];
};

/// Adopts by scanning the two halves of a strip in turns, because each step of one waits for the
/// step before. Returns the first cell that it leaves, which is the last if any.
QUADRIGA_INLINE Index adopt_by_scanning(const Patch& patch, Strip strip) {
  const Index half = (strip.end - strip.begin) / 2, middle = strip.begin + half;
  if (half <= 0) return strip.begin;
  const Span<Key> keys = patch.keys;
  RowScanner early, late;
  std::int64_t above_early = search_above(patch, strip.begin),
               above_late = search_above(patch, middle);
  for (Index first = strip.begin; first < middle; first += RowScanner::block) {
    const Index count = min(RowScanner::block, middle - first);
    for (std::int64_t k = 0; k < count; ++k) {
      above_early = early.advance(keys, first + k, k, above_early);
      above_late = late.advance(keys, first + half + k, k, above_late);
    }
    const auto adopt_both = [&](Connectivity connectivity) {
      early.adopt(patch, first, count, connectivity);
      late.adopt(patch, first + half, count, connectivity);
    };
    const Connectivity connectivity = patch.rules.connectivity;
    connectivity == Connectivity::eight ? adopt_both(Connectivity::eight)
                                        : adopt_both(connectivity);
  }
  return middle + half;
}

/// Also clears the lists of the next stage, which spares that a kernel.
template <class Shape, class Space>
struct Adopt {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      patch.next[cell] = none;
      patch.sizes[cell] = 0;
      if (is_concurrent<Space>) patch.annexes[cell].near_cells = 0;
    }
    if (patch.input.is_timed) {
      for (Index cell = strip.begin; cell < strip.end; cell += strip.step)
        patch.parents[cell] = cell;
      return;
    }
    if constexpr (Shape::strip_grain > 0) strip.begin = adopt_by_scanning(patch, strip);
    const Key* const keys = patch.keys.data;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index above = search_above(patch, cell);
      const Links links = choose_links({keys[cell], keys[cell - 1], keys[above], keys[above + 1]},
                                       cell, above, patch.rules.connectivity);
      patch.parents[cell] = links.parent;
      patch.partners[cell] = links.partner;
    }
  }
};

template <class Shape, class Space>
struct UnitePartners {
  Patch patch;

  QUADRIGA_INLINE void unite(Strip strip) const {
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      if (const Index back = patch.partners[cell])
        UnionFind<Space>{patch.parents}.unite(cell, cell - back);
    }
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    if constexpr (Shape::strip_grain > 0) {
      // Partners are rare: pass over the cells that have none in groups.
      for (constexpr Index group = 16; strip.begin + group <= strip.end; strip.begin += group) {
        std::uint64_t pairs[group / 2], any = 0;
        memcpy(pairs, &patch.partners[strip.begin], sizeof pairs);
        for (const std::uint64_t pair : pairs) any |= pair;
        if (any != 0) unite({strip.begin, strip.begin + group});
      }
    }
    unite(strip);
  }
};

/// The hits of one pixel are sorted by time and chained to each other, so it is enough to try the
/// nearest earlier and the nearest later hit of each neighbouring pixel.
template <class Space>
struct UniteInTime {
  Patch patch;

  QUADRIGA_INLINE std::int64_t time(Index cell) const {
    return patch.input.time(patch.sources[cell]);
  }

  QUADRIGA_INLINE void try_link(Index cell, Index other, Key pixel) const {
    if (other < 0 || patch.keys[other] != pixel) return;
    const auto earlier = static_cast<std::uint64_t>(min(time(cell), time(other)));
    const auto later = static_cast<std::uint64_t>(max(time(cell), time(other)));
    if (later - earlier <= patch.rules.time_window)
      UnionFind<Space>{patch.parents}.unite(cell, other);
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    const Connectivity connectivity = patch.rules.connectivity;
    const bool diagonal = connectivity == Connectivity::eight;
    const Key distances[] = {1, one_row - 1, one_row, one_row + 1};
    const bool is_neighbour[] = {connectivity != Connectivity::along_channel1, diagonal,
                                 connectivity != Connectivity::along_channel0, diagonal};
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Key key = patch.keys[cell];
      const std::int64_t now = time(cell);
      try_link(cell, cell - 1, key);
      Index found = cell;
      for (int k = 0; k < 4; ++k) {
        if (!is_neighbour[k]) continue;
        const Key pixel = key - distances[k];
        found = gallop_down(0, found, [&](Index i) {
          return patch.keys[i] < pixel || (patch.keys[i] == pixel && time(i) < now);
        });
        try_link(cell, found - 1, pixel);
        try_link(cell, found, pixel);
      }
    }
  }
};

template <class Shape, class Space>
void link(const Space& exec, const Patch& patch) {
  run_stage<Shape>("quadriga::clustering::adopt", exec, patch.ranks(), Adopt<Shape, Space>{patch});
  if (patch.input.is_timed) {
    run_stage<Shape>("quadriga::clustering::unite", exec, patch.ranks(), UniteInTime<Space>{patch});
  } else {
    run_stage<Shape>("quadriga::clustering::unite", exec, patch.ranks(),
                     UnitePartners<Shape, Space>{patch});
  }
}

}  // namespace quadriga::detail::clustering
