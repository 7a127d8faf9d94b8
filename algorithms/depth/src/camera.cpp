// Poses and cameras on the host. They are compiled here so that a user's flags cannot change them.
#include <quadriga/error.hpp>

#include "lens.hpp"

namespace quadriga {
namespace detail {

Affine compose(const Affine& second, const Affine& first) { return depth::composed(second, first); }

Affine invert(const Affine& transform) {
  depth::check_pose("inverse", "the transform", transform);
  return depth::inverted(transform);
}

Position apply(const Affine& transform, const Position& point) {
  const depth::Vector moved = depth::transformed(transform, {point[0], point[1], point[2]});
  return {moved.x, moved.y, moved.z};
}

Affine from_quaternion(const std::array<double, 4>& xyzw, const Position& translation) {
  const auto [x, y, z, w] = xyzw;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  if (!(s > 0 && depth::is_finite(s)))
    fail("from_quaternion: (", x, ", ", y, ", ", z, ", ", w, ") cannot be normalised");
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]}}};
}

namespace depth {

void check_camera(const char* caller, const Camera& camera) {
  constexpr int longest_side = 32768;
  if (min(camera.width, camera.height) < 1 || max(camera.width, camera.height) > longest_side) {
    fail(caller, ": the camera is ", camera.width, " x ", camera.height,
         " pixels, but each side must be from 1 to ", longest_side);
  }
  if (!(camera.fx > 0 && camera.fy > 0 &&
        is_finite(camera.fx + camera.fy + camera.cx + camera.cy))) {
    fail(caller, ": the camera's fx, fy, cx, cy are ", camera.fx, ", ", camera.fy, ", ", camera.cx,
         ", ", camera.cy, ", but must be finite, and fx and fy positive");
  }
  const int used = camera.model == CameraModel::radial_tangential ? 8
                   : camera.model == CameraModel::fisheye         ? 4
                                                                  : 0;
  for (int k = 0; k < 8; ++k) {
    if (k < used ? !is_finite(camera.distortion[k]) : camera.distortion[k] != 0) {
      fail(caller, ": the camera's distortion[", k, "] is ", camera.distortion[k],
           ", but its model takes ", used, " finite coefficients");
    }
  }
}

void check_pose(const char* caller, const char* name, const Affine& pose) {
  for (int i = 0; i < 3; ++i) {
    if (!is_finite(pose.rows[i][3]))
      fail(caller, ": the translation of ", name, " has ", pose.rows[i][3]);
    for (int j = 0; j <= i; ++j) {
      if (const double product = row_of(pose, i).dot(row_of(pose, j));
          !(fabs(product - (i == j)) < 0.05))
        fail(caller, ": ", name, " is not a rotation: its rows ", j, " and ", i,
             " have the product ", product);
    }
  }
}

/// Whether the distorted radius still rises with the true one, in the worst direction.
static bool rises_at(const Camera& camera, double radius) {
  const double* k = camera.distortion;
  const double s = radius * radius;
  if (camera.model == CameraModel::fisheye)
    return series(s, 3 * k[0], 5 * k[1], 7 * k[2], 9 * k[3]) > 0;
  const double above = series(s, k[0], k[1], k[4]), below = series(s, k[5], k[6], k[7]);
  const double slope_above = series(s, 3 * k[0], 5 * k[1], 7 * k[4]);
  const double slope_below = series(s, 2 * k[5], 4 * k[6], 6 * k[7]) - 1;
  const double tangential = 6 * sqrt(k[2] * k[2] + k[3] * k[3]) * radius;
  return below > 0 && slope_above * below - above * slope_below > tangential * below * below;
}

}  // namespace depth
}  // namespace detail

Camera equirectangular_camera(std::int32_t width, std::int32_t height, double lowest_elevation,
                              double highest_elevation) {
  const double fy = height / (highest_elevation - lowest_elevation);
  const Camera camera{width,
                      height,
                      width / (2 * detail::depth::pi),
                      fy,
                      width / 2.0 - 0.5,
                      fy * highest_elevation - 0.5,
                      CameraModel::equirectangular};
  detail::depth::check_camera("equirectangular_camera", camera);
  return camera;
}

double valid_radius(const Camera& camera) {
  using namespace detail::depth;
  const bool is_fisheye = camera.model == CameraModel::fisheye;
  if (!is_fisheye && camera.model != CameraModel::radial_tangential) return infinity;
  // Steps of half a degree or less find the first fold, and bisection its place.
  const double end = is_fisheye ? pi : 1e6;
  double low = 0, high = 0;
  while (rises_at(camera, high)) {
    if (high == end) return is_fisheye ? pi : infinity;
    low = high;
    high = detail::min(end, low + (is_fisheye ? 1 : 1 + low * low) / 128);
  }
  for (int step = 0; step < 64; ++step) {
    const double middle = (low + high) / 2;
    (rises_at(camera, middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace quadriga
