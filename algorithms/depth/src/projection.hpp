// From a point to a pixel and a depth. Double precision defines the pixel. For a pinhole, floats
// find the same one far faster, and say when they are too near its edge to be sure.
#pragma once

#include <quadriga/backends/hints.hpp>
#include <quadriga/detail/point_source.hpp>

#include "lens.hpp"

namespace quadriga::detail::depth {

constexpr std::int64_t max_points = 2'000'000'000;

/// Points are drawn, and the points of a map are culled, this many at a time.
constexpr Index batch_size = 256;

/// Nothing in view overflows a float before this.
constexpr float greatest_depth = 1e30F;

constexpr Index dropped = -1;

/// The image with a border, so that a point just outside it can still splat into it.
struct Canvas {
  Index width, height;  ///< With the border.
  Index border;

  QUADRIGA_INLINE Index size() const { return width * height; }
};

/// What a camera keeps, whatever its pose.
struct Optics {
  Lens lens;
  Canvas canvas;
  bool is_range;
  bool wraps;  ///< Whether the columns make a full circle.
  float min_depth, max_depth;
  float splat_scale;  ///< A metric splat's radius in pixels, at depth 1; else 0.
  float centre[2];    ///< cx and cy.
  float certainty;    ///< How far from a pixel's centre the float projection can be trusted.

  /// The pixel on the canvas, or `dropped`, for a point in the camera's frame.
  QUADRIGA_INLINE Index pixel_of(Vector point) const {
    Planar image{};
    if (!project(lens, point, image)) return dropped;
    return pixel_at(wraps && image.x + 0.5 >= lens.camera.width ? 0 : image.x, image.y);
  }

  QUADRIGA_INLINE Index pixel_at(double u, double v) const {
    const double column = floor(u + 0.5) + canvas.border, row = floor(v + 0.5) + canvas.border;
    if (!(column >= 0 && column < canvas.width && row >= 0 && row < canvas.height)) return dropped;
    return static_cast<Index>(row) * canvas.width + static_cast<Index>(column);
  }

