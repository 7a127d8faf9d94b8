// Splats, as filters of the finished z-buffer: they cost nothing per point.
#pragma once

#include <quadriga/detail/sort.hpp>

#include "z_buffer.hpp"

namespace quadriga::detail::depth {

/// The radius of a metric splat falls with its depth. So of the points that could reach a pixel
/// along one axis, only the nearest matters, and squares separate into rows and columns as those of
/// one size do.
template <class Space, class Word>
struct SpreadMetric {
  static constexpr Index block = ShapeOf<Space>::row_block;
  using Buffer = ZBuffer<Word>;

  Span<const Word> from;
  Span<Word> to;
  Canvas canvas;
  Span<const std::uint32_t>
      limits;  ///< By distance: the bits of a depth must be below this to reach it.
  bool is_along_rows;

  QUADRIGA_INLINE void operator()(Index item) const {
    const Index blocks = divide_up(canvas.width, block), y = item / blocks,
                left = item % blocks * block;
    const Index count = block == 1 ? 1 : min(block, canvas.width - left),
                first = y * canvas.width + left;
    Word nearest[block];
    for (Index k = 0; k < count; ++k) nearest[k] = from[first + k];
    for (Index distance = 1; distance < limits.size; ++distance) {
      const Word limit = Word{limits[distance]} << (Buffer::has_index ? 32 : 0);
      for (Index step = -distance; step <= distance; step += 2 * distance) {
        if (!is_along_rows && (y + step < 0 || y + step >= canvas.height)) continue;
        const Index begin = is_along_rows ? max(-step - left, 0) : 0;
        const Index end = is_along_rows ? min(count, canvas.width - step - left) : count;
        const Word* const others =
            from.data + first + (is_along_rows ? step : std::int64_t{step} * canvas.width);
        for (Index k = begin; k < end; ++k)
          nearest[k] = min(nearest[k], others[k] | -Word{others[k] >= limit});
      }
    }
    for (Index k = 0; k < count; ++k) to[first + k] = nearest[k];
  }
};

/// Finds the limits of SpreadMetric, by bisection on the bits of a depth.
struct LimitSplats {
  float radius_at_one;
  Span<std::uint32_t> limits;

  QUADRIGA_INLINE void operator()(Index distance) const {
    limits[distance] = partition_point<std::uint32_t>(
        1, bit_cast<std::uint32_t>(greatest_depth) + 1, [&](std::uint32_t bits) {
          return radius_at_one / bit_cast<float>(bits) + 0.5F >= static_cast<float>(distance);
        });
  }
};

template <class Space, class Word>
void spread_metric_splats(const Space& exec, ZBuffer<Word> buffer, Canvas canvas,
                          float radius_at_one, Workspace<Space>& workspace) {
  using Spread = SpreadMetric<Space, Word>;
  Scratch scratch(exec, workspace);
  const auto limits = take<std::uint32_t>(scratch, canvas.border + 1);
  const auto rows = take<Word>(scratch, canvas.size());
  const Index items = canvas.height * divide_up(canvas.width, Spread::block);
  for_each("quadriga::depth::limit_splats", exec, limits.size, LimitSplats{radius_at_one, limits});
  for_each("quadriga::depth::spread_splats", exec, items,
           Spread{buffer.words, rows, canvas, limits, true});
  for_each("quadriga::depth::spread_splats", exec, items,
           Spread{rows, buffer.words, canvas, limits, false});
}

/// Writes one tile of the images. Splatting every point is the same as taking, for each pixel, the
/// minimum over a square; that separates into rows and columns, and costs nothing per point.
template <class Space, class Word>
struct Unpack {
  static constexpr Index tile_width = ShapeOf<Space>::tile_width;
  static constexpr Index tile_height = ShapeOf<Space>::tile_height;
  using Buffer = ZBuffer<Word>;

  Buffer buffer;
  Canvas canvas;
  Index radius;
  Span<float> depth;
  Span<Index> index;

  QUADRIGA_INLINE Index width() const { return canvas.width - 2 * canvas.border; }
  QUADRIGA_INLINE Index height() const { return canvas.height - 2 * canvas.border; }
  QUADRIGA_INLINE Index tiles_across() const { return divide_up(width(), tile_width); }
  Index tiles() const { return tiles_across() * divide_up(height(), tile_height); }

  /// At a position in the image, which may be in the border.
  QUADRIGA_INLINE const Word* words_at(Index row, Index column) const {
    return &buffer.words[(row + canvas.border) * canvas.width + column + canvas.border];
  }

  QUADRIGA_INLINE void write(Index row, Index column, const Word* QUADRIGA_RESTRICT words,
                             Index count) const {
    const std::int64_t first = row * width() + column;
    float* const depths = &depth[first];
    for (Index k = 0; k < count; ++k) depths[k] = Buffer::depth_of(words[k]);
    if constexpr (Buffer::has_index) {
      Index* const indices = &index[first];
      for (Index k = 0; k < count; ++k) indices[k] = Buffer::index_of(words[k]);
    }
  }

  QUADRIGA_INLINE void operator()(Index tile) const {
    const Index top = tile / tiles_across() * tile_height,
                left = tile % tiles_across() * tile_width;
    const Index rows = min(tile_height, height() - top);
    const Index columns = tile_width == 1 ? 1 : min(tile_width, width() - left);
    if (radius == 0) {
      for (Index y = 0; y < rows; ++y) write(top + y, left, words_at(top + y, left), columns);
      return;
    }
    Word nearest[tile_height][tile_width];
    for (Index y = 0; y < tile_height; ++y) {
      for (Index x = 0; x < columns; ++x) nearest[y][x] = Buffer::empty;
    }
    for (Index source = -radius; source < rows + radius; ++source) {
      const Word* const words = words_at(top + source, left);
      Word line[tile_width];
      for (Index x = 0; x < columns; ++x) line[x] = words[x];
      for (Index step = 1; step <= radius; ++step) {
        for (Index x = 0; x < columns; ++x)
          line[x] = min(line[x], min(words[x - step], words[x + step]));
      }
      for (Index y = 0; y < tile_height; ++y) {
        if (y < source - radius || y > source + radius) continue;
        for (Index x = 0; x < columns; ++x) nearest[y][x] = min(nearest[y][x], line[x]);
      }
    }
    for (Index y = 0; y < tile_height; ++y) {
      if (y < rows) write(top + y, left, nearest[y], columns);
    }
  }
};

}  // namespace quadriga::detail::depth
