// How a point enters the z-buffer.
#pragma once

#include "batches.hpp"
#include "z_buffer.hpp"

namespace quadriga::detail::depth {

/// One image that is being drawn.
template <class Word>
struct Target {
  FloatOptics floats;
  PosedCamera camera;
  ZBuffer<Word> buffer;
};

/// What a thread needs to draw points into any Target.
struct Painter {
  PointArray points;
  Span<const Index> indices;
  Batches batches;

  /// Nothing beats a `seen` of 0. A map's index is read only for a point that may win.
  template <class Space, class Word>
  QUADRIGA_INLINE void offer(ZBuffer<Word> buffer, Fragment fragment, Index row, Word seen) const {
    if (buffer.pack(fragment.depth, 0) >= seen) return;
    const Index index = ZBuffer<Word>::has_index && indices.data ? indices[row] : row;
    buffer.template offer<Space>(fragment.pixel, buffer.pack(fragment.depth, index), seen);
  }

  template <class Space, class Word>
  QUADRIGA_INLINE void draw(ZBuffer<Word> buffer, Fragment fragment, Index row) const {
    if (fragment.pixel != dropped)
      offer<Space>(buffer, fragment, row, buffer.template peek<Space>(fragment.pixel));
  }
};

}  // namespace quadriga::detail::depth