  QUADRIGA_INLINE Index splat_radius(float depth) const {
    return static_cast<Index>(min(splat_scale / depth + 0.5F, static_cast<float>(canvas.border)));
  }
};

/// The pose of one scan in floats. Moving the camera's centre to zero first keeps the rounding
/// errors in proportion to a point's range, however far it is from the origin.
struct alignas(16) FloatPose {
  float eye[3];
  Index size;        ///< Of the scan.
  float rows[3][4];  ///< Take point - eye to (fx x, fy y, z).
};

struct ScanPose {
  FloatPose floats;
  Affine camera_from_points;
};

QUADRIGA_INLINE ScanPose pose_scan(const Camera& camera, const Affine& camera_from_world,
                                   const Scan& scan) {
  ScanPose pose{{}, composed(camera_from_world, scan.world_from_points)};
  const Affine points_from_camera = inverted(pose.camera_from_points);
  float* const eye = pose.floats.eye;
  for (int k = 0; k < 3; ++k) eye[k] = static_cast<float>(points_from_camera.rows[k][3]);
  const Affine from_eye{{{1, 0, 0, eye[0]}, {0, 1, 0, eye[1]}, {0, 0, 1, eye[2]}}};
  const Affine intrinsics{{{camera.fx, 0, 0, 0}, {0, camera.fy, 0, 0}, {0, 0, 1, 0}}};
  const Affine projection = composed(intrinsics, composed(pose.camera_from_points, from_eye));
  for (int k = 0; k < 12; ++k)
    pose.floats.rows[k / 4][k % 4] = static_cast<float>(projection.rows[k / 4][k % 4]);
  pose.floats.size = scan.size;
  return pose;
}

/// A bound on the error of project_in_floats, in pixels. In units of 2^-24: five roundings in each
/// of fx x and z, relative to the range; two in the inverse; one each in cx and in the sum.
inline double float_error(const Camera& camera, const Canvas& canvas) {
  const double across = max(fabs(camera.cx), fabs(camera.width - camera.cx)) + canvas.border + 2;
  const double down = max(fabs(camera.cy), fabs(camera.height - camera.cy)) + canvas.border + 2;
  const double range_over_z = Vector{across / camera.fx, down / camera.fy, 1}.length();
  const auto along = [&](double focal, double reach, double centre, double side) {
    return 5 * range_over_z * (focal + reach) + 2 * reach + fabs(centre) + side + 2;
  };
  constexpr double rotation_slack = 1.06;  // check_pose lets rows be this long
  return 0x1p-24 * rotation_slack *
         max(along(camera.fx, across, camera.cx, canvas.width),
             along(camera.fy, down, camera.cy, canvas.height));
}

struct Fragment {
  Index pixel;  ///< On the canvas; or dropped.
  float depth;
};

/// What floats can tell of a point. It is dropped if it is neither inside nor doubtful.
struct Estimate {
  Fragment fragment;
  bool is_inside;
  bool is_doubtful;
};

/// Free of branches and conversions, so that a CPU can take eight points at once.
QUADRIGA_INLINE Estimate project_in_floats(const Optics& optics, const FloatPose& pose, float x,
                                           float y, float z) {
  x -= pose.eye[0];
  y -= pose.eye[1];
  z -= pose.eye[2];
  const auto coordinate = [&](const float* row) {
    return fma(row[0], x, fma(row[1], y, fma(row[2], z, row[3])));
  };
  const float depth = coordinate(pose.rows[2]), inverse = estimate_inverse(depth);
  const float u = fma(coordinate(pose.rows[0]), inverse, optics.centre[0]);
  const float v = fma(coordinate(pose.rows[1]), inverse, optics.centre[1]);

  // Adding this rounds to a whole number and leaves it in the low bits. What is too large for that,
  // or not a number, comes out far off the canvas.
  constexpr float rounder = 0x1.8p23F;
  const float whole_u = u + rounder, whole_v = v + rounder;
  const Canvas& canvas = optics.canvas;
  const auto zero = bit_cast<std::uint32_t>(rounder) - canvas.border;
  const std::uint32_t column = bit_cast<std::uint32_t>(whole_u) - zero,
                      row = bit_cast<std::uint32_t>(whole_v) - zero;
  const auto width = static_cast<std::uint32_t>(canvas.width),
             height = static_cast<std::uint32_t>(canvas.height);

  const bool is_in_range = (depth >= optics.min_depth) & (depth <= optics.max_depth);
  const bool is_near = (column + 1 <= width + 1) & (row + 1 <= height + 1);
  const bool is_inside = (column < width) & (row < height);
  const float off_u = fabs(u - (whole_u - rounder)), off_v = fabs(v - (whole_v - rounder));
  const bool is_certain = (off_u < optics.certainty) & (off_v < optics.certainty);
  return {{static_cast<Index>(row * width + column), depth},
          static_cast<bool>(is_in_range & is_certain & is_inside),
          static_cast<bool>(is_in_range & !is_certain & is_near)};
}

/// Settles a doubtful pixel. The same arithmetic as Optics::pixel_of, without the other models.
QUADRIGA_INLINE Index settle_pixel(const Optics& optics, const ScanPose& pose, Vector point) {
  const Planar image =
      optics.lens.to_pixels(Pinhole::on_unit_plane(transformed(pose.camera_from_points, point)));
  return optics.pixel_at(image.x, image.y);
}

QUADRIGA_INLINE Fragment project_in_doubles(const Optics& optics, const ScanPose& pose,
                                            Vector point) {
  const Vector p = transformed(pose.camera_from_points, point);
  const auto depth = static_cast<float>(optics.is_range ? p.length() : p.z);
  const bool is_in_range = depth >= optics.min_depth && depth <= optics.max_depth;
  return {is_in_range ? optics.pixel_of(p) : dropped, depth};
}

QUADRIGA_INLINE Vector point_at(const PointArray& points, std::int64_t row) {
  return {points.real(row, 0), points.real(row, 1), points.real(row, 2)};
}

void check_points(const char* caller, const PointArray& points);

}  // namespace quadriga::detail::depth
