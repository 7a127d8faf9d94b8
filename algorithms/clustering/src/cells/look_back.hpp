// Finds, for hits in order of time, the earlier hits of their window whose pixels match.
#pragma once

#include <quadriga/backends/packs.hpp>

#include "patch.hpp"

namespace quadriga::detail::clustering {

/// The first hit that is at most `window` before `hit`.
QUADRIGA_INLINE Index start_of_window(const CellReader& input, Index hit, std::uint64_t window) {
  const std::int64_t now = input.time(hit);
  return gallop_down(0, hit, [&](Index i) { return !is_within(input.time(i), now, window); });
}

/// Which differences between the codes of two pixels make them neighbours, or the same.
struct IsNear {
  std::uint32_t along_row;         ///< Up to this.
  std::uint32_t next_row, spread;  ///< And from the one to the sum of both.

  template <class Codes>
  QUADRIGA_INLINE auto operator()(Codes a, Codes b) const {
    const Codes up = a - b, down = b - a, distance = up < down ? up : down;
    return (distance <= along_row) | (distance - next_row <= spread);
  }
};

struct IsSame {
  template <class Codes>
  QUADRIGA_INLINE auto operator()(Codes a, Codes b) const {
    return a == b;
  }
};

/// A block of hits looks back together, each step a few vector instructions.
template <int Block>
struct LookBack {
  static constexpr int reach = 63;  ///< Of one mask.

  SharedPatch patch;
  Span<std::uint32_t> pixels;  ///< By hit; may be read a block beyond both ends.

  /// Calls visit(first, count, skipped, masks) for each block of hits, and again until their
  /// `window` is covered. Bit k of a hit's mask says whether the hit 1 + skipped + k before it
  /// matches. A mask may reach beyond the window, and a block beyond `floor`.
  QUADRIGA_CALLS_EITHER_SIDE
  template <class Matches, class Visitor>
  QUADRIGA_INLINE void visit_blocks(Strip strip, Index floor, std::uint64_t window, Matches matches,
                                    const Visitor& visit) const {
    if (strip.begin >= strip.end) return;
    Index oldest = max(start_of_window(patch.input, strip.begin, window), floor);
    for (Index first = strip.begin; first < strip.end; first += Block) {
      const Index count = Block == 1 ? 1 : min(Block, strip.end - first);
      if constexpr (Block > 1) {
        constexpr Index stride = 4;
        const std::int64_t now = patch.input.time(first);
        while (oldest + stride <= first &&
               !is_within(patch.input.time(oldest + stride - 1), now, window))
          oldest += stride;
      }
      const Index depth = first + count - 1 - oldest;
      for (Index skipped = 0; skipped == 0 || skipped < depth; skipped += reach) {
        std::uint32_t low[Block], high[Block];
        compare(first, skipped, min(skipped + 32, depth), matches, low);
        compare(first, skipped + 32, min(skipped + reach, depth), matches, high);
        std::uint64_t masks[Block];
        for (int k = 0; k < Block; ++k) masks[k] = std::uint64_t{high[k]} << 32 | low[k];
        visit(first, count, skipped, masks);
      }
    }
  }

  /// Calls visit(hit, earlier) for the bits of a block that are within the window, latest first.
  QUADRIGA_CALLS_EITHER_SIDE
  template <class Visitor>
  QUADRIGA_INLINE void visit_masks(Index first, Index count, Index skipped,
                                   const std::uint64_t (&masks)[Block], Index floor,
                                   std::uint64_t window, const Visitor& visit) const {
    unsigned matched = 0;
    for (int k = 0; k < Block; ++k) matched |= unsigned{masks[k] != 0} << k;
    for (matched &= (1U << count) - 1; matched != 0; matched &= matched - 1) {
      const Index hit = first + lowest_bit(matched);
      for (std::uint64_t mask = masks[hit - first]; mask != 0; mask &= mask - 1) {
        const Index earlier = hit - 1 - skipped - lowest_bit(mask);
        if (earlier < floor || !is_within(patch.input.time(earlier), patch.input.time(hit), window))
          break;
        visit(hit, earlier);
      }
    }
  }

  template <class Matches, class Visitor>
  QUADRIGA_INLINE void visit_matches(Strip strip, Index floor, std::uint64_t window,
                                     Matches matches, const Visitor& visit) const {
    visit_blocks(strip, floor, window, matches,
                 [&](Index first, Index count, Index skipped, const auto& masks) {
                   visit_masks(first, count, skipped, masks, floor, window, visit);
                 });
  }

 private:
  using Codes = std::conditional_t<Block == 1, std::uint32_t, BitPack>;
  static constexpr int lanes = width_of<Codes>, packs = Block / lanes;

  /// With the hits from 1 + skipped to `depth` before.
  template <class Matches>
  QUADRIGA_INLINE void compare(Index first, Index skipped, Index depth, Matches matches,
                               std::uint32_t (&bits)[Block]) const {
    const auto codes_at = [&](Index hit) {
      Codes codes;
      memcpy(&codes, pixels.data + hit, sizeof codes);
      return codes;
    };
    Codes own[packs], found[packs] = {};
    for (int pack = 0; pack < packs; ++pack) own[pack] = codes_at(first + pack * lanes);
    QUADRIGA_UNROLL_BY(4)
    for (Index back = depth; back > skipped; --back) {
      for (int pack = 0; pack < packs; ++pack) {
        const Codes doubled = found[pack] + found[pack];
        found[pack] =
            matches(own[pack], codes_at(first + pack * lanes - back)) ? doubled + 1 : doubled;
      }
    }
    memcpy(bits, found, sizeof bits);
  }
};

}  // namespace quadriga::detail::clustering
