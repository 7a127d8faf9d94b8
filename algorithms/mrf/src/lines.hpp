// A grid or volume, seen as lines along one axis.
#pragma once

#include <quadriga/backends/lanes.hpp>
#include <quadriga/detail/mrf/terms.hpp>

namespace quadriga::detail::mrf {

struct GridAxis {
  int extent = 1;
  int step = 0;  ///< From a site to the next.
  bool periodic = false;
  const float* weights = nullptr;

  GridAxis() = default;
  GridAxis(const GridTerms& grid, int axis)
      : extent(grid.extent(axis)),
        step(grid.stride(axis)),
        periodic(grid.periodic[axis]),
        weights(grid.weights[axis]) {}

  /// On a ring, positions go on for a second turn.
  QUADRIGA_INLINE int wrapped(int position) const {
    return position < extent ? position : position - extent;
  }
  QUADRIGA_INLINE int offset(int position) const { return wrapped(position) * step; }
  /// From a position to its neighbours; 0 where there is none.
  QUADRIGA_INLINE int to_previous(int position) const {
    return position > 0 ? -step : periodic ? (extent - 1) * step : 0;
  }
  QUADRIGA_INLINE int to_next(int position) const {
    return position + 1 < extent ? step : periodic ? -position * step : 0;
  }
};

/// A line is known by where it crosses the other two axes. A grid has no inner one.
struct Lines {
  GridAxis along, inner, outer;

  Lines(const GridTerms& grid, int axis)
      : along(grid, axis), outer(grid, grid.axes - (axis == grid.axes - 1 ? 2 : 1)) {
    if (grid.axes == 3) inner = {grid, axis == 0 ? 1 : 0};
  }

  QUADRIGA_INLINE int count() const { return inner.extent * outer.extent; }
  QUADRIGA_INLINE int start(int line) const {
    return line % inner.extent * inner.step + line / inner.extent * outer.step;
  }

  /// The weights of the edges from `position` to the next, on the lines that start at `sites`.
  template <class Floats>
  QUADRIGA_INLINE Floats weights_after(int position, const int* sites) const {
    if (!along.weights) return splat<Floats>(1);
    const float* const weights = along.weights + along.offset(position);
    return pack_of<Floats>([&](int k) { return weights[sites[k]]; });
  }
};

/// Blocks of period - 1 pixels, from `first` up to `limit`, with one pixel between them.
struct Segments {
  int first;
  int period;
  int count;
  int limit;

  static Segments whole(int length) { return {0, length + 1, 1, length}; }

  QUADRIGA_INLINE int begin(int segment) const { return max(first + segment * period, 0); }
  QUADRIGA_INLINE int end(int segment) const {
    return min(first + segment * period + period - 1, limit);
  }
};

/// Lines of a rectangle of (inner, outer) positions: all, or one colour of its chessboard. The
/// rectangle may reach round a periodic axis.
struct Selection {
  static constexpr int all = -1;

  int first_inner, inners;
  int first_outer, outers;
  int color;

  QUADRIGA_INLINE int count() const {
    return color == all ? inners * outers : (inners * outers + 1 - color) / 2;
  }

  QUADRIGA_INLINE void find(int i, const Lines& lines, int& inner, int& outer) const {
    if (color != all) i = 2 * i + (inners % 2 == 1 ? color : (color + 2 * i / inners) % 2);
    inner = inners == 1 ? 0 : i % inners;
    outer = lines.outer.wrapped(first_outer + (inners == 1 ? i : i / inners));
    inner = lines.inner.wrapped(first_inner + inner);
  }
};

}  // namespace quadriga::detail::mrf
