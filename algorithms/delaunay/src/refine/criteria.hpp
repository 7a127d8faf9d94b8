// Which triangles are bad, and where the vertex goes that mends one.
#pragma once

#include <quadriga/delaunay/constrained.hpp>

#include "../measures.hpp"

namespace quadriga::detail::delaunay {

/// The largest areas on a raster.
struct AreaField {
  ArrayRef<2> nodes;
  RasterGrid grid;

  QUADRIGA_INLINE Point in_nodes(Point p) const {
    return {(p.x - grid.x) / grid.step_x, (p.y - grid.y) / grid.step_y};
  }
  QUADRIGA_INLINE Point clamped(Point q) const {
    return {clamp(q.x, 0.0, nodes.extent[1] - 1.0), clamp(q.y, 0.0, nodes.extent[0] - 1.0)};
  }

  QUADRIGA_INLINE double at(Point p) const {
    const Point q = clamped(in_nodes(p));
    const auto column = static_cast<std::int64_t>(q.x), row = static_cast<std::int64_t>(q.y);
    double value = 0;
    for (int i = 0; i < 4; ++i) {
      const double weight =
          (i % 2 ? q.x - column : column + 1 - q.x) * (i / 2 ? q.y - row : row + 1 - q.y);
      if (weight > 0) value = fma(weight, nodes.real(row + i / 2, column + i % 2), value);
    }
    return value;
  }

  /// At the centroid, or at a node in the triangle: a small fine spot is not overlooked.
  QUADRIGA_COLD bool is_below(double area, const Face& face) const {
    if (at(centroid(face)) < area) return true;
    const Point a = in_nodes(face.a), b = in_nodes(face.b), c = in_nodes(face.c);
    const Point low = clamped({ceil(min(min(a.x, b.x), c.x)), ceil(min(min(a.y, b.y), c.y))}),
                high = clamped({max(max(a.x, b.x), c.x), max(max(a.y, b.y), c.y)});
    for (auto row = static_cast<std::int64_t>(low.y); row <= high.y; ++row) {
      for (auto column = static_cast<std::int64_t>(low.x); column <= high.x; ++column) {
        if (nodes.real(row, column) >= area) continue;
        const Point p{grid.x + column * grid.step_x, grid.y + row * grid.step_y};
        if (cross(face.a - p, face.b - p) >= 0 && cross(face.b - p, face.c - p) >= 0 &&
            cross(face.c - p, face.a - p) >= 0)
          return true;
      }
    }
    return false;
  }
};

/// By its series, as libraries differ in the last bit. For up to a radian or so.
inline double cosine_of_degrees(double degrees) {
  const double angle = degrees * (M_PI / 180);
  double value = 1;
  for (int n = 24; n > 0; n -= 2) value = 1 - value * angle * angle / (n * (n - 1));
  return value;
}

/// Nothing is refined below this share of its coordinates, where rounding would take over.
inline constexpr double finest_detail = 0x1p-44;

class Criteria {
 public:
  explicit Criteria(const ConstraintSource& source)
      : max_area_(source.quality.max_area),
        region_max_area_(source.region_max_area),
        field_{source.area_field, source.area_grid} {
    const double cosine = cosine_of_degrees(source.quality.min_angle);
    // An angle that equals the bound up to rounding passes.
    squared_sine_ = (1 - cosine) * (1 + cosine) * (1 - 0x1p-42);
    off_centre_ = cosine < 1 ? 0.98 * sqrt((1 + cosine) / (1 - cosine)) : HUGE_VAL;
    squared_chord_ = 2 * (1 - cosine);
    // In a lens any thinner, new vertices make bad triangles on the segment without end.
    const double lens = cosine_of_degrees(2 * max(source.quality.min_angle, 20.0) + 2);
    squared_lens_ = lens * lens;
  }

  QUADRIGA_INLINE double max_area(Index region) const {
    return region < region_max_area_.extent[0] ? min(max_area_, region_max_area_.real(region))
                                               : max_area_;
  }

  QUADRIGA_INLINE bool is_too_large(const Face& face, Index region) const {
    const double area = cross(face.b - face.a, face.c - face.a) / 2;
    return area > max_area(region) || (field_.nodes.extent[0] > 0 && field_.is_below(area, face));
  }

  /// Of the angle between two edges with these squared lengths.
  QUADRIGA_INLINE bool is_too_sharp(double twice_area, double one, double other) const {
    return twice_area * twice_area < squared_sine_ * (one * other);
  }

  /// Of the angle that a chord spans, from the centre of its circle.
  QUADRIGA_INLINE bool is_too_short(double squared_chord, double squared_radius) const {
    return squared_chord < squared_chord_ * squared_radius;
  }

  /// 0 for a good triangle. Else the squared length of its shortest edge, or of those that the
  /// bound on its area calls for.
  QUADRIGA_INLINE double rate(const Face& face, Index region) const {
    const Point u = face.b - face.a, v = face.c - face.a, w = face.c - face.b;
    const double uu = dot(u, u), vv = dot(v, v), ww = dot(w, w);
    const double lesser = min(uu, vv), greater = max(uu, vv);
    const bool is_bad =
        is_too_sharp(cross(u, v), greater, max(lesser, ww)) || is_too_large(face, region);
    if (!is_bad) return 0;
    const double size = min(min(lesser, ww), max_area(region));
    return field_.nodes.extent[0] > 0 ? min(size, field_.at(centroid(face))) : size;
  }

  /// Ungor's off-centre of a face whose first corner is its sharpest: the circumcentre, but no
  /// farther from the shortest edge than where that makes a triangle which just passes.
  QUADRIGA_INLINE Point off_centre(const Face& face) const {
    const Point along = face.c - face.b;
    const double height = min(face.cotangent(cross(face.b - face.a, face.c - face.a)), off_centre_);
    return {face.b.x + (along.x - height * along.y) / 2,
            face.b.y + (along.y + height * along.x) / 2};
  }

  /// Whether p is in the diametral lens of an edge, where it would make a bad triangle with it.
  QUADRIGA_INLINE bool is_in_lens(Point from, Point to, Point p) const {
    const Point u = from - p, v = to - p;
    return dot(u, v) < 0 && dot(u, v) * dot(u, v) >= squared_lens_ * (dot(u, u) * dot(v, v));
  }

 private:
  double max_area_;
  ArrayRef<1> region_max_area_;
  AreaField field_;
  double squared_sine_, squared_chord_, off_centre_, squared_lens_;
};

}  // namespace quadriga::detail::delaunay
