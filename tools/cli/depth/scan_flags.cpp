#include "scan_flags.hpp"

#include <algorithm>
#include <cmath>
#include <quadriga/depth/scans.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/table.hpp>

#include "flag_rules.hpp"

namespace quadriga::cli {
namespace {

using detail::fail;
using Host = Kokkos::DefaultHostExecutionSpace;
using Shift = Transform<frame::Sensor, frame::Sensor>;

auto points_of(io::PointCloud& cloud) {
  return Kokkos::View<float* [3], Kokkos::LayoutRight, Kokkos::HostSpace>(cloud.points.data(),
                                                                          cloud.size());
}

/// Makes the points' times count from the cloud's, in its unit. False if they are all the same.
bool make_offsets(io::PointCloud& cloud, double time, const detail::PoseTrack& track,
                  std::optional<double> stated_unit) {
  double first = HUGE_VAL, last = -HUGE_VAL;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    const float* const p = &cloud.points[3 * i];
    // Drivers keep a ray without an echo as NaN or zero, often with no time.
    if (!std::isfinite(p[0] + p[1] + p[2]) || (p[0] == 0 && p[1] == 0 && p[2] == 0)) {
      cloud.times[i] = NAN;
      continue;
    }
    if (!std::isfinite(cloud.times[i]))
      fail("the time of point ", i, " (from 0) is ", cloud.times[i]);
    first = std::min(first, cloud.times[i]);
    last = std::max(last, cloud.times[i]);
  }
  const double sweep = last - first;
  if (sweep == 0 && first > 1e8 && static_cast<float>(first) == first)
    fail("its points' times are all ", spelled(first),
         ", as if they were saved as floats, which are too short for that");
  if (!(sweep > 0)) return false;
  const std::string span = "its points' times, from " + spelled(first) + " to " + spelled(last);
  const double of_points = ticks_a_second(sweep, 0.005, 0.5), of_poses = ticks_a_second(track);
  if (!stated_unit && (of_points == 0 || of_poses == 0))
    fail(span,
         of_points == 0 ? ", are no sweep of 5 to 500 ms in a usual unit"
                        : ", do not show the unit of --poses",
         "; if they are right, say with --point-time-unit how much 1 of them is in the time of "
         "--poses");
  const double unit = stated_unit.value_or(of_poses / of_points);
  // A sector that was cut from a sweep may lie anywhere in it.
  const double reach = std::max(2 * sweep, 0.2 * of_points);
  const bool is_relative = std::max(-first, last) <= reach;
  const bool is_absolute = std::max(time / unit - first, last - time / unit) <= reach;
  if (!is_relative && !is_absolute)
    fail(span, ", are near neither 0 nor its own time, ", spelled(time));
  // Both fit only just after a clock's start. Offsets then have 0 at an end or in the middle.
  const bool counts_from_cloud = is_relative && (!is_absolute || first <= 0.01 * sweep);
  for (double& point : cloud.times)
    point = std::isnan(point) ? 0 : point * unit - (counts_from_cloud ? 0 : time);
  return true;
}

}  // namespace

void ScanFlags::declare(Arguments& arguments) {
  arguments.add("--floats-per-point", &floats_per_point_, "Of a .bin scan (4; 5 for .pcd.bin)")
      .in_range(3, 1024);
  arguments.add_input("--boxes", &boxes_path_,
                      "Drop points in these: x, y, z, length, width, height, yaw, and maybe cloud");
  arguments.add_flag("--no-deskew", &is_deskewed_already_,
                     "With --times, ignore the times of the points");
  arguments.add("--point-time-unit", &time_unit_, "1 of a point's time, in the time of --poses")
      .in_range(1e-12, 1e12);
}

