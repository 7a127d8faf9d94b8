// From a point to a pixel and a depth. Double precision defines the pixel. For a pinhole, floats
// find the same one far faster, and say when they are too near its edge to be sure.
#pragma once

#include <quadriga/detail/point_source.hpp>

#include "lens.hpp"

namespace quadriga::detail::depth {

/// Points are drawn, and the points of a map are culled, this many at a time.
constexpr Index batch_size = 256;

constexpr Index dropped = -1;
constexpr Index doubtful = -2;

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
  float certainty;    ///< How far from a pixel's centre the float projection can be trusted.

  /// The pixel on the canvas, or `dropped`, for a point in the camera's frame.
  QUADRIGA_INLINE Index pixel_of(Vector point) const {
    Planar image{};
    if (!lens.project(point, image)) return dropped;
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
  float rows[3][4];  ///< Take point - eye to (u z, v z, z).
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
  const Affine intrinsics{
      {{camera.fx, 0, camera.cx, 0}, {0, camera.fy, camera.cy, 0}, {0, 0, 1, 0}}};
  const Affine projection = composed(intrinsics, composed(pose.camera_from_points, from_eye));
  for (int k = 0; k < 12; ++k)
    pose.floats.rows[k / 4][k % 4] = static_cast<float>(projection.rows[k / 4][k % 4]);
  pose.floats.size = scan.size;
  return pose;
}

/// A bound on the error of project_in_floats, in pixels: five roundings of 2^-24 in each of u z and
/// z, both relative to the range, and two more in the quotient. The sixth is to spare.
inline double float_error(const Camera& camera, const Canvas& canvas) {
  const double side = max(canvas.width, canvas.height);
  const double tangent_x =
      (max(fabs(camera.cx), fabs(camera.width - camera.cx)) + canvas.border + 1) / camera.fx;
  const double tangent_y =
      (max(fabs(camera.cy), fabs(camera.height - camera.cy)) + canvas.border + 1) / camera.fy;
  const double row =
      max(Vector{camera.fx, camera.cx, 0}.length(), Vector{camera.fy, camera.cy, 0}.length());
  return 0x1p-24 * (6 * Vector{tangent_x, tangent_y, 1}.length() * (row + side) + 2 * side);
}

struct Fragment {
  Index pixel;  ///< On the canvas; or dropped, or doubtful.
  float depth;
};

/// Free of branches and conversions, so that a CPU can take eight points at once.
QUADRIGA_INLINE Fragment project_in_floats(const Optics& optics, const FloatPose& pose, float x,
                                           float y, float z) {
  x -= pose.eye[0];
  y -= pose.eye[1];
  z -= pose.eye[2];
  const auto coordinate = [&](const float* row) {
    return fma(row[0], x, fma(row[1], y, fma(row[2], z, row[3])));
  };
  const float depth = coordinate(pose.rows[2]), inverse = 1 / depth;
  const float u = coordinate(pose.rows[0]) * inverse, v = coordinate(pose.rows[1]) * inverse;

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
  const bool is_certain = (fabs(u - (whole_u - rounder)) < optics.certainty) &
                          (fabs(v - (whole_v - rounder)) < optics.certainty);
  const auto all_if = [](bool condition) { return -static_cast<std::uint32_t>(condition); };
  const std::uint32_t certain = (row * width + column) | ~all_if(is_inside);
  const std::uint32_t pixel =
      (certain & all_if(is_certain)) | (static_cast<std::uint32_t>(doubtful) & ~all_if(is_certain));
  return {static_cast<Index>(pixel | ~all_if(is_in_range & is_near)), depth};
}

/// Settles a doubtful pixel. The same arithmetic as Optics::pixel_of, without the other models.
QUADRIGA_INLINE Index settle_pixel(const Optics& optics, const ScanPose& pose, Vector point) {
  const Vector p = transformed(pose.camera_from_points, point);
  const Camera& camera = optics.lens.camera;
  return optics.pixel_at(fma(camera.fx, p.x / p.z, camera.cx),
                         fma(camera.fy, p.y / p.z, camera.cy));
}

QUADRIGA_INLINE Fragment project_in_doubles(const Optics& optics, const ScanPose& pose,
                                            Vector point) {
  const Vector p = transformed(pose.camera_from_points, point);
  const auto depth = static_cast<float>(optics.is_range ? p.length() : p.z);
  const bool is_in_range = depth >= optics.min_depth && depth <= optics.max_depth;
  return {is_in_range ? optics.pixel_of(p) : dropped, depth};
}

QUADRIGA_INLINE Vector point_at(const PointArray& points, std::int64_t row) {
  return {points(row, 0), points(row, 1), points(row, 2)};
}

void check_points(const char* caller, const PointArray& points);

}  // namespace quadriga::detail::depth
