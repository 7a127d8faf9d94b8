// Camera calibrations and trajectories. See docs/depth.md for the formats.
#pragma once

#include <optional>
#include <quadriga/camera.hpp>
#include <quadriga/io/columns.hpp>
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
  bool has_sensor_pose = false;  ///< Else rig_from_sensor is the identity.
  bool is_kitti = false;

  CameraFromSensor camera_from_sensor() const { return camera_from_rig * rig_from_sensor; }
};

struct CalibrationChoice {
  /// Empty for the usual one: KITTI's 2, Kalibr's cam0, nuScenes' CAM_FRONT. It is an error to name
  /// one where there is no choice.
  std::string camera;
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

/// The sensor's pose in the frame of one camera, or of the usual one if `camera` is empty.
Transform<Rig, frame::Sensor> parse_extrinsics(std::string_view text, const std::string& name,
                                               const std::string& camera = {});

using WorldFromRig = Transform<frame::World, Rig>;

struct PoseTable {
  std::vector<WorldFromRig> poses;
  std::vector<double> times;  ///< Of each pose, or empty. NaN for one that is not a number.
  bool is_kitti = false;      ///< Rows of matrices, not of quaternions.
};

/// Decodes KITTI's rows of 12 numbers, rows of 16, or positions and quaternions: by the names of
/// their columns, or without a header as TUM's "time x y z qx qy qz qw".
PoseTable parse_poses(std::string_view text, const std::string& name, Columns* columns = nullptr);

/// Decodes a column of times.
std::vector<double> parse_times(std::string_view text, const std::string& name,
                                Columns* columns = nullptr);

}  // namespace quadriga::io
