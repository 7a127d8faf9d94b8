#include "pose_flags.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <quadriga/io/file.hpp>
#include <quadriga/io/table.hpp>

#include "flag_rules.hpp"

namespace quadriga::cli {
namespace {

using detail::fail;

/// The numbers in each file's name, as 7 and 0.5 for "drive_1/scan7_0.5.bin".
std::vector<std::vector<double>> numbers_in_names(const std::vector<std::string>& paths) {
  std::vector<std::vector<double>> all;
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).filename();
    std::vector<double>& numbers = all.emplace_back();
    for (std::size_t at = 0; (at = name.find_first_of("0123456789", at)) != std::string::npos;) {
      at = std::from_chars(&name[at], name.data() + name.size(), numbers.emplace_back(),
                           std::chars_format::fixed)
               .ptr -
           name.data();
    }
    if (numbers.empty()) return {};
  }
  return all;
}

/// The number that counts the clouds: the last in which their names differ.
std::vector<double> counters(const std::vector<std::vector<double>>& names) {
  std::vector<double> column(names.size());
  const auto at = [](const std::vector<double>& numbers, std::size_t back) {
    return numbers[numbers.size() - 1 - std::min(back, numbers.size() - 1)];
  };
  for (std::size_t back = 0; !names.empty() && back < names[0].size(); ++back) {
    for (std::size_t k = 0; k < names.size(); ++k) column[k] = at(names[k], back);
    if (names.size() == 1 || column.front() != column.back()) break;
  }
  return column;
}

bool is_identity(const Affine& pose) {
  for (int k = 0; k < 12; ++k) {
    if (pose.rows[k / 4][k % 4] != (k / 4 == k % 4 ? 1 : 0)) return false;
  }
  return true;
}

/// With all its digits: times since 1970 differ only in the last ones.
std::string spelled(double time) {
  std::string text;
  io::detail::append_number(text, time);
  return text;
}

}  // namespace

void PoseFlags::declare(Arguments& arguments) {
  arguments.add_input("--poses", &poses_path_, "KITTI or TUM poses, one for each cloud in order");
  arguments.add("--pose-frame", &frame_, "Whose poses they are").one_of({"camera", "lidar"});
  arguments.add_input("--times", &times_path_, "Each cloud's time, which picks its row of --poses");
  arguments.add("--pose-rows", &rows_, "Each cloud's row of --poses, from 0").value_name("ROW,...");
  arguments.add("--first-pose", &first_pose_, "The first cloud's row; the others follow it")
      .in_range(0, 1e9);
  arguments.add("--view-pose", &view_pose_, "The row of --poses to look from (the first cloud's)")
      .in_range(0, 1e9);
  arguments.add_flag("--map", &is_map_, "The clouds are in the frame of --poses already");
}

Placement PoseFlags::read(const Settings& settings, const CameraSetup& setup,
                          const std::vector<std::string>& clouds, io::Columns& columns) const {
  const io::Calibration& calibration = setup.calibration;
  if (poses_path_.empty()) {
    refuse_idle(settings,
                {"--pose-frame", "--times", "--pose-rows", "--first-pose", "--view-pose", "--map"},
                "without --poses");
    const io::WorldFromRig here;
    return {calibration.camera_from_rig * here.inverse(),
            std::vector(clouds.size(), here * calibration.rig_from_sensor)};
  }
  if (is_map_) refuse_idle(settings, {"--times", "--pose-rows"}, "with --map; use --view-pose");
  if (is_map_ && view_pose_) refuse_idle(settings, {"--first-pose"}, "with --map and --view-pose");
  if (!times_path_.empty()) refuse_idle(settings, {"--pose-rows", "--first-pose"}, "with --times");
  if (!rows_.empty()) refuse_idle(settings, {"--first-pose"}, "with --pose-rows");

  const io::PoseTable table = io::parse_poses(io::read_file(poses_path_), poses_path_, &columns);
  const bool is_lidar = follows_lidar(setup, table);
  if (is_map_ && !is_lidar &&
      !calibration.is_kitti)  // KITTI's raw calibration is not whole without
    refuse_idle(settings, {"--extrinsics"}, "with --map and the camera's own poses");
  const auto world_from_rig = [&](std::size_t row) {
    if (row >= table.poses.size())
      fail(poses_path_, ": has ", table.poses.size(), " poses, but pose ", row,
           " (from 0) is needed");
    const io::WorldFromRig& pose = table.poses[row];
    return is_lidar ? WorldFromSensor{pose.matrix} * calibration.rig_from_sensor.inverse() : pose;
  };
  const Rows rows = is_map_                ? Rows(1, first_pose_.value_or(0))
                    : !times_path_.empty() ? rows_by_time(table, clouds.size(), columns)
                    : !rows_.empty()       ? rows_as_listed(clouds.size())
                                           : rows_in_order(table, clouds);
  Placement placement{
      calibration.camera_from_rig * world_from_rig(view_pose_ ? *view_pose_ : rows[0]).inverse(),
      std::vector<WorldFromSensor>(clouds.size())};
  for (std::size_t k = 0; k < clouds.size() && !is_map_; ++k)
    placement.clouds[k] = world_from_rig(rows[k]) * calibration.rig_from_sensor;
  return placement;
}

