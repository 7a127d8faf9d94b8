// A lens in YAML or JSON. Every tool names its distortion differently, and one that is passed over
// moves points by tens of pixels: so what looks like one is either read or refused.
#include <algorithm>

#include "document.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

const Keys coefficient_keys{"distortion_coefficients",
                            "distortion_coeffs",
                            "dist_coeffs",
                            "distCoeffs",
                            "cam_dist",
                            "D",
                            "d"};

bool is_one_of(std::string_view word, Keys words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool has_part(const std::string& word, Keys parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return word.find(part) != std::string::npos; });
}

bool is_radial_tangential(std::string_view model) {
  return is_one_of(model,
                   {"", "none", "plumb_bob", "rational_polynomial", "radtan", "radial-tangential"});
}

CameraModel distortion_model(const Section& section) {
  const std::string name = section.word("distortion_model");
  if (is_one_of(name, {"equidistant", "equi", "fisheye"}) || section.word("fisheye_model") == "1")
    return CameraModel::fisheye;
  if (is_radial_tangential(name)) return CameraModel::radial_tangential;
  fail(section.place({"distortion_model"}), " ", quote(name), " is not supported");
}

/// "dist_coeff", "radial", "k1", "Camera.p2", "D_left": but not "distance" or "img_dist_w".
bool names_distortion(const std::string& key) {
  const std::string name = column_name(key), last = column_name(key.substr(key.rfind('.') + 1));
  if (has_part(name, {"distance", "imgdist", "undist", "std", "error"})) return false;
  return has_part(name, {"dist", "coef", "radial", "tangential"}) ||
         is_one_of(column_name(key.substr(0, key.find('_'))), {"d", "d0", "d1", "d2", "kc"}) ||
         is_one_of(last, {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "xi", "skew"});
}

/// Whether a value is a word, or has a number other than zero.
bool says_something(const YAML::Node& value, int depth = 0) {
  if (value.IsScalar())
    return value.as<double>(1) != 0 &&
           !is_one_of(column_name(value.Scalar()), {"", "none", "false", "pinhole"});
  if (depth > 2 || value.size() > 16) return true;
  if (value.IsMap() && value["data"]) return says_something(value["data"], depth + 1);
  return std::any_of(value.begin(), value.end(), [&](const auto& item) {
    return says_something(value.IsMap() ? item.second : YAML::Node(item), depth + 1);
  });
}

/// A list as long as one of OpenCV's distortions, and as no vector, quaternion or matrix is.
bool is_shaped_like_distortion(const YAML::Node& value) {
  const YAML::Node data = value.IsMap() && value["data"] ? value["data"] : value;
  if (!data.IsSequence()) return false;
  const std::size_t length = data.size() == 1 ? data[0].size() : data.size();
  return length == 5 || length == 8 || length == 14;
}

void refuse_unread_entries(const Section& section, const char* read_key) {
  const auto refuse = [&](const YAML::Node& key, const char* remedy) {
    fail(section.file_name(), ": line ", key.Mark().line + 1, ": ", quote(key.Scalar()),
         " seems to describe the lens, but is not a known key; ", remedy, ", or remove it");
  };
  const char* const as_coefficients = "list k1, k2, p1, p2, k3 as distortion_coefficients";
  for (const auto& entry : section.node()) {
    const std::string key = entry.first.Scalar();
    const YAML::Node value = entry.second;
    if ((read_key && key == read_key) || key == "distortion_model" || !says_something(value))
      continue;
    if (value.IsScalar() && has_part(column_name(key), {"model", "fisheye", "cameratype",
                                                        "lenstype", "distortiontype"})) {
      const bool is_settled =
          section.find({"distortion_model"}) || section.word("fisheye_model") == "1";
      if (!is_settled && !is_radial_tangential(value.Scalar()))
        refuse(entry.first, "state the distortion_model");
    } else if (names_distortion(key) || (!read_key && is_shaped_like_distortion(value))) {
      refuse(entry.first, as_coefficients);
    } else if (!read_key && value.IsMap() && value.size() <= 64) {
      for (const auto& inner : value) {
        if (names_distortion(inner.first.Scalar()) && says_something(inner.second))
          refuse(inner.first, as_coefficients);
      }
    }
  }
}

}  // namespace

void read_lens(const Section& section, Camera& camera) {
  const char* const key = section.find(coefficient_keys);
  refuse_unread_entries(section, key);
  const CameraModel model = distortion_model(section);
  if (key || model == CameraModel::fisheye ||
      !is_one_of(section.word("distortion_model"), {"", "none"}))
    set_distortion(camera, model, section.numbers(coefficient_keys),
                   section.place(coefficient_keys));
}

}  // namespace quadriga::io::detail
