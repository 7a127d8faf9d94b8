// From the z-buffer to the images: the occlusion filter, splats, and unpacking.
#pragma once

#include "z_buffer.hpp"

namespace quadriga::detail::depth {

template <class Word>
struct MarkOccluded {
  ZBuffer<Word> buffer;
  Canvas canvas;
  OcclusionFilter filter;
  Span<bool> is_occluded;

  /// The quadrants are quarter turns of one another, and each has one half-axis.
  QUADRIGA_INLINE bool has_nearer(Index x, Index y, int quadrant, Word limit) const {
    const Index r = filter.radius;
    const Index left = x + (quadrant == 0 ? 1 : quadrant == 3 ? 0 : -r);
    const Index right = x + (quadrant == 2 ? -1 : quadrant == 1 ? 0 : r);
    const Index top = y + (quadrant == 1 ? 1 : quadrant == 0 ? 0 : -r);
    const Index bottom = y + (quadrant == 3 ? -1 : quadrant == 2 ? 0 : r);
    for (Index v = max(top, 0); v <= min(bottom, canvas.height - 1); ++v) {
      for (Index u = max(left, 0); u <= min(right, canvas.width - 1); ++u) {
        if (buffer.words[v * canvas.width + u] < limit) return true;
      }
    }
    return false;
  }

  QUADRIGA_INLINE void operator()(Index pixel) const {
    const Word word = buffer.words[pixel];
    bool is_surrounded = word != ZBuffer<Word>::empty;
    const Word limit = ZBuffer<Word>::pack(ZBuffer<Word>::depth_of(word) * (1 - filter.margin), 0);
    for (int quadrant = 0; quadrant < 4 && is_surrounded; ++quadrant)
      is_surrounded = has_nearer(pixel % canvas.width, pixel / canvas.width, quadrant, limit);
    is_occluded[pixel] = is_surrounded;
  }
};

/// Empties the pixels of `buffer` that are occluded in `scene`, which may be the same buffer.
template <class Space, class Word, class SceneWord>
void remove_occluded(const Space& exec, ZBuffer<Word> buffer, ZBuffer<SceneWord> scene,
                     Canvas canvas, OcclusionFilter filter, Span<bool> is_occluded) {
  for_each("quadriga::depth::mark_occluded", exec, canvas.size(),
           MarkOccluded<SceneWord>{scene, canvas, filter, is_occluded});
  for_each(
      "quadriga::depth::remove_occluded", exec, canvas.size(), KOKKOS_LAMBDA(Index pixel) {
        if (is_occluded[pixel]) buffer.words[pixel] = ZBuffer<Word>::empty;
      });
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
