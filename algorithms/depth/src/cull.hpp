// Draws a map, leaving out the chunks that cannot change the image. A sample of the chunks goes
// first and ever larger ones follow, each tested against what is drawn so far: a pixel that many
// chunks reach is soon near its final depth, and turns nearly all the rest away.
#pragma once

#include "draw.hpp"

namespace quadriga::detail::depth {

struct Interval {
  double low, high;

  QUADRIGA_INLINE double distance_from_zero() const { return max(0.0, max(low, -high)); }
};

template <class Space, class Word>
struct ListVisibleChunks {
  /// Reading more pixels than this would cost as much as drawing the chunk.
  static constexpr Index largest_test = 512;

  Span<const Bounds<3>> boxes;
  Optics optics;
  const ScanPose* pose;
  ZBuffer<Word> buffer;
  Index first;
  Index spacing;  ///< This pass takes the multiples of `spacing`...
  bool is_first;  ///< ...that, unless it is the first, are not multiples of four times that.
  Index* list;
  Index* listed;

  /// The pixels, from the canvas's corner, that a box in front of a pinhole can reach.
  QUADRIGA_INLINE Interval reach(Interval across, Interval z, double focal, double centre,
                                 Index splat) const {
    const double low = across.low / (across.low < 0 ? z.low : z.high);
    const double high = across.high / (across.high > 0 ? z.low : z.high);
    const double offset = centre + 0.5 + optics.canvas.border;
    return {floor(fma(focal, low, offset)) - splat, floor(fma(focal, high, offset)) + splat};
  }

  QUADRIGA_INLINE bool may_show(const Bounds<3>& box) const {
    if (box.low[0] > box.high[0]) return false;
    Interval side[3];
    double size = 0, rounding = 0;
    for (int i = 0; i < 3; ++i) {
      const double* row = pose->camera_from_points.rows[i];
      side[i] = {row[3], row[3]};
      for (int j = 0; j < 3; ++j) {
        side[i].low += row[j] * (row[j] < 0 ? box.high[j] : box.low[j]);
        side[i].high += row[j] * (row[j] < 0 ? box.low[j] : box.high[j]);
      }
      size += max(side[i].high, -side[i].low);
      rounding += 0x1p-40 * fabs(row[3]);
    }
    // Far more than the rounding errors here, and than those of a depth in floats.
    const double slack = 0x1p-19 * size + rounding;
    if (!is_finite(slack)) return true;
    for (Interval& interval : side) interval = {interval.low - slack, interval.high + slack};

    const Camera& camera = optics.lens.camera;
    const double nearest = optics.is_range
                               ? Vector{side[0].distance_from_zero(), side[1].distance_from_zero(),
                                        side[2].distance_from_zero()}
                                     .length()
                               : side[2].low;
    const double farthest = optics.is_range ? size + 3 * slack : side[2].high;
    if (nearest > optics.max_depth || farthest < optics.min_depth) return false;
    if (field_of(camera) == Field::front && side[2].high <= 0) return false;
    if (camera.model != CameraModel::pinhole) return true;

    const Interval z{max(side[2].low, 0x1p-200), side[2].high};
    const auto depth = static_cast<float>(max<double>(nearest, optics.min_depth));
    const Index splat = optics.splat_radius(depth);
    return may_win(reach(side[0], z, camera.fx, camera.cx, splat),
                   reach(side[1], z, camera.fy, camera.cy, splat), depth);
  }

  /// Whether some pixel of the rectangle is not yet nearer than `depth`.
  QUADRIGA_INLINE bool may_win(Interval columns, Interval rows, float depth) const {
    const Canvas& canvas = optics.canvas;
    if (columns.high < 0 || rows.high < 0 || columns.low >= canvas.width ||
        rows.low >= canvas.height)
      return false;
    const auto left = static_cast<Index>(max(columns.low, 0.0)),
               top = static_cast<Index>(max(rows.low, 0.0));
    const auto right = static_cast<Index>(min(columns.high, canvas.width - 1.0));
    const auto bottom = static_cast<Index>(min(rows.high, canvas.height - 1.0));
    if ((right - left + 1) * (bottom - top + 1) > largest_test) return true;
    for (Index row = top; row <= bottom; ++row) {
      Word farthest = 0;
      for (Index column = left; column <= right; ++column)
        farthest = max(farthest, buffer.words[row * canvas.width + column]);
      if (farthest >= ZBuffer<Word>::pack(depth, 0)) return true;
    }
    return false;
  }

  QUADRIGA_INLINE void operator()(Index k) const {
    k += first;
    if (!is_first && k % 4 == 0) return;
    if (may_show(boxes[k * spacing])) list[Atomic<Space>::add(listed, 1)] = k * spacing;
  }
};

template <class Space, class Word>
void draw_map(const Space& exec, Painter<Word> painter, Span<const Bounds<3>> boxes,
              Scratch<Space>& scratch) {
  constexpr int passes = 4;
  // Long passes go in slices, so that the list takes no more memory than an image.
  const auto chunks = static_cast<Index>(boxes.size);
  const Index slice = min(chunks, max(painter.optics.canvas.size() / 8 * 7, 1 << 16));
  const auto list = take<Index>(scratch, slice);
  const auto lengths = take<Index>(scratch, passes * divide_up(chunks, slice));
  fill("quadriga::depth::clear_lists", exec, lengths, 0);
  Index* listed = lengths.data;
  for (int pass = 0; pass < passes; ++pass) {
    const Index spacing = 1 << 2 * (passes - 1 - pass), samples = divide_up(chunks, spacing);
    for (Index first = 0; first < samples; first += slice, ++listed) {
      painter.batches.bound = min(slice, samples - first);
      painter.batches.list = list.data;
      painter.batches.listed = listed;
      for_each("quadriga::depth::cull", exec, painter.batches.bound,
               ListVisibleChunks<Space, Word>{boxes, painter.optics, painter.batches.poses.data,
                                              painter.buffer, first, spacing, pass == 0, list.data,
                                              listed});
      draw(exec, painter);
    }
  }
}

}  // namespace quadriga::detail::depth