void ScanFlags::prepare(const Settings& settings, const std::vector<std::string>& clouds,
                        io::Columns& columns) {
  const auto is_raw_scan = [](const std::string& path) { return io::extension(path) == "bin"; };
  if (std::none_of(clouds.begin(), clouds.end(), is_raw_scan))
    refuse_idle(settings, {"--floats-per-point"}, "without a .bin scan");
  if (!settings.is_given("--times"))
    refuse_idle(settings, {"--no-deskew", "--point-time-unit"}, "without --times");
  if (is_deskewed_already_) refuse_idle(settings, {"--point-time-unit"}, "with --no-deskew");
  deskews_ = settings.is_given("--times") && !is_deskewed_already_;
  if (boxes_path_.empty()) return;

  const std::string text = io::read_file(boxes_path_);
  io::detail::TableReader table(text, boxes_path_, &columns);
  const std::vector<int> place = table.select({{"boxx", "x", "cx"},
                                               {"boxy", "y", "cy"},
                                               {"boxz", "z", "cz"},
                                               {"length", "dx", "l"},
                                               {"width", "dy", "w"},
                                               {"height", "dz", "h"},
                                               {"yaw", "heading"}});
  if (table.width() > 8 && !table.has({"yaw", "heading"}))
    fail(boxes_path_, ": has ", table.width(),
         " columns; name them in a header, or keep only x, y, z, length, width, height, yaw and "
         "cloud");
  const bool has_degrees =
      table.unit_of(place[6]).rfind("deg", 0) == 0 || table.unit_of(place[6]) == "°";
  table.require_one_unit({place.begin(), place.end() - 1});
  const auto owner =
      table.find({"cloud", "scan", "frame"}, table.width() == 8 ? std::optional(7) : std::nullopt);
  while (table.next_row()) {
    const auto at = [&](int role) {
      const double value = table.get<double>(place[role]);
      if (!std::isfinite(value) || (role >= 3 && role < 6 && value < 0))
        table.fail("a box needs finite numbers, and sides that are not negative");
      return value;
    };
    const double yaw = has_degrees ? at(6) * 3.141592653589793 / 180 : at(6);
    if (std::fabs(yaw) > 6.3)
      table.fail("the yaw must be in radians, or its column be named yaw_deg");
    const std::int64_t cloud = owner ? table.get<std::int64_t>(*owner) : every_cloud;
    if (cloud < every_cloud || cloud >= static_cast<std::int64_t>(clouds.size()))
      table.fail("the cloud must be -1 for all, or count the " + std::to_string(clouds.size()) +
                 " given ones from 0");
    boxes_[cloud].push_back(
        {Transform<frame::Sensor, frame::Box>::from_quaternion(
             {0, 0, std::sin(yaw / 2), std::cos(yaw / 2)}, {at(0), at(1), at(2)}),
         {at(3), at(4), at(5)}});
  }
}

io::PointCloud ScanFlags::read(const std::string& path, io::CloudOptions wanted) const {
  wanted.floats_per_point = floats_per_point_;
  wanted.with_times = deskews_;
  io::PointCloud cloud = io::read_cloud(path, wanted);
  if (wanted.with_intensity && cloud.intensity.empty())
    fail(path, ": has no intensity for --intensity");
  if (wanted.with_colour && cloud.colour.empty()) fail(path, ": has no colour for --colour");
  if (time_unit_ && cloud.times.empty()) fail(path, ": has no times for --point-time-unit");
  return cloud;
}

void ScanFlags::drop_boxes(io::PointCloud& cloud, std::int64_t number) const {
  const auto found = boxes_.find(number);
  if (found == boxes_.end()) return;
  std::vector<Box<frame::Sensor>> boxes = found->second;
  for (auto& box : boxes)
    box.pose = Shift::from_quaternion({0, 0, 0, 1}, cloud.origin).inverse() * box.pose;
  exclude(Host(), points_of(cloud), boxes, points_of(cloud));
  detail::fence(Host(), "quadriga::cli::boxes");
}

bool ScanFlags::correct(io::PointCloud& cloud, std::size_t number, const std::string& path,
                        const Route& route, const Transform<io::Rig, frame::Sensor>& mount) const {
  const auto time = cloud.times.empty() ? std::nullopt : route.clouds[number].time;
  bool is_skewed = false;
  try {
    is_skewed = time && route.trajectory &&
                make_offsets(cloud, *time, route.trajectory->track(), time_unit_);
    drop_boxes(cloud, every_cloud);  // those move with the LiDAR
    if (is_skewed) {
      const Kokkos::View<double*, Kokkos::HostSpace> offsets(cloud.times.data(), cloud.size());
      deskew(Host(), points_of(cloud), offsets,
             *route.trajectory * (mount * Shift::from_quaternion({0, 0, 0, 1}, cloud.origin)),
             *time, points_of(cloud));
    }
  } catch (const Error& error) {
    fail(path, ": ", error.what(), "; --no-deskew ignores the times of points");
  }
  drop_boxes(cloud, static_cast<std::int64_t>(number));
  cloud.times = std::vector<double>();
  return is_skewed;
}

}  // namespace quadriga::cli
