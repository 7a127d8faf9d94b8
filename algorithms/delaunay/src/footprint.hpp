// The pixels that may be in a triangle, in time that depends on its area and hardly on its length.
//
// A long, thin triangle crosses many rows but holds few pixels. In a suitable basis of the pixel
// lattice it is plump, and its bounding box small. Gauss's reduction finds that basis, in the steps
// of Euclid's algorithm on the triangle's slope. All is rounded outwards; exact tests follow.
#pragma once

#include <quadriga/delaunay/locate.hpp>
#include <quadriga/detail/sort.hpp>

#include "measures.hpp"

namespace quadriga::detail::delaunay {

struct Pixel {
  std::int64_t column, row;
};

/// The pixels origin + i * along + j * across, for i below `width` and j below `height`. They may
/// be outside the raster.
struct Footprint {
  Pixel origin{}, along{1, 0}, across{0, 1};
  std::int64_t width = 0, height = 0;

  QUADRIGA_INLINE std::int64_t size() const { return width * height; }
};

class PixelLattice {
 public:
  PixelLattice(RasterGrid grid, Pixel end)
      : grid_(grid), end_(end), scale_{inverse(grid.step_x), inverse(grid.step_y)} {}

  QUADRIGA_INLINE bool has(Pixel pixel) const {
    return pixel.column >= 0 && pixel.column < end_.column && pixel.row >= 0 &&
           pixel.row < end_.row;
  }
  QUADRIGA_INLINE Point place_of(Pixel pixel) const {
    return flush_tiny({grid_.x + static_cast<double>(pixel.column) * grid_.step_x,
                       grid_.y + static_cast<double>(pixel.row) * grid_.step_y});
  }

  /// False if no pixel is on the right of the line and within `reach` of it.
  QUADRIGA_INLINE bool may_reach(Point a, Point b, double reach) const {
    const Footprint all{{0, 0}, {1, 0}, {0, 1}, end_.column, end_.row};
    return leftmost_side(all, b, a, 0) > 0 && leftmost_side(all, a, b, reach) >= 0;
  }

  /// Has each pixel that is within `reach` of the triangle.
  QUADRIGA_INLINE Footprint cover(const Face& face, double reach) const {
    const Point corners[3] = {in_pixels(face.a), in_pixels(face.b), in_pixels(face.c)};
    // The rounding of a pixel's place, and of all that is computed here within the raster.
    const auto slack = [&](double origin, double scale, std::int64_t end) {
      return (reach + 0x1p-200 + 8 * unit_roundoff * fabs(origin)) * fabs(scale) +
             64 * unit_roundoff * static_cast<double>(end + 1);
    };
    const Point margin{slack(grid_.x, scale_.x, end_.column), slack(grid_.y, scale_.y, end_.row)};
    const Interval x = extent(corners, {1, 0}).widened(margin.x).within(end_.column);
    const Interval y = extent(corners, {0, 1}).widened(margin.y).within(end_.row);
    if (!(x.low <= x.high && y.low <= y.high)) return {};
    Footprint box{{whole(x.low), whole(y.low)}, {1, 0}, {0, 1}, x.count(), y.count()};
    if (box.size() <= 12) return box;
    Footprint best = box;
    QUADRIGA_NO_UNROLL
    for (bool is_trimmed = false;; is_trimmed = true) {
      if (const Footprint other = shrink(box, corners, margin.x + margin.y);
          other.size() < best.size())
        best = other;
      if (is_trimmed || best.size() <= 128) return best;
      box = trim(box, face, reach);
      if (box.size() == 0) return {};
    }
  }

 private:
  struct Interval {
    double low, high;

    /// The whole numbers in it, if it is that much wider.
    QUADRIGA_INLINE Interval widened(double margin) const {
      return {ceil(low - margin), floor(high + margin)};
    }
    QUADRIGA_INLINE Interval within(std::int64_t end) const {
      return {max(low, 0.0), min(high, static_cast<double>(end - 1))};
    }
    QUADRIGA_INLINE std::int64_t count() const { return whole(high - low) + 1; }
  };

