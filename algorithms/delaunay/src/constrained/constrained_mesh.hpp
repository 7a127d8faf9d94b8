// A triangulation under construction, some of whose edges are constrained.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/launch.hpp>

#include "../half_edges.hpp"

namespace quadriga::detail::delaunay {

inline constexpr Index no_segment = INT32_MAX;
/// Where the convex hull bounds the mesh, its edges are constrained with this number.
inline constexpr Index hull_segment = no_segment - 1;

/// A part of an input segment, between two vertices.
struct Subsegment {
  Index from, to, segment;
};

/// A triangle's `note.edge`. Bit k is set if its edge k is constrained. The other bits are these
/// while segments are inserted, and those of a Label afterwards.
struct Flags {
  static constexpr Index constrained = 1, any_constrained = 7;
  static constexpr Index odd = 8;  ///< Likewise for each edge: an odd number of segments run there.
  static constexpr Index queued = 64;
};

struct Label {
  static constexpr Index poor = 8;  ///< Refinement has given the triangle up.
  static constexpr int region_shift = 4;
  static constexpr Index max_regions = INT32_MAX >> region_shift;
  static constexpr Index removed = INT32_MIN;
};

/// Each triangle's `note.link` holds the greatest claim on it.
struct ConstrainedMesh : HalfEdges {
  Span<Index> segments;  ///< Three for each triangle: the least segment on each constrained edge.

  QUADRIGA_INLINE Index& flags(Index t) const { return note(t).edge; }
  QUADRIGA_INLINE Index& claim_on(Index t) const { return note(t).link; }
  QUADRIGA_INLINE Index& segment(Index edge) const { return segments[edge - triangle_of(edge)]; }

  QUADRIGA_INLINE Index destination(Index edge) const { return origin(next(edge)); }
  QUADRIGA_INLINE Index apex(Index edge) const { return origin(previous(edge)); }
  QUADRIGA_INLINE bool is_constrained(Index edge) const {
    return (flags(triangle_of(edge)) >> corner_of(edge) & Flags::constrained) != 0;
  }
  QUADRIGA_INLINE bool is_odd(Index edge) const {
    return (flags(triangle_of(edge)) >> corner_of(edge) & Flags::odd) != 0;
  }
  QUADRIGA_INLINE bool is_removed(Index t) const { return flags(t) < 0; }
  QUADRIGA_INLINE Index region(Index t) const { return flags(t) >> Label::region_shift; }

  /// Lays one more segment along both sides of an edge. Other threads may do the same.
  template <class Space>
  QUADRIGA_INLINE void constrain(Index edge, Index number) const {
    for (int side = 0; side < 2; ++side, edge = twin(edge)) {
      Index* const own = &flags(triangle_of(edge));
      const int k = corner_of(edge);
      for (Index old = Atomic<Space>::load(own), expected = ~old; old != expected;) {
        expected = old;
        old = Atomic<Space>::compare_exchange(own, old,
                                              (old | Flags::constrained << k) ^ Flags::odd << k);
      }
      Atomic<Space>::min(&segment(edge), number);
    }
  }
};

/// Hands out the numbers with which the threads of a round claim triangles. Later rounds outbid
/// earlier ones, so claims are cleared only when the numbers run out.
class ClaimCounter {
 public:
  /// The round may use the `count` numbers above the one returned.
  template <class Space>
  Index open_round(const Space& exec, Span<Triangle> triangles, Index count) {
    if (count > max_index - used_) {
      for_each("quadriga::delaunay::clear_claims", exec, triangles.size, Clear{triangles});
      used_ = 0;
    }
    return std::exchange(used_, used_ + count);
  }

  struct Clear {
    Span<Triangle> triangles;

    QUADRIGA_INLINE void operator()(Index t) const { triangles[t].note.link = 0; }
  };

 private:
  Index used_ = 0;
};

}  // namespace quadriga::detail::delaunay
