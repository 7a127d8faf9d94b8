// Recognises a calibration's format, and reads those in YAML or JSON: ROS, OpenCV, Kalibr,
// MMDetection3D and OpenCalib.
#include <algorithm>
#include <filesystem>
#include <quadriga/io/file.hpp>

#include "document.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using namespace detail;

/// The part of a document that describes one camera.
struct CameraSection {
  Section section;
  bool was_chosen;  ///< By its name, among others.
  bool is_nuscenes = false;
};

CameraSection find_camera(const Section& root, const std::string& camera) {
  if (root.find({"cam0"}))
    return {root.section(camera.empty()       ? "cam0"
                         : camera.size() == 1 ? "cam" + camera
                                              : camera),
            true};
  const Section frame = root.find({"data_list"}) ? root.only_item("data_list") : root;
  if (!frame.find({"images"})) return {root.unwrapped(), false};
  const Section section = frame.section("images").section(camera.empty() ? "CAM_FRONT" : camera);
  // A frame cut out of its info file still has nuScenes' file names: LOG__CAM_FRONT__TIME.jpg.
  return {section, true,
          root.find({"metainfo"})
              ? column_name(root.section("metainfo").word("dataset")) == "nuscenes"
              : section.word("img_path").find("__CAM_") != std::string::npos};
}

void read_size(const Section& section, Camera& camera) {
  const Keys width{"image_width", "imageWidth", "ImageWidth",
                   "width",       "img_dist_w", "Camera.width"},
      height{"image_height", "imageHeight", "ImageHeight", "height", "img_dist_h", "Camera.height"};
  const Keys both{"resolution", "image_size", "imageSize", "ImageSize", "img_size"};
  if (section.find(both)) {
    set_size(camera, section.numbers(both), section.place(both));
  } else if (section.find(width)) {
    Numbers size = section.numbers(width);
    for (const double side : section.numbers(height)) size.push_back(side);
    set_size(camera, size, section.place(width));
  }
}

/// ROS calibrates the whole sensor. The image is a window of it, whose pixels are then binned. As
/// in ROS' own image_geometry, the rectified image has the same window.
void apply_roi_and_binning(const Section& section, Camera& camera) {
  for (const auto& entry : section.node()) {
    const std::string key = entry.first.Scalar(), name = column_name(key);
    const bool is_read = key == "roi" || key == "binning_x" || key == "binning_y";
    if (!is_read && (name.rfind("roi", 0) == 0 || name.rfind("binning", 0) == 0))
      fail(section.place({key.c_str()}),
           " is not one of ROS' binning_x, binning_y and roi; rename or remove it");
  }
  if (section.find({"roi"})) {
    const Section roi = section.section("roi");
    if (!roi.find({"x_offset", "y_offset"}))
      fail(section.place({"roi"}),
           " must have ROS' x_offset, y_offset, width and height, or be removed");
    const std::int32_t left = roi.count("x_offset"), top = roi.count("y_offset");
    const std::int32_t width = roi.count("width"), height = roi.count("height");
    if (std::max({left, top, width, height}) > 0) {  // all zeros is the whole sensor
      if (width == 0 || height == 0 ||
          (camera.width > 0 && (left + width > camera.width || top + height > camera.height)))
        fail(section.place({"roi"}), " of ", width, "x", height, " at ", left, ", ", top,
             " is no part of the image of ", camera.width, "x", camera.height);
      camera.cx -= left;
      camera.cy -= top;
      camera.width = width;
      camera.height = height;
    }
  }
  const auto bin = [&](const char* key, std::int32_t& side, double& focal, double& centre) {
    const std::int32_t binning = std::max(section.count(key), 1);
    if (side > 0 && binning > side) fail(section.place({key}), " leaves no pixel");
    side /= binning;
    focal /= binning;
    centre /= binning;
  };
  camera.skew /= std::max(section.count("binning_x"), 1);
  bin("binning_x", camera.width, camera.fx, camera.cx);
  bin("binning_y", camera.height, camera.fy, camera.cy);
}

