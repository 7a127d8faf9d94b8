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

/// OpenCV's radial, tangential and thin-prism terms, and then its tilted sensor.
inline Pixel distort(const double* k, double a, double b) {
  const double s = a * a + b * b;
  const double radial = (1 + k[0] * s + k[1] * s * s + k[4] * s * s * s) /
                        (1 + k[5] * s + k[6] * s * s + k[7] * s * s * s);
  const double x = a * radial + 2 * k[2] * a * b + k[3] * (s + 2 * a * a) + k[8] * s + k[9] * s * s;
  const double y =
      b * radial + k[2] * (s + 2 * b * b) + 2 * k[3] * a * b + k[10] * s + k[11] * s * s;
  const double cx = std::cos(k[12]), sx = std::sin(k[12]), cy = std::cos(k[13]),
               sy = std::sin(k[13]);
  const double w = sy * x - cy * sx * y + cy * cx;
  return {w > 0 ? cx * x / w : NAN, (cy * y - sx * sy * x) / w};
}

/// NaN for a point that the model does not cover.
inline Pixel pixel_of(const Camera& camera, double radius, const Position& point) {
  const auto [x, y, z] = point;
  const double* k = camera.distortion;
  Pixel plane{NAN, NAN};
  if (camera.model == CameraModel::equirectangular) {
    plane = {std::atan2(x, z), std::atan2(y, std::hypot(x, z))};
  } else if (camera.model == CameraModel::fisheye) {
    const double t = std::atan2(std::hypot(x, y), z), turn = std::atan2(y, x);
    const double bent = t + k[0] * std::pow(t, 3) + k[1] * std::pow(t, 5) + k[2] * std::pow(t, 7) +
                        k[3] * std::pow(t, 9);
    if (t < radius) plane = {bent * std::cos(turn), bent * std::sin(turn)};
  } else {
    const double range = std::hypot(x, y, z), w = z + camera.xi * range;
    const bool is_near_side = range + camera.xi * z > 0;  // of the unified model's sphere
    if (w > 0 && is_near_side && std::hypot(x, y) < radius * w) plane = distort(k, x / w, y / w);
  }
  return {camera.fx * plane.u + camera.skew * plane.v + camera.cx, camera.fy * plane.v + camera.cy};
}

struct Images {
  std::vector<float> depth;
  std::vector<std::int32_t> index;
  std::vector<float> range = {};  ///< Only the reference has it. Rounding is in proportion to it.

  std::size_t filled() const { return depth.size() - std::count(depth.begin(), depth.end(), 0.0F); }
};

template <class Real>
Images render_reference(const std::vector<Real>& points, const Viewpoint& viewpoint,
                        const RenderOptions& options = {}) {
  const Camera& camera = viewpoint.camera;
  const double radius = valid_radius(camera);
  const auto size = static_cast<std::size_t>(camera.width) * camera.height;
  Images images{std::vector<float>(size), std::vector<std::int32_t>(size, no_point),
                std::vector<float>(size)};
  for (std::size_t i = 0; i < points.size() / 3; ++i) {
    const Position p =
        viewpoint.camera_from_world * Position{points[3 * i], points[3 * i + 1], points[3 * i + 2]};
    const bool is_range =
        options.kind == DepthKind::range || camera.model == CameraModel::equirectangular;
    const auto depth = static_cast<float>(is_range ? std::hypot(p[0], p[1], p[2]) : p[2]);
    if (!(depth > 0 && depth >= options.min_depth && depth <= options.max_depth &&
          std::isfinite(depth)))
      continue;
    const auto [u, v] = pixel_of(camera, radius, p);
    if (!(std::fabs(u) + std::fabs(v) < 1e6)) continue;
    const auto column = static_cast<int>(std::floor(u + 0.5)),
               row = static_cast<int>(std::floor(v + 0.5));
    const double metric =
        options.splat_size > 0 ? std::round(options.splat_size * camera.fx / 2 / depth) : HUGE_VAL;
    const auto reach = static_cast<int>(std::min<double>(options.splat_radius, metric));
    for (int y = std::max(row - reach, 0); y <= std::min(row + reach, camera.height - 1); ++y) {
      for (int x = column - reach; x <= column + reach; ++x) {
        if (camera.model != CameraModel::equirectangular && (x < 0 || x >= camera.width)) continue;
        const int pixel = y * camera.width + (x + camera.width) % camera.width;
        if (images.index[pixel] != no_point && images.depth[pixel] <= depth) continue;
        images.depth[pixel] = depth;
        images.range[pixel] = static_cast<float>(std::hypot(p[0], p[1], p[2]));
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
    const float size = expected.range.empty() ? expected.depth[i] : expected.range[i] / 2;
    differences += !(std::fabs(found.depth[i] - expected.depth[i]) <= 1e-6 * size) ||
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
      equirectangular_camera(256, 48, -0.7, 0.4),
      {150,
       100,
       90,
       92,
       74,
       51,
       CameraModel::radial_tangential,
       {-0.1, 0.02, 1e-3, -2e-3, 0, 0, 0, 0, 3e-3, -1e-3, 2e-3, 5e-4, 0.03, -0.05}},
      {140, 140, 130, 131, 70.5, 69, CameraModel::unified, {0.017, 1.65, 4e-4, 4e-4}, 0.3, 2.2},
      {140, 100, 50, 50, 70, 50, CameraModel::unified, {-0.05, 0.01, 1e-3, 0}, 0, 0.8},
      {161, 97, 110, 105, 78.3, 50.1, CameraModel::pinhole, {}, 4.5}};
}

inline CameraFromWorld some_pose() {
  return CameraFromWorld::from_quaternion({0.1, -0.3, 0.2, 0.9}, {1.5, -0.7, 2.1});
}

}  // namespace quadriga::test
