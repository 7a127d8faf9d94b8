// The flags of `quadriga depth` that say what the camera is, and where the LiDAR sits beside it.
#pragma once

#include <quadriga/io/array.hpp>
#include <quadriga/io/calibration.hpp>

#include "command.hpp"

namespace quadriga::cli {

inline bool is_same_pose(const Affine& a, const Affine& b) {
  for (int k = 0; k < 12; ++k) {
    if (a.rows[k / 4][k % 4] != b.rows[k / 4][k % 4]) return false;
  }
  return true;
}

struct CameraSetup {
  io::Calibration calibration;
  std::optional<io::Array<std::uint16_t>> photograph;
  std::string name;  ///< For the names of files.

  bool is_panorama() const { return calibration.camera.model == CameraModel::equirectangular; }
};

class CameraFlags {
 public:
  void declare(Arguments& arguments);

  /// All cameras are on the first one's rig.
  std::vector<CameraSetup> read(const Settings& settings);

 private:
  struct Size {
    std::int32_t width, height;
    std::string source;  ///< The flag that gave it.
  };

  CameraSetup read_camera(const Settings& settings) const;
  std::optional<Size> wanted_size(const CameraSetup& setup) const;
  io::Calibration read_panorama(const Settings& settings, const std::optional<Size>& size) const;
  io::Calibration read_calibration() const;
  void resize(const Settings& settings, io::Calibration& calibration,
              const std::optional<Size>& size) const;
  void require_same_size(const CameraSetup& setup, const std::optional<Size>& size) const;

  // Each of these is given once for all cameras, or once for each.
  std::vector<std::string> calibration_paths_, extrinsics_paths_, photograph_paths_, cameras_;
  // Those of the camera that is being read.
  std::string calibration_path_, extrinsics_path_, photograph_path_, camera_;
  std::string lens_, panorama_, size_;
  bool scales_ = false, crops_ = false;
};

}  // namespace quadriga::cli
