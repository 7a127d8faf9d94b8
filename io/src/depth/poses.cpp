// Tables of poses, and of times.
#include <cmath>
#include <quadriga/io/table.hpp>

#include "dialect.hpp"
#include "matrices.hpp"

namespace quadriga::io {
namespace {

using namespace detail;

/// The names of a vector's parts: each of `stems` with the letter of the axis.
std::vector<std::string> spellings(std::initializer_list<const char*> stems, char axis) {
  std::vector<std::string> names;
  for (const char* stem : stems) names.push_back(stem + std::string(1, axis));
  return names;
}

/// Of tx, ty, tz, qx, qy, qz and qw: in TUM's and EuRoC's files, and in exports of ROS messages.
std::vector<std::vector<std::string>> pose_spellings() {
  std::vector<std::vector<std::string>> all;
  for (const char axis : {'x', 'y', 'z'}) {
    all.push_back(spellings(
        {"t", "p", "prsr", "pos", "position", "translation", "poseposition", "poseposeposition",
         "fieldposeposition", "fieldposeposeposition", "fieldtransformtranslation", ""},
        axis));
  }
  for (const char axis : {'x', 'y', 'z', 'w'}) {
    all.push_back(spellings({"q", "qrs", "quat", "quaternion", "orientation", "rotation", "rot",
                             "poseorientation", "poseposeorientation", "fieldposeorientation",
                             "fieldposeposeorientation", "fieldtransformrotation", ""},
                            axis));
  }
  return all;
}

PoseTable read_quaternions(TableReader& table, const std::vector<ColumnNames>& names) {
  const std::vector<int> columns = table.select(names, {1, 2, 3, 4, 5, 6, 7});
  const auto time =
      table.find({"time", "fieldheaderstamp", "timestamp", "stamp", "t", "ts", "times", "timesec",
                  "timens", "timestampns", "timestamps", "timestampus", "seconds"},
                 table.width() == 8 ? std::optional(0) : std::nullopt);
  PoseTable result;
  for (Numbers n(columns.size()); table.next_row();) {
    for (std::size_t k = 0; k < n.size(); ++k) n[k] = table.get<double>(columns[k]);
    if (!(std::fabs(n[3] * n[3] + n[4] * n[4] + n[5] * n[5] + n[6] * n[6] - 1) < 0.1 &&
          std::isfinite(n[0] + n[1] + n[2])))
      table.fail("the pose needs a finite position and a quaternion of length 1");
    result.poses.push_back(
        WorldFromRig::from_quaternion({n[3], n[4], n[5], n[6]}, {n[0], n[1], n[2]}));
    if (time) result.times.push_back(is_number(table.text(*time)) ? table.get<double>(*time) : NAN);
  }
  return result;
}

PoseTable read_matrices(TableReader& table) {
  PoseTable result{{}, {}, true};
  for (Numbers entries(table.width()); table.next_row();) {
    for (int k = 0; k < table.width(); ++k) entries[k] = table.get<double>(k);
    try {
      result.poses.push_back({to_pose(entries, "the pose")});
    } catch (const Error& error) {
      table.fail(error.what());
    }
  }
  return result;
}

}  // namespace

PoseTable parse_poses(std::string_view text, const std::string& name, Columns* columns) {
  TableReader table(text, name, columns);
  const auto words = pose_spellings();
  std::vector<ColumnNames> names;
  names.reserve(words.size());
  for (const auto& role : words) names.emplace_back(role.begin(), role.end());
  if (!table.has(names.back()) && text.substr(0, 4096).find("wxyz") != std::string_view::npos)
    fail(name, ": says wxyz, but without a header w comes last; give each role its column, as in ",
         "--columns qw=5,qx=6,qy=7,qz=8");
  if (table.has(names.back()) || table.width() == 8) return read_quaternions(table, names);
  if (table.width() != 12 && table.width() != 16)
    fail(name, ": poses have 12 columns (KITTI), 16 or 8 (TUM), but this file has ", table.width(),
         "; name its tx, ty, tz, qx, qy, qz and qw with --columns");
  return read_matrices(table);
}

std::vector<double> parse_times(std::string_view text, const std::string& name, Columns* columns) {
  TableReader table(text, name, columns);
  const ColumnNames names{"cloudtime", "time", "timestamp", "stamp", "t"};
  if (table.width() > 1 && !table.has(names))
    fail(name, ": has ", table.width(), " columns; give a time on each line, or choose one with ",
         "--columns cloudtime=NUMBER");
  const int column = table.select({names})[0];
  std::vector<double> times;
  table.require_all_rows();
  while (table.next_row()) {
    times.push_back(table.get<double>(column));
    if (!std::isfinite(times.back())) table.fail("a time must be finite");
  }
  return times;
}

}  // namespace quadriga::io
