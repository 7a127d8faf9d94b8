// Camera calibrations and trajectories. See docs/depth.md for the formats.
#pragma once

#include <optional>
#include <quadriga/camera.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace quadriga::io {

/// The frame that a trajectory follows: for KITTI, rectified camera 0; else the camera itself.
struct Rig;

struct Calibration {
  Camera camera;  ///< Its width and height are 0 if the file has none.
  Transform<frame::Camera, Rig> camera_from_rig;
  Transform<Rig, frame::Sensor> rig_from_sensor;

  CameraFromSensor camera_from_sensor() const { return camera_from_rig * rig_from_sensor; }
};

struct CalibrationChoice {
  std::string camera;  ///< Empty for the usual one: KITTI's 2, Kalibr's cam0, nuScenes' CAM_FRONT.
  std::optional<bool> is_rectified;  ///< Unset, KITTI is rectified and all else is not.
  /// The text of a second file with the sensor's pose in the camera's frame, and its name.
  std::optional<std::string> extrinsics;
  std::string extrinsics_name;
};

/// `name` is the file that messages blame.
Calibration parse_calibration(std::string_view text, const std::string& name,
                              const CalibrationChoice& choice = {});

/// For KITTI's raw data, `path` may be the folder, and calib_velo_to_cam.txt is found by itself.
Calibration read_calibration(const std::string& path, CalibrationChoice choice = {});

using WorldFromRig = Transform<frame::World, Rig>;

/// Decodes KITTI's rows of 12 numbers, rows of 16, or TUM's "time x y z qx qy qz qw".
std::vector<WorldFromRig> parse_poses(std::string_view text, const std::string& name);

}  // namespace quadriga::io
