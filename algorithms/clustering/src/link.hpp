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
QUADRIGA_INLINE Links choose_links(Span<Key> keys, Index cell, Index above,
                                   Connectivity connectivity) {
  const Key key = keys[cell];
  const bool has_left = keys[max(cell - 1, 0)] == key - 1;
  const bool has_upper_left = keys[above] == key - one_row - 1;
  const Index upper = above + has_upper_left;
  const bool has_upper = keys[upper] == key - one_row;
  const Index left_or_self = cell - has_left;
  if (connectivity == Connectivity::eight) {
    const bool is_bridge = (keys[upper] == key - one_row + 1) & (has_upper_left | has_left);
    return {choose(keys[above] <= key - one_row + 1, above, left_or_self),
            has_upper_left ? upper : cell - 1, is_bridge};
  }
  if (connectivity == Connectivity::along_channel0) return {left_or_self, none, false};
  if (connectivity == Connectivity::along_channel1)
    return {choose(has_upper, upper, cell), none, false};
  const bool is_bridge = has_upper & has_left & !has_upper_left;
  return {choose(has_upper, upper, left_or_self), cell - 1, is_bridge};
}

/// Gives each cell a first parent, which needs no atomics and settles most clusters.
template <class Space>
struct Adopt {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    const Span<Key> keys = patch.keys;
    const UnionFind<Space> sets{patch.parents};
    const Connectivity connectivity = patch.rules.connectivity;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      patch.next[cell] = none;
      patch.sizes[cell] = 0;
    }
    if (patch.input.is_timed) {
      for (Index cell = strip.begin; cell < strip.end; cell += strip.step) sets.parent[cell] = cell;
      return;
    }
    Index above = none;
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Key upper_left = keys[cell] - one_row - 1;
      if (is_gpu<Space> || QUADRIGA_UNLIKELY(above == none)) {
        above = gallop_down(0, cell, [&](Index i) { return keys[i] < upper_left; });
      } else {
        // The second pointer of a two-pointer scan. Its first steps are counted, not branched on.
        Index steps = 0;
        QUADRIGA_UNROLL
        for (Index i = 0; i < key_padding; ++i) steps += keys[std::int64_t{above} + i] < upper_left;
        for (above += steps; QUADRIGA_UNLIKELY(keys[above] < upper_left);) ++above;
      }
      const Links links = choose_links(keys, cell, above, connectivity);
      sets.parent[cell] = links.parent;
      if constexpr (is_concurrent<Space>) {
        patch.partners[cell] = links.needs_partner ? links.partner : none;
      } else if (QUADRIGA_UNLIKELY(links.needs_partner)) {
        sets.unite(cell, links.partner);
      }
    }
  }
};

template <class Space>
struct UnitePartners {
  Patch patch;

  QUADRIGA_INLINE void operator()(Strip strip) const {
    strip = strip.below(patch.live_cells());
    for (Index cell = strip.begin; cell < strip.end; cell += strip.step) {
      const Index partner = patch.partners[cell];
      if (partner != none) UnionFind<Space>{patch.parents}.unite(cell, partner);
    }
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
  } else if constexpr (is_concurrent<Space>) {
    run_stage("quadriga::clustering::unite", exec, patch.ranks(), UnitePartners<Space>{patch});
  }
}

}  // namespace quadriga::detail::clustering
