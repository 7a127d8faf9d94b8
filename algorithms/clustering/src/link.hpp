// Stage 2: find each cell's earlier neighbours through the order of the keys, and unite them.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

/// A cell's key and those that tell which earlier neighbours it has.
struct Surroundings {
  Key own;
  Key before;
  Key above;  ///< The first that is not before the upper left neighbour's.
  Key after_above;
};

struct Links {
  Index parent;   ///< An earlier neighbour, or the cell itself.
  Index partner;  ///< How far back a neighbour is that no other link joins to the parent; or 0.
};

/// Neighbours that touch each other are linked by the later of them, so two links are enough and
/// one is usual. Written with masks: which neighbours a cell has is as good as random.
QUADRIGA_INLINE Links choose_links(Surroundings keys, Index cell, Index above,
                                   Connectivity connectivity) {
  const auto all_if = [](bool condition) { return -static_cast<Index>(condition); };
  const auto columns_from_corner = [&](Key key) {
    const Key distance = key - (keys.own - one_row - 1);
    return static_cast<std::uint32_t>(distance) |
           all_if(static_cast<std::uint32_t>(distance >> 32) != 0);
  };
  const std::uint32_t first = columns_from_corner(keys.above),
                      second = columns_from_corner(keys.after_above);
  const Index upper_left = all_if(first == 0);
  Index left = all_if(keys.before + 1 == keys.own);
  if (connectivity == Connectivity::eight) {
    const Index up = all_if(first <= 2);
    return {
        (above & up) | ((cell + left) & ~up),
        ((cell - above - 1) & upper_left & all_if(second == 2)) | (1 & left & all_if(first == 2))};
  }
  const Index up =
      all_if((first == 1) | (second == 1)) & all_if(connectivity != Connectivity::along_channel0);
  left &= all_if(connectivity != Connectivity::along_channel1);
  return {((above - upper_left) & up) | ((cell + left) & ~up), 1 & up & left & ~upper_left};
}

/// Gives each cell a first parent, which needs no atomics and settles most clusters.
template <class Space>
struct Adopt {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      patch.next[cell] = none;
      patch.sizes[cell] = 0;
    }
    if (patch.input.is_timed) {
      for (Index cell = strip.begin; cell < strip.end; cell += strip.step) store(cell, {cell, 0});
      return;
    }
    if constexpr (!is_gpu<Space>) strip.begin = scan_and_adopt(strip);
    const Key* const keys = patch.keys.data;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index above = search_above(cell);
      store(cell, choose_links({keys[cell], keys[cell - 1], keys[above], keys[above + 1]}, cell,
                               above, patch.rules.connectivity));
    }
  }

  QUADRIGA_INLINE void store(Index cell, Links links) const {
    patch.parents[cell] = links.parent;
    patch.extras[cell] = links.partner;
  }

  QUADRIGA_INLINE Index search_above(Index cell) const {
    const Key upper_left = patch.keys[cell] - one_row - 1;
    return gallop_down(0, cell, [&](Index i) { return patch.keys[i] < upper_left; });
  }

  static constexpr Index block = 64;

  /// What search_above finds for a block of cells, and the two keys there.
  struct Found {
    Index above[block];
    Key keys[block][2];

    /// Fills entry k for `cell`, going on from `start`. The first steps are counted, not branched
    /// on.
    QUADRIGA_INLINE std::int64_t advance(std::int64_t k, Span<Key> all, std::int64_t cell,
                                         std::int64_t start) {
      const Key upper_left = all[cell] - one_row - 1;
      std::int64_t place = start;
      for (int i = 0; i < key_padding; ++i) place += all[start + i] < upper_left;
      while (QUADRIGA_UNLIKELY(all[place] < upper_left)) ++place;
      above[k] = static_cast<Index>(place);
      memcpy(keys[k], &all[place], sizeof keys[k]);
      return place;
    }
  };

  /// A two-pointer scan. The halves of the strip take turns, because each step waits for the one
  /// before. Returns the first cell that it leaves, which is the last if any.
  QUADRIGA_INLINE Index scan_and_adopt(Strip strip) const {
    const Index half = (strip.end - strip.begin) / 2;
    if (half <= 0) return strip.begin;
    const Span<Key> keys = patch.keys;
    std::int64_t early = search_above(strip.begin), late = search_above(strip.begin + half);
    Found found[2];
    for (Index first = strip.begin; first < strip.begin + half; first += block) {
      const Index count = min(block, strip.begin + half - first);
      for (std::int64_t k = 0; k < count; ++k) {
        early = found[0].advance(k, keys, first + k, early);
        late = found[1].advance(k, keys, first + half + k, late);
      }
      for (Index side = 0; side < 2; ++side) {
        if (patch.rules.connectivity == Connectivity::eight) {
          adopt_block(first + side * half, count, found[side], Connectivity::eight);
        } else {
          adopt_block(first + side * half, count, found[side], patch.rules.connectivity);
        }
      }
    }
    return strip.begin + 2 * half;
  }

  /// Vectorises, once the compiler can tell whether diagonals count.
  QUADRIGA_INLINE void adopt_block(Index first, Index count, const Found& found,
                                   Connectivity connectivity) const {
    const Key* const keys = &patch.keys[first];
    Index* QUADRIGA_RESTRICT const parents = &patch.parents[first];
    Index* QUADRIGA_RESTRICT const partners = &patch.extras[first];
    for (Index k = 0; k < count; ++k) {
      Links links = choose_links({keys[k], keys[k - 1], found.keys[k][0], found.keys[k][1]},
                                 first + k, found.above[k], connectivity);
      parents[k] = links.parent;
      partners[k] = links.partner;
    }
  }
};

template <class Space>
struct UnitePartners {
  Patch patch;

  QUADRIGA_INLINE void unite(Strip strip) const {
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      if (patch.extras[cell] == 0) continue;
      UnionFind<Space>{patch.parents}.unite(cell, cell - patch.extras[cell]);
      patch.extras[cell] = 0;
    }
  }

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    if constexpr (!is_gpu<Space>) {
      // Partners are rare: pass over the cells that have none in groups.
      for (constexpr Index group = 16; strip.begin + group <= strip.end; strip.begin += group) {
        std::uint64_t pairs[group / 2], any = 0;
        memcpy(pairs, &patch.extras[strip.begin], sizeof pairs);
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

template <class Space>
void link(const Space& exec, const Patch& patch) {
  run_stage("quadriga::clustering::adopt", exec, patch.ranks(), Adopt<Space>{patch});
  if (patch.input.is_timed) {
    run_stage("quadriga::clustering::unite", exec, patch.ranks(), UniteInTime<Space>{patch});
  } else {
    run_stage("quadriga::clustering::unite", exec, patch.ranks(), UnitePartners<Space>{patch});
  }
}

}  // namespace quadriga::detail::clustering
