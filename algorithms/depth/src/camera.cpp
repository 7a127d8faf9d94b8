// Poses and cameras on the host. They are compiled here so that a user's flags cannot change them.
#include <quadriga/detail/default_arithmetic.hpp>
#include <quadriga/error.hpp>

#include "lens.hpp"

namespace quadriga {
namespace detail {

Affine compose(const Affine& second, const Affine& first) {
  const DefaultArithmetic arithmetic;
  return depth::composed(second, first);
}

Affine invert(const Affine& transform) {
  const DefaultArithmetic arithmetic;
  depth::check_pose("inverse", "the transform", transform);
  return depth::inverted(transform);
}

Position apply(const Affine& transform, const Position& point) {
  const DefaultArithmetic arithmetic;
  const depth::Vector moved = depth::transformed(transform, {point[0], point[1], point[2]});
  return {moved.x, moved.y, moved.z};
}

Affine from_quaternion(const std::array<double, 4>& xyzw, const Position& translation) {
  const DefaultArithmetic arithmetic;
  const auto [x, y, z, w] = xyzw;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  if (!(s > 0 && depth::is_finite(s)))
    fail(bad_argument, "from_quaternion: (", x, ", ", y, ", ", z, ", ", w,
         ") cannot be normalised");
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]}}};
}

namespace depth {

void check_camera(const char* caller, const Camera& camera) {
  constexpr int longest_side = 32768;
  if (min(camera.width, camera.height) < 1 || max(camera.width, camera.height) > longest_side) {
    fail(bad_argument, caller, ": the camera is ", camera.width, " x ", camera.height,
         " pixels, but each side must be from 1 to ", longest_side);
  }
  if (!(camera.fx > 0 && camera.fy > 0 &&
        is_finite(camera.fx + camera.fy + camera.cx + camera.cy))) {
    fail(bad_argument, caller, ": the camera's fx, fy, cx, cy are ", camera.fx, ", ", camera.fy,
         ", ", camera.cx, ", ", camera.cy, ", but must be finite, and fx and fy positive");
  }
  const int used = coefficient_count(camera.model);
  for (int k = 0; k < 14; ++k) {
    if (k < used ? !is_finite(camera.distortion[k]) : camera.distortion[k] != 0) {
      fail(bad_argument, caller, ": the camera's distortion[", k, "] is ", camera.distortion[k],
           ", but its model takes ", used, " finite coefficients");
    }
  }
  if (!(max(fabs(camera.distortion[12]), fabs(camera.distortion[13])) < 1))
    fail(bad_argument, caller, ": the camera's tilts are ", camera.distortion[12], " and ",
         camera.distortion[13], ", but must be below 1 radian");
  if (!is_finite(camera.skew) || (camera.model == CameraModel::equirectangular && camera.skew != 0))
    fail(bad_argument, caller, ": the camera's skew is ", camera.skew,
         ", but must be finite, and 0 for a panorama");
  if (camera.model == CameraModel::unified ? !(camera.xi >= 0 && camera.xi <= 1000)
                                           : camera.xi != 0)
    fail(bad_argument, caller, ": the camera's xi is ", camera.xi,
         ", but must be from 0 to 1000 for the unified model, and else 0");
}

void check_pose(const char* caller, const char* name, const Affine& pose) {
  for (int i = 0; i < 3; ++i) {
    if (!is_finite(pose.rows[i][3]))
      fail(bad_argument, caller, ": the translation of ", name, " has ", pose.rows[i][3]);
    for (int j = 0; j <= i; ++j) {
      if (const double product = row_of(pose, i).dot(row_of(pose, j));
          !(fabs(product - (i == j)) < 0.05))
        fail(bad_argument, caller, ": ", name, " is not a rotation: its rows ", j, " and ", i,
             " have the product ", product);
    }
  }
}

void check_viewpoint(const char* caller, const Viewpoint& viewpoint) {
  check_camera(caller, viewpoint.camera);
  check_pose(caller, "camera_from_world", viewpoint.camera_from_world.matrix);
  if (viewpoint.at_last_row) check_pose(caller, "at_last_row", viewpoint.at_last_row->matrix);
}

}  // namespace depth
}  // namespace detail

int coefficient_count(CameraModel model) {
  if (model == CameraModel::radial_tangential) return 14;
  return model == CameraModel::fisheye || model == CameraModel::unified ? 4 : 0;
}

Camera scaled(const Camera& camera, std::int32_t width, std::int32_t height) {
  const detail::DefaultArithmetic arithmetic;
  detail::depth::check_camera("scaled", camera);
  const double across = 1.0 * width / camera.width, down = 1.0 * height / camera.height;
  Camera result = cropped(camera, 0, 0, width, height);
  result.fx *= across;
  result.skew *= across;
  result.fy *= down;
  result.cx = (camera.cx + 0.5) * across - 0.5;
  result.cy = (camera.cy + 0.5) * down - 0.5;
  return result;
}

Camera cropped(const Camera& camera, std::int32_t left, std::int32_t top, std::int32_t width,
               std::int32_t height) {
  const detail::DefaultArithmetic arithmetic;
  Camera result = camera;
  result.cx -= left;
  result.cy -= top;
  result.width = width;
  result.height = height;
  detail::depth::check_camera("the new image", result);
  return result;
}

Camera equirectangular_camera(std::int32_t width, std::int32_t height, double lowest_elevation,
                              double highest_elevation) {
  const detail::DefaultArithmetic arithmetic;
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
  const detail::DefaultArithmetic arithmetic;
  return detail::depth::make_lens(camera).radius;
}

}  // namespace quadriga
