// The flags of `quadriga depth` that say how a cloud is read, and what is done to it then.
#pragma once

#include <map>
#include <quadriga/io/cloud.hpp>

#include "command.hpp"
#include "route.hpp"

namespace quadriga::cli {

class ScanFlags {
 public:
  void declare(Arguments& arguments);
  void prepare(const Settings& settings, const std::vector<std::string>& clouds,
               io::Columns& columns);

  /// Uses no Kokkos, so any thread may call it.
  io::PointCloud read(const std::string& path, io::CloudOptions wanted) const;

  /// Drops the points in boxes, and deskews the others. `mount` is the LiDAR's on the rig.
  /// Returns whether it had times for that.
  bool correct(io::PointCloud& cloud, std::size_t number, const std::string& path,
               const Route& route, const Transform<io::Rig, frame::Sensor>& mount) const;

 private:
  static constexpr std::int64_t every_cloud = -1;

  void drop_boxes(io::PointCloud& cloud, std::int64_t number) const;

  std::optional<int> floats_per_point_;
  std::string boxes_path_;
  std::optional<double> time_unit_;
  bool is_deskewed_already_ = false, deskews_ = false;
  std::map<std::int64_t, std::vector<Box<frame::Sensor>>> boxes_;
};

}  // namespace quadriga::cli