  /// A step of 0 counts as a tiny one, so that the margin covers all pixels.
  static double inverse(double step) { return fabs(step) < 0x1p-300 ? 0x1p300 : 1 / step; }
  QUADRIGA_INLINE static std::int64_t whole(double value) {
    return static_cast<std::int64_t>(value);
  }

  QUADRIGA_INLINE Point in_pixels(Point p) const {
    return {(p.x - grid_.x) * scale_.x, (p.y - grid_.y) * scale_.y};
  }

  template <int Count>
  QUADRIGA_INLINE static Interval extent(const Point (&points)[Count], Point axis) {
    Interval all{HUGE_VAL, -HUGE_VAL};
    QUADRIGA_UNROLL
    for (const Point p : points) all = {min(all.low, dot(p, axis)), max(all.high, dot(p, axis))};
    return all;
  }

  /// The greatest orientation, to a line, of a place within `reach` of the box.
  QUADRIGA_INLINE int leftmost_side(const Footprint& box, const Point& from, const Point& to,
                                    double reach) const {
    const Point one = place_of(box.origin),
                other =
                    place_of({box.origin.column + box.width - 1, box.origin.row + box.height - 1});
    const auto extreme = [&](double a, double b, bool is_high) {
      const double end = is_high ? max(a, b) : min(a, b),
                   step = reach > 0 ? reach + 4 * unit_roundoff * fabs(end) : 0;
      return clamp(is_high ? end + step : end - step, -0x1p250, 0x1p250);
    };
    return orientation(from, to,
                       flush_tiny({extreme(one.x, other.x, to.y < from.y),
                                   extreme(one.y, other.y, from.x < to.x)}));
  }

  /// Cuts off the columns and rows that are wholly beyond an edge of the triangle.
  QUADRIGA_COLD Footprint trim(Footprint box, Face face, double reach) const {
    for (int k = 0; k < 3; ++k, face = face.turned()) {
      if (leftmost_side(box, face.a, face.b, reach) < 0) return {};
      for (int side = 0; side < 4; ++side) {
        const auto start = side < 2 ? &Pixel::column : &Pixel::row;
        const auto size = side < 2 ? &Footprint::width : &Footprint::height;
        const auto can_cut = [&](std::int64_t count) {
          Footprint part = box;
          part.origin.*start += side % 2 * (box.*size - count), part.*size = count;
          return leftmost_side(part, face.a, face.b, reach) < 0;
        };
        if (!can_cut(1)) continue;
        const std::int64_t cut = partition_point<std::int64_t>(
            1, box.*size, [&](std::int64_t count) { return can_cut(count + 1); });
        box.origin.*start += (1 - side % 2) * cut, box.*size -= cut;
      }
    }
    return box;
  }

  /// The same in a reduced basis, if that has far fewer pixels.
  QUADRIGA_INLINE static Footprint shrink(const Footprint& box, const Point (&corners)[3],
                                          double margin) {
    if (max(box.width, box.height) > 1 << 24) return box;
    const Point origin{static_cast<double>(box.origin.column), static_cast<double>(box.origin.row)};
    Point ends[3] = {corners[0] - origin, corners[1] - origin, corners[2] - origin};
    const auto side = static_cast<double>(max(box.width, box.height));
    const double farthest = max(max(magnitude(ends[0]), magnitude(ends[1])), magnitude(ends[2]));
    if (QUADRIGA_UNLIKELY(farthest > 2 * (side + margin) + 4))
      return shrink_clipped(box, ends, margin);
    return reduce_basis(box, ends, margin);
  }

