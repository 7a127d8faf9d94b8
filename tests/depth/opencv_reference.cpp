#include <opencv2/calib3d.hpp>

#include "reference.hpp"

namespace quadriga::test {

std::vector<Pixel> project_with_opencv(const Camera& camera, const std::vector<Position>& points) {
  std::vector<cv::Point3d> object;
  object.reserve(points.size());
  for (const auto& [x, y, z] : points) object.emplace_back(x, y, z);
  const cv::Matx33d matrix(camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1);
  const bool is_fisheye = camera.model == CameraModel::fisheye;
  const std::vector<double> distortion(camera.distortion,
                                       camera.distortion + (is_fisheye ? 4 : 14));
  std::vector<cv::Point2d> image;
  if (is_fisheye) {
    cv::fisheye::projectPoints(object, image, cv::Vec3d(), cv::Vec3d(), matrix, distortion);
  } else {
    cv::projectPoints(object, cv::Vec3d(), cv::Vec3d(), matrix, distortion, image);
  }
  std::vector<Pixel> pixels;
  pixels.reserve(image.size());
  for (const cv::Point2d& point : image) pixels.push_back({point.x, point.y});
  return pixels;
}

}  // namespace quadriga::test