Calibration parse_document(const CameraSection& found, bool is_rectified) {
  const Section& section = found.section;
  Calibration result;
  Camera& camera = result.camera;
  const Keys matrix{"camera_matrix", "cameraMatrix", "cam2img", "cam_K", "K", "k"};
  const Keys projection{"projection_matrix", "P", "p"}, rotation{"rectification_matrix", "R", "r"};
  if (is_rectified) {
    // A right camera's P also holds the baseline, for points in the left one's frame. Ours are in
    // this camera's own, as they are for its distorted image.
    set_intrinsics(camera, section.numbers(projection), section.place(projection));
    result.camera_from_rig.matrix = section.pose(rotation);
  } else if (section.find({"intrinsics"})) {
    Numbers k = section.numbers({"intrinsics"});
    const std::string model = section.word("camera_model");
    if (model == "omni" && k.size() == 5) {
      camera.model = CameraModel::unified;
      camera.xi = k[0];
      k.erase(k.begin());
    } else if (k.size() != 4 || (section.find({"camera_model"}) && model != "pinhole")) {
      fail(section.place({"intrinsics"}),
           ": of Kalibr's camera models only pinhole, [fu, fv, cu, cv], and omni, [xi, fu, fv, cu, "
           "cv], are supported");
    }
    set_intrinsics(camera, {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}, section.place({"intrinsics"}));
  } else {
    result.camera_from_rig.matrix =
        set_intrinsics(camera, section.numbers(matrix), section.place(matrix));
  }
  if (!is_rectified) read_lens(section, camera);
  if (found.is_nuscenes) set_size(camera, {1600, 900}, "nuScenes");
  read_size(section, camera);
  apply_roi_and_binning(section, camera);
  const Keys sensor_pose{"lidar2cam", "T_cam_lidar"};
  result.has_sensor_pose = section.find(sensor_pose) != nullptr;
  if (result.has_sensor_pose) result.rig_from_sensor.matrix = section.pose(sensor_pose);
  return result;
}

struct Extrinsics {
  Affine camera_from_sensor;
  bool was_chosen;
};

Extrinsics find_extrinsics(std::string_view text, const std::string& name,
                           const std::string& camera) {
  std::string converted;
  text = decode_text(text, converted, name);
  if (const auto plain = parse_plain_extrinsics(text, name)) return {*plain, false};
  const CameraSection found = find_camera(Section::load(text, name), camera);
  const Keys forward{"T_cam_lidar", "lidar2cam", "sensor_calib", "T_cam_imu"};
  if (!found.section.find(forward) && found.section.find({"T_imu_cam"}))
    return {quadriga::detail::invert(found.section.pose({"T_imu_cam"})), found.was_chosen};
  return {found.section.pose(forward), found.was_chosen};
}

void require_choice(bool was_chosen, const std::string& name, const std::string& camera) {
  if (!was_chosen && !camera.empty())
    fail(name, ": describes one camera, so --camera ", quote(camera), " chooses nothing");
}

}  // namespace

Transform<Rig, frame::Sensor> parse_extrinsics(std::string_view text, const std::string& name,
                                               const std::string& camera) {
  const Extrinsics extrinsics = find_extrinsics(text, name, camera);
  require_choice(extrinsics.was_chosen, name, camera);
  return {extrinsics.camera_from_sensor};
}

Calibration parse_calibration(std::string_view text, const std::string& name,
                              const CalibrationChoice& choice) {
  std::string converted;
  text = decode_text(text, converted, name);
  if (text.empty()) fail(name, ": is empty");
  if (is_kitti(text)) return parse_kitti(text, name, choice);
  const CameraSection found = find_camera(Section::load(text, name), choice.camera);
  Calibration result = parse_document(found, choice.is_rectified.value_or(false));
  bool was_chosen = found.was_chosen;
  if (choice.extrinsics) {
    const Extrinsics extrinsics =
        find_extrinsics(*choice.extrinsics, choice.extrinsics_name, choice.camera);
    result.rig_from_sensor.matrix = extrinsics.camera_from_sensor;
    result.has_sensor_pose = true;
    was_chosen |= extrinsics.was_chosen;
  }
  require_choice(was_chosen, name, choice.camera);
  return result;
}

Calibration read_calibration(const std::string& path, CalibrationChoice choice) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path file =
      fs::is_directory(path, ignored) ? fs::path(path) / "calib_cam_to_cam.txt" : fs::path(path);
  const std::string text = read_file(file);
  const fs::path sibling = file.parent_path() / "calib_velo_to_cam.txt";
  if (!choice.extrinsics && text.find("R_rect_00") != std::string::npos &&
      fs::exists(sibling, ignored)) {
    choice.extrinsics = read_file(sibling);
    choice.extrinsics_name = sibling;
  }
  return parse_calibration(text, file, choice);
}

}  // namespace quadriga::io