bool PoseFlags::follows_lidar(const CameraSetup& setup, const io::PoseTable& table) const {
  const io::Calibration& calibration = setup.calibration;
  if (!calibration.has_sensor_pose) {
    // There is one frame only: a camera's, or a panorama's, which is the LiDAR's.
    if (frame_ == (setup.is_panorama() ? "camera" : "lidar"))
      fail("depth: --pose-frame ", frame_,
           " needs --extrinsics, the LiDAR's pose in the camera's frame");
    if (setup.is_panorama() && table.is_kitti && frame_.empty())
      fail(poses_path_, ": may follow a camera, as KITTI's own poses do, but a panorama needs the ",
           "LiDAR's; if they are, add --pose-frame lidar");
    return false;
  }
  const bool is_settled =
      (calibration.is_kitti && table.is_kitti) || is_identity(calibration.rig_from_sensor.matrix);
  if (frame_.empty() && !is_settled)
    fail(poses_path_,
         ": may follow the camera or the LiDAR; say which with --pose-frame camera|lidar");
  return frame_ == "lidar";
}

PoseFlags::Rows PoseFlags::rows_by_time(const io::PoseTable& table, std::size_t clouds,
                                        io::Columns& columns) const {
  if (table.times.empty())
    fail(poses_path_, ": has no times for --times to match; name their column with --columns ",
         "time=NAME, or give each cloud's row with --pose-rows");
  for (std::size_t row = 0; row < table.times.size(); ++row) {
    if (!std::isfinite(table.times[row]))
      fail(poses_path_, ": the time of pose ", row, " (from 0) is not a number");
  }
  const auto times = io::parse_times(io::read_file(times_path_), times_path_, &columns);
  if (times.size() != clouds)
    fail(times_path_, ": has ", times.size(), " times, but --times needs one for each of the ",
         clouds, " clouds");
  constexpr double tolerance = 1e-4;  // TUM's files have four decimals; a car moves 3 mm in it
  Rows rows;
  for (const double time : times) {
    const auto is_then = [&](double other) { return std::fabs(other - time) <= tolerance; };
    const auto match = std::find_if(table.times.begin(), table.times.end(), is_then);
    if (match == table.times.end())
      fail(poses_path_, ": has no pose at the time ", spelled(time),
           " of --times; its own run from ", spelled(table.times.front()), " to ",
           spelled(table.times.back()), ", and are not interpolated");
    if (std::any_of(match + 1, table.times.end(), is_then))
      fail(poses_path_, ": has several poses at the time ", spelled(time),
           "; give each cloud's row with --pose-rows");
    rows.push_back(match - table.times.begin());
  }
  return rows;
}

PoseFlags::Rows PoseFlags::rows_as_listed(std::size_t clouds) const {
  Rows rows;
  const char* const end = rows_.data() + rows_.size();
  for (const char* at = rows_.data();; ++at) {
    const auto [stop, error] = std::from_chars(at, end, rows.emplace_back());
    if (error != std::errc() || (stop != end && *stop != ','))
      fail("--pose-rows: '", rows_, "' is not a list of rows, such as 0,2,4");
    if ((at = stop) == end) break;
  }
  if (rows.size() != clouds)
    fail("--pose-rows: lists ", rows.size(), " rows for ", clouds, " clouds");
  return rows;
}

// The order of the clouds picks their rows only where nothing speaks against it.
PoseFlags::Rows PoseFlags::rows_in_order(const io::PoseTable& table,
                                         const std::vector<std::string>& clouds) const {
  Rows rows(clouds.size());
  std::iota(rows.begin(), rows.end(), first_pose_.value_or(0));
  const bool has_times = !table.is_kitti;  // if only under a name that is not known
  const auto refuse = [&](const auto&... doubt) {
    fail(poses_path_, ": ", doubt..., "; give ",
         has_times ? "each cloud's time with --times, or " : "",
         "each cloud's row with --pose-rows");
  };
  if (clouds.size() == 1 && (first_pose_ || !view_pose_)) return rows;  // stated, or it cancels
  const auto names = numbers_in_names(clouds);
  const std::vector<double> numbers = counters(names);
  if (!std::is_sorted(names.begin(), names.end()))
    refuse("its rows are in order, but the numbers in the clouds' names are not");
  if (table.poses.size() <= clouds.size()) return rows;

  const auto skips = [](double number, double next) { return next != number + 1; };
  const bool is_consecutive =
      std::adjacent_find(numbers.begin(), numbers.end(), skips) == numbers.end();
  const bool is_start_known = first_pose_ || (!numbers.empty() && numbers[0] == 0);
  if (has_times || !is_consecutive || !is_start_known)
    refuse("has ", table.poses.size(), " poses for ", clouds.size(), " clouds, ",
           has_times         ? "and may have another rate"
           : !is_consecutive ? "whose names skip numbers"
                             : "and no --first-pose says where they start");
  return rows;
}

}  // namespace quadriga::cli
