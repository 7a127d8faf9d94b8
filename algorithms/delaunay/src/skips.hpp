// Skip lists along strips and fans of thin triangles, of which a walk may have to cross very many.
//
// Exit 3t + k leaves triangle t by the edge opposite corner k. In a thin triangle beyond, the strip
// goes on by the longer of the other two edges. One of each 8^L consecutive triangles is a station
// of level L, and each of its exits knows the next on its strip that leaves such a station.
#pragma once

#include "measures.hpp"

namespace quadriga::detail::delaunay {

struct NoSkips {
  QUADRIGA_INLINE Index skip(Index exit, Point) const { return exit; }
};

class Skips {
 public:
  template <class Space>
  Skips(const MeshSource& mesh, Scratch<Space>& scratch)
      : mesh_(mesh),
        levels_(max(bit_width(mesh.triangle_count()) - 1, 0) / level_bits),
        blocks_(1 << bit_width(mesh.triangle_count() >> level_bits)),
        targets_(take<Index>(scratch, 2 * 3 * blocks_)) {}

  /// Does nothing if `is_wanted` is 0, which only the device knows.
  template <class Space>
  void build(const Space& exec, const Index* is_wanted) const {
    const Skips self = *this;
    for (int level = 1; level <= levels_; ++level) {
      for_each(
          "quadriga::delaunay::locate::skips", exec,
          divide_up(mesh_.triangle_count(), 1 << level_bits * level), KOKKOS_LAMBDA(Index block) {
            if (*is_wanted != 0) self.link(level, block);
          });
    }
  }

  /// An exit between this one and p, which both face; or this one.
  QUADRIGA_INLINE Index skip(Index exit, Point p) const {
    for (int level = level_of(exit / 3); level > 0; --level) {
      const Index far = target(level, exit);
      if (far < 0 || far == exit) continue;
      const Point from = start_of(far), to = end_of(far);
      const Point own_from = start_of(exit), along = end_of(exit) - own_from;
      // A strip may come full circle.
      const bool is_ahead = cross(along, from - own_from) + cross(along, to - own_from) < 0;
      if (is_ahead && orientation(from, to, p) < 0) return far;
    }
    return exit;
  }

  QUADRIGA_INLINE void link(int level, Index block) const {
    Index station = block;
    for (int below = level; below > 0; --below)
      station = station << level_bits | chosen_part(below, station);
    if (station >= mesh_.triangle_count()) return;
    QUADRIGA_NO_UNROLL
    for (Index own = 3 * station; own < 3 * station + 3; ++own) {
      Index exit = own;
      for (int hops = 0; exit >= 0 && (hops == 0 || level_of(exit / 3) < level); ++hops)
        exit = hops == most_hops ? -1 : level == 1 ? follow_strip(exit) : target(level - 1, exit);
      target(level, own) = exit;
    }
  }

 private:
  static constexpr int level_bits = 3, most_hops = 16 << level_bits;

  /// Which eighth of a block has its station. A fixed one could miss a whole strip of a grid.
  QUADRIGA_INLINE static Index chosen_part(int level, Index block) {
    const std::uint32_t hash = (block + 1U) * 0x9E3779B1U + level;
    return static_cast<Index>((hash ^ hash >> 15) * 0x85EBCA6BU >> (32 - level_bits));
  }

  QUADRIGA_INLINE int level_of(Index t) const {
    int level = 0;
    for (; level < levels_ && t % (1 << level_bits) == chosen_part(level + 1, t >> level_bits);
         t >>= level_bits)
      ++level;
    return level;
  }

  /// The levels lie as in a heap. -1 if the strip ends first.
  QUADRIGA_INLINE Index& target(int level, Index exit) const {
    return targets_[3 * ((blocks_ + (exit / 3 >> level_bits)) >> level_bits * (level - 1)) +
                    exit % 3];
  }

  QUADRIGA_INLINE Point start_of(Index exit) const { return mesh_.point(exit / 3, exit % 3 + 1); }
  QUADRIGA_INLINE Point end_of(Index exit) const { return mesh_.point(exit / 3, exit % 3 + 2); }

  QUADRIGA_INLINE Index follow_strip(Index exit) const {
    const Index t = mesh_.neighbours[exit];
    if (t < 0) return -1;
    const int k = mesh_.facing(exit / 3, t);
    const Face face(mesh_, t, k);
    const double after = squared_distance(face.a, face.c),
                 before = squared_distance(face.a, face.b);
    if (4 * min(after, before) > max(after, before)) return -1;
    return MeshSource::corner(t, k + (after > before ? 1 : 2));
  }

  MeshSource mesh_;
  int levels_;
  Index blocks_;  ///< Of level 1, rounded up to a power of two.
  Span<Index> targets_;
};

}  // namespace quadriga::detail::delaunay
