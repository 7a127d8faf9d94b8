#include "matrices.hpp"

#include <algorithm>
#include <cmath>

namespace quadriga::io::detail {

static void require_finite(const Numbers& numbers, const std::string& place) {
  for (const double number : numbers) {
    if (!std::isfinite(number)) fail(place, " has the entry ", number);
  }
}

Affine to_pose(const Numbers& matrix, const std::string& place) {
  require_finite(matrix, place);
  if (matrix.size() != 9 && matrix.size() != 12 && matrix.size() != 16)
    fail(place, " has ", matrix.size(), " numbers, but a pose has 9, 12 or 16");
  if (matrix.size() == 16 && std::fabs(matrix[12]) + std::fabs(matrix[13]) + std::fabs(matrix[14]) +
                                     std::fabs(matrix[15] - 1) >
                                 1e-6)
    fail(place, " does not end in 0 0 0 1; is it transposed?");
  const std::size_t columns = matrix.size() == 9 ? 3 : 4;
  Affine pose;
  for (std::size_t k = 0; k < 3 * columns; ++k) pose.rows[k / columns][k % columns] = matrix[k];
  try {
    quadriga::detail::invert(pose);
  } catch (const Error&) {
    fail(place, " is not a rotation with a translation");
  }
  return pose;
}

Affine set_intrinsics(Camera& camera, const Numbers& matrix, const std::string& place) {
  require_finite(matrix, place);
  if (matrix.size() != 9 && matrix.size() != 12)
    fail(place, " has ", matrix.size(), " numbers, but a camera matrix has 9 or 12");
  const std::size_t columns = matrix.size() / 3;
  const auto at = [&](std::size_t i, std::size_t j) {
    return j < columns ? matrix[i * columns + j] : 0;
  };
  if (!(at(0, 0) > 0 && at(1, 1) > 0) || at(1, 0) != 0 || at(2, 0) != 0 || at(2, 1) != 0 ||
      at(2, 2) != 1)
    fail(place, " is not [fx skew cx; 0 fy cy; 0 0 1] with positive fx and fy");
  camera.fx = at(0, 0);
  camera.fy = at(1, 1);
  camera.cx = at(0, 2);
  camera.cy = at(1, 2);
  camera.skew = at(0, 1);
  const double down = (at(1, 3) - camera.cy * at(2, 3)) / camera.fy;
  return {{{1, 0, 0, (at(0, 3) - camera.cx * at(2, 3) - camera.skew * down) / camera.fx},
           {0, 1, 0, down},
           {0, 0, 1, at(2, 3)}}};
}

void set_distortion(Camera& camera, CameraModel model, const Numbers& coefficients,
                    const std::string& place) {
  require_finite(coefficients, place);
  if (camera.model == CameraModel::unified) {
    if (model == CameraModel::fisheye)
      fail(place, ": the unified model has no equidistant distortion");
    model = CameraModel::unified;
  }
  const auto room = static_cast<std::size_t>(coefficient_count(model));
  bool is_distorted = model == CameraModel::fisheye;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    if (coefficients[k] == 0) continue;
    if (k >= room) fail(place, ": only the first ", room, " distortion coefficients are supported");
    camera.distortion[k] = coefficients[k];
    is_distorted = true;
  }
  if (is_distorted) camera.model = model;
}

void set_size(Camera& camera, const Numbers& size, const std::string& place) {
  const auto is_side = [](double side) {
    return side >= 1 && side < 1e9 && side == std::floor(side);
  };
  if (size.size() != 2 || !is_side(size[0]) || !is_side(size[1]))
    fail(place, ": the image size must be a width and a height in whole pixels");
  camera.width = static_cast<std::int32_t>(size[0]);
  camera.height = static_cast<std::int32_t>(size[1]);
}

}  // namespace quadriga::io::detail
