// Cameras and the options of depth rendering. This header does not need Kokkos.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <quadriga/transform.hpp>

namespace quadriga {

enum class CameraModel {
  pinhole,
  radial_tangential,  ///< OpenCV's: k1, k2, p1, p2, k3 and, for its rational model, k4, k5, k6.
  fisheye,            ///< Equidistant, as cv::fisheye and Kalibr have it: k1, k2, k3, k4.
  equirectangular,    ///< u = fx * azimuth + cx and v = fy * depression + cy. Depth is range.
};

/// Pixel centres are at whole (u, v), so a point falls in pixel floor(u + 0.5), floor(v + 0.5).
struct Camera {
  std::int32_t width = 0;
  std::int32_t height = 0;
  double fx = 0, fy = 0, cx = 0, cy = 0;
  CameraModel model = CameraModel::pinhole;
  double distortion[8] = {};
};

/// How many entries of Camera::distortion the model takes. The others must be 0.
int coefficient_count(CameraModel model);

/// A full circle, with z in the middle column, between two elevations in radians.
Camera equirectangular_camera(std::int32_t width, std::int32_t height, double lowest_elevation,
                              double highest_elevation);

/// How far from the axis a lens model holds: beyond, it folds points back into the image, so they
/// are dropped. In units of hypot(x, y) / z, or radians for a fisheye; infinite if nothing folds.
/// It reaches past a pole of the rational model that a zero nearly cancels: only the points in a
/// narrow ring around that pole are dropped.
double valid_radius(const Camera& camera);

struct Viewpoint {
  Camera camera;
  CameraFromWorld camera_from_world;
};

enum class DepthKind {
  z,      ///< Along the optical axis.
  range,  ///< From the camera's centre.
};

/// Empties a pixel if there is a clearly nearer one close by in each of the four quadrants around
/// it: it is then background, seen through a gap between the points of a surface.
struct OcclusionFilter {
  std::int32_t radius = 6;  ///< In pixels; a little more than the gaps.
  float margin = 0.1F;      ///< Nearer means by more than this fraction of the pixel's depth.
};

/// Where the threads of a CPU draw. The choice changes time and memory, and never the result.
enum class ThreadImages { automatic, shared, one_each };

struct RenderOptions {
  DepthKind kind = DepthKind::z;
  float min_depth = 0;  ///< Depths that are not positive are dropped in any case.
  float max_depth = std::numeric_limits<float>::infinity();
  bool with_index = false;
  /// A point covers the square of pixels up to this far from its own.
  std::int32_t splat_radius = 0;
  /// If positive, the side of that square in the points' units, and splat_radius only its limit.
  float splat_size = 0;
  std::optional<OcclusionFilter> occlusion_filter;
  ThreadImages thread_images = ThreadImages::automatic;
};

/// The motion of a sensor while it took one scan.
struct Sweep {
  double start_time = 0;
  double end_time = 1;
  WorldFromSensor start;
  WorldFromSensor end;
};

/// The index of an empty pixel.
inline constexpr std::int32_t no_point = -1;

}  // namespace quadriga
