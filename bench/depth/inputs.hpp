// The inputs of the depth benchmarks, shared with the peers.
#pragma once

#include <array>
#include <quadriga/camera.hpp>
#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

/// Three scans of KITTI's odometry sequence 00, repeated in turn at even steps along its first 200
/// poses. Steps between two poses blend them, so that no scan lands twice in one place.
struct Drive {
  static constexpr int scan_size = 124'478;  // that of the shortest; the others are cut to it
  static constexpr int scans = 3;

  std::vector<float> points;  ///< (scans * scan_size, 3)
  std::vector<float> poses;   ///< (steps, 12): world from sensor.
};

struct DepthCase {
  Case which;
  Viewpoint viewpoint;
  int splat_radius = 0;
  double poses_passed = 0;  ///< How far the drive goes.
};

/// All need QUADRIGA_DATA_DIR.
DepthCase one_scan();
DepthCase one_scan_at_4k();
DepthCase splatted_window();
DepthCase long_drive(std::int64_t points, const std::string& name = "drive");
DepthCase map_of(std::int64_t points, const std::string& name);

Drive plan_drive(const DepthCase& depth_case);

/// The (n, 3) world points of a case.
std::vector<float> drive_on_host(const DepthCase& depth_case);

inline double count_filled(const float* depths, std::size_t size) {
  double filled = 0;
  for (std::size_t i = 0; i < size; ++i) filled += depths[i] > 0;
  return filled;
}

}  // namespace quadriga::bench
