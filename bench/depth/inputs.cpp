#include "inputs.hpp"

#include <cmath>
#include <quadriga/io/calibration.hpp>
#include <quadriga/io/cloud.hpp>
#include <quadriga/io/file.hpp>

namespace quadriga::bench {
namespace {

struct Sequence {
  std::string folder = data_file("depth/kitti_odometry00/").value_or("");
  io::Calibration calibration = io::read_calibration(folder + "calib.txt");
  std::vector<io::WorldFromRig> poses =
      io::parse_poses(io::read_file(folder + "poses.txt"), "poses").poses;
};

const Sequence& sequence() {
  static const Sequence loaded;
  return loaded;
}

/// KITTI's camera 2 at one of the poses, with its field of view on `width` pixels.
DepthCase make_case(const std::string& name, std::int64_t points, int pose, int width, int height) {
  Camera camera = sequence().calibration.camera;
  if (width != 1241)
    camera = {0, 0, camera.fx * width / 1241, camera.fy * width / 1241, width / 2.0, height / 2.0};
  camera.width = width;
  camera.height = height;
  return {{"depth", name, points, {12.0 * static_cast<double>(points), 4.0 * width * height}},
          {camera, sequence().calibration.camera_from_rig * sequence().poses[pose].inverse()},
          0,
          198};
}

}  // namespace

DepthCase one_scan() { return make_case("kitti_scan", Drive::scan_size, 0, 1241, 376); }

DepthCase one_scan_at_4k() { return make_case("kitti_scan_4k", Drive::scan_size, 0, 3840, 2160); }

DepthCase splatted_window() {
  DepthCase result = make_case("splat_7x7", 848'000, 0, 1920, 1080);
  result.splat_radius = 3;
  result.poses_passed = 7;
  return result;
}

DepthCase long_drive(std::int64_t points, const std::string& name) {
  return make_case(name, points, 0, 1920, 1080);
}

DepthCase map_of(std::int64_t points, const std::string& name) {
  DepthCase result = make_case(name, points, 50, 1920, 1080);
  result.which.traffic = {};
  return result;
}

Drive plan_drive(const DepthCase& depth_case) {
  Drive drive;
  for (int k = 0; k < Drive::scans; ++k) {
    const auto points =
        io::read_cloud(sequence().folder + "velodyne/00000" + std::to_string(k) + ".bin").points;
    drive.points.insert(drive.points.end(), points.begin(), points.begin() + 3 * Drive::scan_size);
  }
  const double steps = std::ceil(static_cast<double>(depth_case.which.size) / Drive::scan_size);
  for (int step = 0; step < steps; ++step) {
    double whole = 0;
    const double part = std::modf(step * depth_case.poses_passed / steps, &whole);
    const auto at = [&](double pose, int k) {
      const auto world_from_sensor =
          sequence().poses[static_cast<int>(pose)] * sequence().calibration.rig_from_sensor;
      return world_from_sensor.matrix.rows[k / 4][k % 4];
    };
    for (int k = 0; k < 12; ++k)
      drive.poses.push_back(
          static_cast<float>((1 - part) * at(whole, k) + part * at(whole + 1, k)));
  }
  return drive;
}

std::vector<float> drive_on_host(const DepthCase& depth_case) {
  const Drive drive = plan_drive(depth_case);
  std::vector<float> world(3 * depth_case.which.size);
  for (std::int64_t i = 0; i < depth_case.which.size; ++i) {
    const float* p = &drive.points[3 * (i % (Drive::scans * Drive::scan_size))];
    for (int k = 0; k < 3; ++k) {
      const float* row = &drive.poses[12 * (i / Drive::scan_size) + 4 * k];
      world[3 * i + k] = row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
    }
  }
  return world;
}

}  // namespace quadriga::bench
