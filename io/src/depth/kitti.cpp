// Calibrations that are plain lines of numbers, as KITTI's are.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <quadriga/io/table.hpp>

#include "matrices.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

/// Lines of a key, with or without a colon, and its values. Only those asked for must be numbers.
class KeyedLines {
 public:
  KeyedLines(std::string_view text, std::string name) : name_(std::move(name)) {
    for (std::int64_t line = 1; !text.empty(); ++line) {
      const std::string_view row = trim(take_line(text));
      const auto end = std::min(row.find_first_of(": \t"), row.size());
      const auto [entry, is_new] =
          lines_.insert({row.substr(0, end), {line, row.substr(std::min(end + 1, row.size()))}});
      if (!is_new) entry->second.repeated_on = line;
    }
  }

  bool has(const std::string& key) const { return lines_.count(key) > 0; }

  /// The first of these keys that the file has; else the first, to be named as missing.
  std::string any_of(std::initializer_list<std::string> keys) const {
    for (const std::string& key : keys) {
      if (has(key)) return key;
    }
    return *keys.begin();
  }

  std::string place(const std::string& key) const {
    if (!has(key)) fail(name_, ": has no line ", quote(key));
    return name_ + ": line " + std::to_string(lines_.at(key).number) + ": " + key;
  }

  Numbers numbers(const std::string& key) const {
    const std::string where = place(key);
    const Line& line = lines_.at(key);
    if (line.repeated_on > 0) fail(where, " is given again on line ", line.repeated_on);
    std::vector<std::string_view> words;
    split_fields(trim(line.values.substr(0, line.values.find('#'))), ' ', words);
    Numbers values;
    for (const std::string_view word : words) {
      const char* const end = word.data() + word.size();
      const auto parsed = std::from_chars(word.data(), end, values.emplace_back());
      if (parsed.ec != std::errc() || parsed.ptr != end)
        fail(where, ": ", quote(word), " is not a number");
    }
    return values;
  }

  Affine pose(const std::string& key) const { return to_pose(numbers(key), place(key)); }

  Affine pose(const std::string& rotation, const std::string& translation) const {
    Affine result = pose(rotation);
    const Numbers shift = numbers(translation);
    if (shift.size() != 3 || !std::isfinite(shift[0] + shift[1] + shift[2]))
      fail(place(translation), " must be 3 finite numbers");
    for (int i = 0; i < 3; ++i) result.rows[i][3] = shift[i];
    return result;
  }

 private:
  struct Line {
    std::int64_t number;
    std::string_view values;
    std::int64_t repeated_on = 0;
  };

  std::string name_;
  std::map<std::string_view, Line> lines_;
};

}  // namespace

bool is_kitti(std::string_view text) {
  const KeyedLines lines(text, "");
  return lines.has(lines.any_of({"P0", "P1", "P2", "P3", "P_rect_00", "P_rect_02", "K_02"}));
}

Calibration parse_kitti(std::string_view text, const std::string& name,
                        const CalibrationChoice& choice) {
  using quadriga::detail::compose;
  const KeyedLines lines(text, name);
  const std::string camera = choice.camera.empty() ? "2" : choice.camera;
  const std::string raw = camera.size() == 1 ? "0" + camera : camera;
  const bool is_raw = lines.has(lines.any_of({"R_rect_00", "P_rect_02", "K_02"}));
  const std::string rectification = lines.any_of({"R_rect_00", "R0_rect", "R_rect"});
  const Affine rig_from_camera0 =
      is_raw || lines.has(rectification) ? lines.pose(rectification) : Affine{};

  Calibration result;
  result.has_sensor_pose = result.is_kitti = true;
  const auto set_size_from = [&](const std::string& key) {
    if (lines.has(key)) set_size(result.camera, lines.numbers(key), lines.place(key));
  };
  if (choice.is_rectified.value_or(true)) {
    const std::string key = is_raw ? "P_rect_" + raw : "P" + camera;
    result.camera_from_rig.matrix =
        set_intrinsics(result.camera, lines.numbers(key), lines.place(key));
    set_size_from("S_rect_" + raw);
    // OpenCalib's variant of the format has this line.
    const Numbers distortion = lines.has("D") ? lines.numbers("D") : Numbers{};
    if (std::any_of(distortion.begin(), distortion.end(), [](double k) { return k != 0; }))
      fail(lines.place("D"), " is a distortion, but ", key,
           " is a rectified camera; remove the line, or give the camera as YAML");
  } else {
    set_intrinsics(result.camera, lines.numbers("K_" + raw), lines.place("K_" + raw));
    set_distortion(result.camera, CameraModel::radial_tangential, lines.numbers("D_" + raw),
                   lines.place("D_" + raw));
    set_size_from("S_" + raw);
    result.camera_from_rig.matrix =
        compose(lines.pose("R_" + raw, "T_" + raw), quadriga::detail::invert(rig_from_camera0));
  }

  std::optional<Affine> camera0_from_sensor;
  const std::string key = lines.any_of({"Tr_velo_to_cam", "Tr", "Tr_velo_cam"});
  if (choice.extrinsics) {
    camera0_from_sensor = parse_plain_extrinsics(*choice.extrinsics, choice.extrinsics_name);
    if (!camera0_from_sensor)
      fail(choice.extrinsics_name, ": has neither the lines R and T nor a bare matrix");
  } else if (is_raw && !lines.has(key)) {
    fail(name, ": needs calib_velo_to_cam.txt beside it, or as --extrinsics");
  }
  result.rig_from_sensor.matrix =
      compose(rig_from_camera0, camera0_from_sensor ? *camera0_from_sensor : lines.pose(key));
  return result;
}

std::optional<Affine> parse_plain_extrinsics(std::string_view text, const std::string& name) {
  std::string converted;
  text = decode_text(text, converted, name);
  if (const KeyedLines lines(text, name); lines.has("R") && lines.has("T"))
    return lines.pose("R", "T");
  if (text.find(':') != std::string_view::npos) return std::nullopt;
  TableReader table(text, name);
  Numbers entries;
  while (table.next_row()) {
    for (int column = 0; column < table.width(); ++column)
      entries.push_back(table.get<double>(column));
  }
  return to_pose(entries, name + ": the matrix");
}

}  // namespace quadriga::io::detail
