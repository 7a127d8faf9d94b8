// Rows or columns of a grid, seen as lines along which a position counts.
#pragma once

#include <quadriga/backends/lanes.hpp>
#include <quadriga/detail/mrf/terms.hpp>

namespace quadriga::detail::mrf {

enum Axis { along_rows, along_columns };

struct Lines {
  int count;
  int length;
  int along;   ///< From a pixel to the next on its line.
  int across;  ///< From a pixel to its neighbour on the next line.
  const float* along_weights;
  const float* across_weights;

  Lines(const GridTerms& grid, Axis axis)
      : count(axis == along_rows ? grid.height : grid.width),
        length(axis == along_rows ? grid.width : grid.height),
        along(axis == along_rows ? 1 : grid.width),
        across(axis == along_rows ? grid.width : 1),
        along_weights(grid.weights[axis]),
        across_weights(grid.weights[1 - axis]) {}

  /// The weights of the edges from `position` to the next, on the lines that start at `sites`.
  template <class Floats>
  QUADRIGA_INLINE Floats weights_after(int position, const int* sites) const {
    if (!along_weights) return splat<Floats>(1);
    return pack_of<Floats>([&](int k) { return along_weights[sites[k] + position * along]; });
  }
};

/// Blocks of period - 1 pixels, the first of which starts at `first`, with one pixel between them.
struct Segments {
  int first;
  int period;
  int count;

  static Segments whole(int length) { return {0, length + 1, 1}; }

  QUADRIGA_INLINE int begin(int segment) const { return max(first + segment * period, 0); }
  QUADRIGA_INLINE int end(int segment, int length) const {
    return min(first + segment * period + period - 1, length);
  }
};

}  // namespace quadriga::detail::mrf
