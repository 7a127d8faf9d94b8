// Stage 2: find each cell's earlier neighbours through the order of the keys, and unite them.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

/// A choice without a branch: which neighbours a cell has is as good as random.
QUADRIGA_INLINE Index choose(bool condition, Index if_true, Index if_false) {
  return if_false ^ ((if_true ^ if_false) & -static_cast<Index>(condition));
}

struct Links {
  Index parent;  ///< An earlier neighbour, or the cell itself.
  Index partner;
  bool needs_partner;  ///< Whether the partner is a neighbour that no other link joins to the
                       ///< parent.
};

/// `above` is the first cell that is not before the upper left neighbour's key. Neighbours that
/// touch each other are linked by the later of them, so two links are enough and one is usual.
QUADRIGA_INLINE Links choose_links(Span<Key> keys, std::int64_t cell, std::int64_t above,
                                   Connectivity connectivity) {
  const Key upper_left = keys[cell] - one_row - 1;
  const Key first = keys[above] - upper_left, second = keys[above + 1] - upper_left;  // in columns
  const bool has_left = keys.data[cell - 1] + 1 == keys[cell];
  const auto self = static_cast<Index>(cell), top = static_cast<Index>(above);
  if (connectivity == Connectivity::eight) {
    // The upper right neighbour alone is above, and one is on the left; or both corners are.
    const Key beyond = first == 0 ? second : first - !has_left;
    return {choose(first <= 2, top, self - has_left), first == 0 ? top + 1 : self - 1,
            beyond == 2 && first <= 2};
  }
  const bool has_upper = (first == 1) | (second == 1);
  const bool goes_up = has_upper & (connectivity != Connectivity::along_channel0);
  const bool goes_left = has_left & (connectivity != Connectivity::along_channel1);
  return {choose(goes_up, top + (first == 0), self - goes_left), self - 1,
          static_cast<bool>(goes_up & goes_left & (first != 0))};
}

/// Gives each cell a first parent, which needs no atomics and settles most clusters.
template <class Space>
struct Adopt {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    const bool is_timed = patch.input.is_timed;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      patch.next[cell] = none;
      patch.sizes[cell] = 0;
      patch.extras[cell] = 0;
      if (is_timed) patch.parents[cell] = cell;
    }
    if (is_timed) return;
    if constexpr (is_gpu<Space>) {
      for (Index cell = strip.begin; cell < strip.end; cell += strip.step) search_and_adopt(cell);
    } else if (patch.rules.connectivity == Connectivity::eight) {
      scan_and_adopt(strip, Connectivity::eight);  // the usual case, compiled for itself
    } else {
      scan_and_adopt(strip, patch.rules.connectivity);
    }
  }

  QUADRIGA_INLINE Index search_above(Index cell) const {
    const Key upper_left = patch.keys[cell] - one_row - 1;
    return gallop_down(0, cell, [&](Index i) { return patch.keys[i] < upper_left; });
  }

  QUADRIGA_INLINE void search_and_adopt(Index cell) const {
    const Links links =
        choose_links(patch.keys, cell, search_above(cell), patch.rules.connectivity);
    patch.parents[cell] = links.parent;
    if (links.needs_partner) patch.extras[cell] = cell - links.partner;
  }

  /// A two-pointer scan. The first steps of its second pointer are counted, not branched on, and
  /// the halves of the strip take turns, because each step waits for the one before.
  QUADRIGA_INLINE void scan_and_adopt(Strip strip, Connectivity connectivity) const {
    const Span<Key> keys = patch.keys;
    const Span<Index> parents = patch.parents, extras = patch.extras;
    const auto adopt = [&](std::int64_t cell, std::int64_t& above) {
      const Key upper_left = keys[cell] - one_row - 1;
      const std::int64_t start = above;
      QUADRIGA_UNROLL
      for (int i = 0; i < key_padding; ++i) above += keys[start + i] < upper_left;
      while (QUADRIGA_UNLIKELY(keys[above] < upper_left)) ++above;
      Links links = choose_links(keys, cell, above, connectivity);
      parents[cell] = links.parent;
      if (QUADRIGA_UNLIKELY(links.needs_partner))
        extras[cell] = static_cast<Index>(cell) - links.partner;
    };
    if (strip.begin >= strip.end) return;

    const Index half = (strip.end - strip.begin) / 2;
    std::int64_t above[] = {search_above(strip.begin), search_above(strip.begin + half)};
    for (std::int64_t cell = strip.begin; cell < strip.begin + half; ++cell) {
      adopt(cell, above[0]);
      adopt(cell + half, above[1]);
    }
    adopt(strip.end - 1, above[1]);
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
      // Partners are rare, and vectors pass over the cells that have none.
      for (constexpr Index group = 16; strip.begin + group <= strip.end; strip.begin += group) {
        Index any = 0;
        for (Index k = 0; k < group; ++k) any |= patch.extras[std::int64_t{strip.begin} + k];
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
