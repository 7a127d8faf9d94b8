// Point clouds. See docs/depth.md for the formats.
#pragma once

#include <cstdint>
#include <quadriga/transform.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace quadriga::io {

/// Points in the order of their file, the ones that are not finite included.
struct PointCloud {
  Position origin = {};              ///< Not zero only if floats alone would lose precision.
  std::vector<float> points;         ///< (n, 3), relative to the origin.
  std::vector<float> intensity;      ///< (n), or empty.
  std::vector<std::uint8_t> colour;  ///< (n, 3), or empty.

  std::size_t size() const { return points.size() / 3; }
};

/// Decodes PCD, PLY, LAS, npy, a table, or, if `name` ends in .bin, a KITTI or nuScenes scan.
/// `name` is also the file that messages blame.
PointCloud parse_cloud(std::string_view bytes, const std::string& name);

PointCloud read_cloud(const std::string& path);

}  // namespace quadriga::io
