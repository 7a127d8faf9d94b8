// Recognises a cloud's format, and reads the ones that have no header of their own.
#include <cmath>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/table.hpp>

#include "records.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using namespace detail;

/// A nuScenes scan under another name: each fifth float is a ring, unlike the coordinates.
bool has_rings(std::string_view bytes) {
  constexpr std::size_t record = 20, sample = 256;
  if (bytes.size() % record != 0 || bytes.size() < sample * record) return false;
  bool has_fractions = false, has_upper_ring = false;
  for (std::size_t i = 0; i < sample; ++i) {
    const double x = NumberType{}.read(&bytes[i * record]),
                 ring = NumberType{}.read(&bytes[i * record + 16]);
    if (!(ring >= 0 && ring < 256 && ring == std::floor(ring))) return false;
    has_fractions |= x != std::floor(x);
    has_upper_ring |= ring > 0;
  }
  return has_fractions && has_upper_ring;
}

RawCloud parse_scan(std::string_view bytes, const std::string& name) {
  const bool is_nuscenes = name.find(".pcd.bin") != std::string::npos || has_rings(bytes);
  const std::size_t record = is_nuscenes ? 20 : 16;
  if (bytes.size() % record != 0) {
    fail(name, ": truncated: ", bytes.size(), " bytes are not a whole number of ",
         is_nuscenes ? "nuScenes" : "KITTI", " points of ", record);
  }
  const Layout layout({{"x", {}, 0, record},
                       {"y", {}, 4, record},
                       {"z", {}, 8, record},
                       {"intensity", {}, 12, record}},
                      name);
  return layout.read_binary(bytes, bytes.size() / record);
}

RawCloud parse_array(std::string_view bytes, const std::string& name) {
  const Array<double> array = parse_npy<double>(bytes, name);
  if (array.shape.size() != 2 || array.shape[1] < 3)
    fail(name, ": a cloud is an (n, 3) array, or has more columns; this one has another shape");
  RawCloud cloud;
  for (auto row = array.values.begin(); row != array.values.end(); row += array.shape[1]) {
    cloud.points.insert(cloud.points.end(), row, row + 3);
    if (array.shape[1] == 4 || array.shape[1] == 5)
      cloud.intensity.push_back(static_cast<float>(row[3]));
  }
  return cloud;
}

RawCloud parse_table(std::string_view text, const std::string& name) {
  TableReader table(text, name);
  const ColumnNames x{"x", "easting"};
  const auto position = table.select({x, {"y", "northing"}, {"z", "height", "elevation"}});
  auto intensity = table.find({"intensity", "reflectance", "i"});
  if (!table.find(x) && table.width() == 4) intensity = 3;
  const auto red = table.find({"red", "r"}), green = table.find({"green", "g"}),
             blue = table.find({"blue", "b"});
  const std::vector<int> colour =
      red && green && blue ? std::vector{*red, *green, *blue} : std::vector<int>{};
  RawCloud cloud{{}, {}, {}, 0};
  while (table.next_row()) {
    for (const int column : position) cloud.points.push_back(table.get<double>(column));
    if (intensity) cloud.intensity.push_back(static_cast<float>(table.get<double>(*intensity)));
    for (const int column : colour)
      cloud.colour.push_back(static_cast<float>(table.get<double>(column)));
  }
  return cloud;
}

RawCloud parse_any(std::string_view bytes, const std::string& name) {
  if (bytes.empty()) fail(name, ": is empty");
  const std::string type = extension(name);
  if (type == "bin") return parse_scan(bytes, name);
  if (type == "npy" || is_npy(bytes)) return parse_array(bytes, name);
  if (bytes.substr(0, 4) == "LASF") return parse_las(bytes, name);
  if (type == "las" || type == "laz") fail(name, ": does not start with LAS' signature");
  std::string converted;
  const std::string_view text = decode_text(bytes, converted, name);
  if (type == "ply" || text.substr(0, 4) == "ply\n" || text.substr(0, 4) == "ply\r")
    return parse_ply(text, name);
  if (type == "pcd" || text.substr(0, 6) == "# .PCD") return parse_pcd(text, name);
  return parse_table(text, name);
}

}  // namespace

PointCloud parse_cloud(std::string_view bytes, const std::string& name) {
  return finish_cloud(parse_any(bytes, name));
}

PointCloud read_cloud(const std::string& path) { return parse_cloud(read_file(path), path); }

}  // namespace quadriga::io
