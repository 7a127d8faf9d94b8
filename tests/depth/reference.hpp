// An independent renderer: each model as its textbook has it, and every splat pixel by pixel.
#pragma once

#include <algorithm>
#include <cmath>
#include <quadriga/camera.hpp>
#include <random>
#include <vector>

namespace quadriga::test {

struct Pixel {
  double u, v;
};

/// For points in the camera's frame. Defined only if QUADRIGA_HAS_OPENCV is.
std::vector<Pixel> project_with_opencv(const Camera& camera, const std::vector<Position>& points);

/// NaN for a point that the model does not cover.
inline Pixel project(const Camera& camera, double radius, const Position& point) {
  const auto [x, y, z] = point;
  const double* k = camera.distortion;
  double a = x / z, b = y / z;
  if (camera.model == CameraModel::equirectangular) {
    a = std::atan2(x, z);
    b = std::atan2(y, std::hypot(x, z));
  } else if (camera.model == CameraModel::fisheye) {
    const double t = std::atan2(std::hypot(x, y), z), turn = std::atan2(y, x);
    const double bent = t + k[0] * std::pow(t, 3) + k[1] * std::pow(t, 5) + k[2] * std::pow(t, 7) +
                        k[3] * std::pow(t, 9);
    a = t < radius ? bent * std::cos(turn) : NAN;
    b = bent * std::sin(turn);
  } else {
    const double s = a * a + b * b, ab = a * b;
    const double radial = (1 + k[0] * s + k[1] * s * s + k[4] * s * s * s) /
                          (1 + k[5] * s + k[6] * s * s + k[7] * s * s * s);
    a = z > 0 && s < radius * radius ? a * radial + 2 * k[2] * ab + k[3] * (s + 2 * a * a) : NAN;
    b = b * radial + k[2] * (s + 2 * b * b) + 2 * k[3] * ab;
  }
  return {camera.fx * a + camera.cx, camera.fy * b + camera.cy};
}

struct Images {
  std::vector<float> depth;
  std::vector<std::int32_t> index;

  std::size_t filled() const { return depth.size() - std::count(depth.begin(), depth.end(), 0.0F); }
};

template <class Real>
Images render_reference(const std::vector<Real>& points, const Viewpoint& viewpoint,
                        const RenderOptions& options = {}) {
  const Camera& camera = viewpoint.camera;
  const double radius = valid_radius(camera);
  const auto size = static_cast<std::size_t>(camera.width) * camera.height;
  Images images{std::vector<float>(size), std::vector<std::int32_t>(size, no_point)};
  for (std::size_t i = 0; i < points.size() / 3; ++i) {
    const Position p =
        viewpoint.camera_from_world * Position{points[3 * i], points[3 * i + 1], points[3 * i + 2]};
    const bool is_range =
        options.kind == DepthKind::range || camera.model == CameraModel::equirectangular;
    const auto depth = static_cast<float>(is_range ? std::hypot(p[0], p[1], p[2]) : p[2]);
    if (!(depth > 0 && depth >= options.min_depth && depth <= options.max_depth &&
          std::isfinite(depth)))
      continue;
    const auto [u, v] = project(camera, radius, p);
    if (!(std::fabs(u) + std::fabs(v) < 1e6)) continue;
    const auto column = static_cast<int>(std::floor(u + 0.5)),
               row = static_cast<int>(std::floor(v + 0.5));
    const double metric =
        options.splat_size > 0 ? std::round(options.splat_size * camera.fx / 2 / depth) : HUGE_VAL;
    const auto reach = static_cast<int>(std::min<double>(options.splat_radius, metric));
    for (int y = std::max(row - reach, 0); y <= std::min(row + reach, camera.height - 1); ++y) {
      for (int x = std::max(column - reach, 0); x <= std::min(column + reach, camera.width - 1);
           ++x) {
        const int pixel = y * camera.width + x;
        if (images.index[pixel] != no_point && images.depth[pixel] <= depth) continue;
        images.depth[pixel] = depth;
        images.index[pixel] = static_cast<std::int32_t>(i);
      }
    }
  }
  return images;
}

/// The number of pixels that show another point, or a depth that is off by more than rounding.
inline int count_differences(const Images& found, const Images& expected) {
  int differences = found.depth.size() != expected.depth.size();
  for (std::size_t i = 0; i < std::min(found.depth.size(), expected.depth.size()); ++i) {
    differences += !(std::fabs(found.depth[i] - expected.depth[i]) <= 1e-6 * expected.depth[i]) ||
                   (!found.index.empty() && found.index[i] != expected.index[i]);
  }
  return differences;
}

inline std::vector<float> random_points(unsigned seed, int count, float half_side = 20) {
  std::mt19937 random(seed);
  std::vector<float> points(3 * static_cast<std::size_t>(count));
  for (float& value : points) value = half_side * (static_cast<float>(random()) * 0x1p-31F - 1);
  return points;
}

/// One camera of each kind. The second and the fourth fold within reach of the points.
inline std::vector<Camera> cameras() {
  return {
      {161, 97, 110, 105, 78.3, 50.1},
      {160, 90, 120, 121, 81, 44, CameraModel::radial_tangential, {-0.37, 0.2, 1e-3, 6e-4, -0.068}},
      {128,
       96,
       60,
       60,
       63,
       47,
       CameraModel::radial_tangential,
       {0.5, -0.1, -2e-3, 1e-3, 0.01, 0.8, 0.02, 0.004}},
      {120, 120, 36, 36.5, 60, 59, CameraModel::fisheye, {0.0035, 0.0007, -0.002, 0.00002}},
      equirectangular_camera(256, 48, -0.7, 0.4)};
}

inline CameraFromWorld some_pose() {
  return CameraFromWorld::from_quaternion({0.1, -0.3, 0.2, 0.9}, {1.5, -0.7, 2.1});
}

}  // namespace quadriga::test