  /// For a triangle that reaches far out of the raster: its edges are cut to the box's longer side.
  QUADRIGA_COLD static Footprint shrink_clipped(const Footprint& box, const Point (&corners)[3],
                                                double margin) {
    const bool is_wide = box.width >= box.height;
    const double low = -1 - margin, high = static_cast<double>(max(box.width, box.height)) + margin;
    const auto along = [&](Point p) { return is_wide ? p.x : p.y; };
    Point ends[6];
    int count = 0;
    double error = 0;
    for (int k = 0; k < 3; ++k) {
      Point near = corners[k], far = corners[(k + 1) % 3];
      if (magnitude(far) < magnitude(near)) exchange_values(near, far);
      if (max(along(near), along(far)) < low || min(along(near), along(far)) > high) continue;
      const auto cut = [&](Point end) {
        const double inside = clamp(along(end), low, high);
        if (inside == along(end)) return end;
        const double share = (inside - along(near)) / (along(far) - along(near));
        return Point{fma(share, far.x - near.x, near.x), fma(share, far.y - near.y, near.y)};
      };
      ends[count++] = cut(near), ends[count++] = cut(far);
      error = max(error, max(magnitude(near), max(magnitude(cut(near)), magnitude(cut(far)))));
    }
    if (count == 0 || !(error < 0x1p40)) return box;
    while (count < 6) ends[count++] = ends[0];
    return reduce_basis(box, ends, margin + 32 * unit_roundoff * error);
  }

  /// For the convex hull of `points`, which are relative to the box.
  template <int Count>
  QUADRIGA_INLINE static Footprint reduce_basis(const Footprint& box, const Point (&points)[Count],
                                                double margin) {
    Point spine{0, 0};
    QUADRIGA_UNROLL
    for (int i = 1; i < Count; ++i) {
      if (magnitude(points[i] - points[0]) > magnitude(spine)) spine = points[i] - points[0];
    }
    const Point normal{-spine.y, spine.x};
    const Interval thickness = extent(points, normal);
    const double squared = dot(spine, spine);
    if (!(squared > 1 && margin < 1)) return box;
    // An area below a pixel's gains nothing, and would make the axes long.
    const double aspect =
        max(thickness.high - thickness.low + 2 * margin * magnitude(spine), 0.125) / squared;
    // A whole axis measures a point by a dot product. Its image is as long as the polygon on it.
    struct Axis {
      Point whole, image;
    };
    Axis small{{1, 0}, {spine.x, aspect * normal.x}}, large{{0, 1}, {spine.y, aspect * normal.y}};
    if (fabs(spine.y) < fabs(spine.x)) exchange_values(small, large);
    for (;;) {
      const double times =
          floor(dot(small.image, large.image) / dot(small.image, small.image) + 0.5);
      large = {
          {fma(-times, small.whole.x, large.whole.x), fma(-times, small.whole.y, large.whole.y)},
          {fma(-times, small.image.x, large.image.x), fma(-times, small.image.y, large.image.y)}};
      if (!(1.5 * dot(large.image, large.image) < dot(small.image, small.image))) break;
      exchange_values(small, large);
    }
    const Point g = large.whole, h = small.whole;
    const auto range = [&](Point axis) {
      return extent(points, axis).widened(margin * (fabs(axis.x) + fabs(axis.y)));
    };
    const Interval i = range(g), j = range(h);
    if (i.low > i.high || j.low > j.high) return {};
    if (!(2 * (i.high - i.low + 1) * (j.high - j.low + 1) < static_cast<double>(box.size())) ||
        !(max(magnitude(g), magnitude(h)) * max(fabs(i.low), fabs(j.low)) < 0x1p60))
      return box;
    // The inverse of the matrix with rows g and h, whose determinant is 1 or -1.
    const std::int64_t sign = whole(g.x) * whole(h.y) - whole(g.y) * whole(h.x);
    const Pixel along{sign * whole(h.y), -sign * whole(h.x)},
        across{-sign * whole(g.y), sign * whole(g.x)};
    return {{box.origin.column + whole(i.low) * along.column + whole(j.low) * across.column,
             box.origin.row + whole(i.low) * along.row + whole(j.low) * across.row},
            along,
            across,
            i.count(),
            j.count()};
  }

  RasterGrid grid_;
  Pixel end_;
  Point scale_;
};

}  // namespace quadriga::detail::delaunay
