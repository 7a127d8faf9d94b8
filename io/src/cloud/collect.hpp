// From the points of any format to a PointCloud, with no copy in between.
#pragma once

#include <array>
#include <functional>
#include <quadriga/io/cloud.hpp>

#include "mapped_file.hpp"

namespace quadriga::io::detail {

using Position = std::array<double, 3>;

struct CloudFile {
  std::string_view bytes;
  std::string name;
  CloudOptions options;
  const MappedFile* mapping = nullptr;  ///< What holds `bytes`, if they are mapped.

  /// A walk through the file calls this at each row, so that what lies behind it leaves memory.
  void reach_row(std::size_t row) const {
    if (mapping && row % 16384 == 0) mapping->release_pages();
  }
};

struct Point {
  Position position = {};
  float intensity = 0;
  std::array<float, 3> colour = {};
  double time = 0;
};

/// What each point of a file has besides its position.
struct Attributes {
  bool has_intensity = false;
  bool has_colour = false;
  bool has_byte_colour = false;  ///< Else white is 1, 255 or 65535, whichever the colours need.
  bool has_time = false;
};

using PointVisitor = std::function<void(const Point&)>;

/// `walk` visits the file's `count` points in order. It is called a second time if the first shows
/// that they need an origin, or their colours another scale.
PointCloud collect(const CloudFile& file, std::size_t count, Attributes attributes,
                   const std::function<void(const PointVisitor&)>& walk);

}  // namespace quadriga::io::detail
