// Recognises a calibration's format, and reads those in YAML or JSON: ROS, OpenCV, Kalibr,
// nuScenes as MMDetection3D keeps it, and OpenCalib.
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <quadriga/io/file.hpp>

#include "matrices.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using namespace detail;
using Keys = std::initializer_list<const char*>;

/// A mapping in a document, which knows where it is.
class Section {
 public:
  Section(const YAML::Node& node, std::string name) : node_(node), name_(std::move(name)) {}

  static Section load(std::string_view text, const std::string& name) {
    constexpr std::size_t longest = 1 << 24;
    if (text.size() > longest)
      fail(name, ": at ", text.size(), " bytes it is too long for a calibration");
    std::string document;
    while (!text.empty()) {
      document += take_line(text);
      if (!text.empty()) document += '\n';
    }
    // OpenCV's directive is not YAML, but makes a good comment.
    if (const auto directive = document.find("%YAML"); directive != std::string::npos)
      document[directive] = '#';
    try {
      return {YAML::Load(document), name};
    } catch (const YAML::Exception& error) {
      fail(name, ": line ", error.mark.line + 1,
           ": is neither KITTI's format, YAML nor JSON: ", quote(error.msg));
    }
  }

  const char* find(Keys keys) const {
    for (const char* key : keys) {
      if (node_.IsMap() && node_[key]) return key;
    }
    return nullptr;
  }

  Section section(const std::string& key) const { return {child({key.c_str()}), name_}; }

  /// OpenCalib wraps its "param" in a mapping whose one key is the sensor's name.
  Section unwrapped() const {
    if (!node_.IsMap() || node_.size() != 1) return *this;
    const Section inner(node_.begin()->second, name_);
    return inner.find({"param"}) ? inner.section("param") : *this;
  }

  std::string place(Keys keys) const {
    return name_ + ": line " + std::to_string(child(keys).Mark().line + 1) + ": " + find(keys);
  }

  std::string word(const char* key) const {
    return find({key}) && node_[key].IsScalar() ? node_[key].Scalar() : "";
  }

  /// A number, a list, a list of rows, or any of those under "data".
  Numbers numbers(Keys keys) const {
    const Section value(child(keys), name_);
    Numbers found;
    collect(value.find({"data"}) ? value.child({"data"}) : value.node_, 0, found, place(keys));
    return found;
  }

  Affine pose(Keys keys) const { return to_pose(numbers(keys), place(keys)); }

 private:
  YAML::Node child(Keys keys) const {
    const char* const key = find(keys);
    if (!key) fail(name_, ": has no entry ", quote(*keys.begin()));
    return node_[key];
  }

  static void collect(const YAML::Node& node, int depth, Numbers& found, const std::string& place) {
    if (node.IsSequence() && depth < 2 && node.size() <= 16) {
      for (const YAML::Node& item : node) collect(item, depth + 1, found, place);
    } else if (!YAML::convert<double>::decode(node, found.emplace_back())) {
      fail(place, " must be a small matrix of numbers");
    }
  }

  YAML::Node node_;
  std::string name_;
};

CameraModel distortion_model(const Section& section) {
  const std::string name = section.word("distortion_model");
  if (name == "equidistant" || name == "equi" || name == "fisheye" ||
      section.word("fisheye_model") == "1")
    return CameraModel::fisheye;
  for (const char* known : {"", "none", "plumb_bob", "rational_polynomial", "radtan"}) {
    if (name == known) return CameraModel::radial_tangential;
  }
  fail(section.place({"distortion_model"}), " ", quote(name), " is not supported");
}

void read_distortion_and_size(const Section& section, Camera& camera, bool is_rectified) {
  const Keys coefficients{"distortion_coefficients",
                          "distortion_coeffs",
                          "dist_coeffs",
                          "distCoeffs",
                          "cam_dist",
                          "D",
                          "d"};
  if (!is_rectified && section.find(coefficients))
    set_distortion(camera, distortion_model(section), section.numbers(coefficients),
                   section.place(coefficients));
  const Keys width{"image_width", "width", "img_dist_w"},
      height{"image_height", "height", "img_dist_h"};
  if (section.find({"resolution"})) {
    set_size(camera, section.numbers({"resolution"}), section.place({"resolution"}));
  } else if (section.find(width)) {
    Numbers size = section.numbers(width);
    for (const double side : section.numbers(height)) size.push_back(side);
    set_size(camera, size, section.place(width));
  }
}

/// The part of a document that describes the chosen camera.
Section camera_section(const Section& root, const std::string& camera) {
  if (root.find({"images"}))
    return root.section("images").section(camera.empty() ? "CAM_FRONT" : camera);
  if (!root.find({"cam0"})) return root.unwrapped();
  return root.section(camera.empty() ? "cam0" : camera.size() == 1 ? "cam" + camera : camera);
}

Calibration parse_document(const Section& section, bool is_rectified) {
  Calibration result;
  Camera& camera = result.camera;
  const Keys matrix{"camera_matrix", "cameraMatrix", "cam2img", "cam_K", "K", "k"};
  const Keys projection{"projection_matrix", "P", "p"}, rotation{"rectification_matrix", "R", "r"};
  if (is_rectified) {
    const Affine offset =
        set_intrinsics(camera, section.numbers(projection), section.place(projection));
    result.camera_from_rig.matrix = quadriga::detail::compose(offset, section.pose(rotation));
  } else if (section.find({"intrinsics"})) {
    const Numbers k = section.numbers({"intrinsics"});
    if (k.size() != 4 ||
        (section.find({"camera_model"}) && section.word("camera_model") != "pinhole"))
      fail(section.place({"intrinsics"}),
           ": of Kalibr's camera models only pinhole, [fu, fv, cu, cv], is supported");
    set_intrinsics(camera, {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}, section.place({"intrinsics"}));
  } else {
    set_intrinsics(camera, section.numbers(matrix), section.place(matrix));
  }
  if (section.find({"cam2img"})) set_size(camera, {1600, 900}, "nuScenes");
  read_distortion_and_size(section, camera, is_rectified);
  if (const Keys own{"lidar2cam", "T_cam_lidar"}; section.find(own))
    result.rig_from_sensor.matrix = section.pose(own);
  return result;
}

Affine parse_extrinsics(const std::string& text, const std::string& name,
                        const std::string& camera) {
  if (const auto plain = parse_plain_extrinsics(text, name)) return *plain;
  const Section section = camera_section(Section::load(text, name), camera);
  const Keys forward{"T_cam_lidar", "lidar2cam", "sensor_calib", "T_cam_imu"};
  if (!section.find(forward) && section.find({"T_imu_cam"}))
    return quadriga::detail::invert(section.pose({"T_imu_cam"}));
  return section.pose(forward);
}

}  // namespace

Calibration parse_calibration(std::string_view text, const std::string& name,
                              const CalibrationChoice& choice) {
  std::string converted;
  text = decode_text(text, converted, name);
  if (text.empty()) fail(name, ": is empty");
  if (is_kitti(text)) return parse_kitti(text, name, choice);
  Calibration result = parse_document(camera_section(Section::load(text, name), choice.camera),
                                      choice.is_rectified.value_or(false));
  if (choice.extrinsics)
    result.rig_from_sensor.matrix =
        parse_extrinsics(*choice.extrinsics, choice.extrinsics_name, choice.camera);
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
