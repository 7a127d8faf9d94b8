// Fills empty pixels along the surface of their closest point. On a plane, inverse depth is linear
// in the pixel's position, so each point takes its slope from its neighbours.
#pragma once

#include "scene.hpp"

namespace quadriga::detail::depth {

struct FindSlopes {
  Scene scene;
  LidarGaps gaps;
  Span<Point2<float>> slopes;  ///< Of inverse depth, at filled pixels.

  struct Neighbour {
    float x = 0, y = 0, rise = 0;  ///< From the pixel; all 0 if there is none.
  };

  /// The closest in a cone around an axis. Adjacent pixels are too close to give a slope.
  QUADRIGA_INLINE Neighbour find(Index x, Index y, Index along_x, Index along_y) const {
    const Index reach = 2 * (along_y == 0 ? gaps.along_ring(x) : gaps.between_rings(x));
    for (Index step = 2; step <= reach; ++step) {
      const Index widest = min(step / 2, gaps.along_ring(x));
      for (Index k = 0; k <= 2 * widest; ++k) {
        const Index aside = k % 2 == 0 ? k / 2 : -(k + 1) / 2;
        const Index dx = step * along_x + aside * along_y, dy = step * along_y + aside * along_x;
        if (const float depth = scene.depth(x + dx, y + dy); depth != no_depth)
          return {static_cast<float>(dx), static_cast<float>(dy),
                  1 / depth - 1 / scene.depth(x, y)};
      }
    }
    return {};
  }

  /// A neighbour on another surface gives a steep slope, or one of the wrong sign. So of the planes
  /// through one neighbour in the row and one in the column the gentlest is taken, or none if they
  /// disagree.
  QUADRIGA_INLINE void operator()(Index pixel) const {
    if (scene.depth(pixel) == no_depth) return;
    const Index x = pixel % scene.canvas.width, y = pixel / scene.canvas.width;
    Neighbour in_row[] = {find(x, y, -1, 0), find(x, y, 1, 0)},
              in_column[] = {find(x, y, 0, -1), find(x, y, 0, 1)};
    if (in_row[0].x == 0 && in_row[1].x == 0) in_row[0].x = 1;
    if (in_column[0].y == 0 && in_column[1].y == 0) in_column[0].y = 1;
    Point2<float> least{no_depth, no_depth}, greatest{-no_depth, -no_depth};
    QUADRIGA_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      const Neighbour a = in_row[pair % 2], b = in_column[pair / 2];
      const float area = a.x * b.y - a.y * b.x;
      if (area == 0) continue;
      const Point2<float> slope{(a.rise * b.y - b.rise * a.y) / area,
                                (a.x * b.rise - b.x * a.rise) / area};
      least = {min(least.x, slope.x), min(least.y, slope.y)};
      greatest = {max(greatest.x, slope.x), max(greatest.y, slope.y)};
    }
    slopes[pixel] = {max(least.x, 0.0F) + min(greatest.x, 0.0F),
                     max(least.y, 0.0F) + min(greatest.y, 0.0F)};
  }
};

/// For each pixel, the step to the closest filled one in its row, or of two the nearer.
struct FindInRows {
  static constexpr std::int16_t none = INT16_MAX;
  Scene scene;
  Span<std::int16_t> steps;

  QUADRIGA_INLINE void operator()(Index pixel) const {
    const Index x = pixel % scene.canvas.width, y = pixel / scene.canvas.width;
    steps[pixel] = none;
    for (Index step = 0; step <= scene.canvas.border; ++step) {
      const float left = scene.depth(x - step, y), right = scene.depth(x + step, y);
      if (min(left, right) == no_depth) continue;
      steps[pixel] = static_cast<std::int16_t>(left <= right ? -step : step);
      return;
    }
  }
};

/// Writes the pixels whose closest point of the scene is in `buffer`, which may hold a share of it.
template <class Word>
struct FillAlongSlopes {
  Scene scene;
  ZBuffer<Word> buffer;
  Span<const Point2<float>> slopes;
  Span<const std::int16_t> steps;
  float min_depth, max_depth;
  Span<float> depths;
  Span<Index> indices;

  QUADRIGA_INLINE void operator()(Index pixel) const {
    const Canvas& canvas = scene.canvas;
    const Index width = canvas.width - 2 * canvas.border;
    const Index own =
        (pixel / width + canvas.border) * canvas.width + pixel % width + canvas.border;
    Index source = own, least_square = INT32_MAX, source_rows = 0;
    for (Index k = 0; k <= 2 * canvas.border && (k + 1) / 2 * ((k + 1) / 2) <= least_square; ++k) {
      const Index rows = k % 2 == 0 ? k / 2 : -(k + 1) / 2, step = steps[own + rows * canvas.width];
      if (step == FindInRows::none) continue;
      const Index other = own + rows * canvas.width + step, square = rows * rows + step * step;
      if (square < least_square ||
          (square == least_square && scene.depth(other) < scene.depth(source)))
        source = other, least_square = square, source_rows = rows;
    }
    const Word word = buffer.depth_bits(buffer.words[source]) == scene.bits(source)
                          ? buffer.words[source]
                          : buffer.empty;
    float depth = buffer.depth_of(word);
    if (source != own && depth > 0) {
      const auto columns = static_cast<float>(source - own - source_rows * canvas.width),
                 rows = static_cast<float>(source_rows);
      const float change = -depth * (slopes[source].x * columns + slopes[source].y * rows);
      // Near a horizon the plane runs away.
      depth =
          clamp(depth / (1 + (change > -0.5F ? min(change, 1.0F) : -0.5F)), min_depth, max_depth);
    }
    depths[pixel] = depth;
    if constexpr (ZBuffer<Word>::has_index) indices[pixel] = buffer.index_of(word);
  }
};

template <class Space, class Word>
void fill_surfaces(const Space& exec, const Scene& scene, ZBuffer<Word> buffer,
                   const Optics& optics, Span<float> depths, Span<Index> indices,
                   Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto slopes = take<Point2<float>>(scratch, scene.canvas.size());
  const auto steps = take<std::int16_t>(scratch, scene.canvas.size());
  for_each("quadriga::depth::find_slopes", exec, slopes.size,
           FindSlopes{scene, LidarGaps(optics), slopes});
  for_each("quadriga::depth::find_in_rows", exec, steps.size, FindInRows{scene, steps});
  for_each("quadriga::depth::fill_surfaces", exec, depths.size,
           FillAlongSlopes<Word>{scene, buffer, slopes, steps, optics.floats.min_depth,
                                 optics.floats.max_depth, depths, indices});
}

}  // namespace quadriga::detail::depth
