// Scans of bare floats, as KITTI and nuScenes store them. Nothing in one says how long a point is.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <quadriga/io/file.hpp>

#include "records.hpp"

namespace quadriga::io::detail {
namespace {

constexpr std::size_t float_bytes = 4;
constexpr const char* remedy = "say how many floats a point has with --floats-per-point";

bool is_nuscenes_name(std::filesystem::path name) {
  if (is_gzip_name(name)) name = name.stem();
  return extension(name.stem()) == "pcd";
}

bool starts_with_text(std::string_view bytes) {
  constexpr std::size_t sample = 32;
  return bytes.size() >= sample && std::all_of(bytes.begin(), bytes.begin() + sample, [](char c) {
           return (c >= ' ' && c <= '~') || c == '\t' || c == '\n' || c == '\r';
         });
}

// Cut at the wrong length, a scan has coordinates in its fourth place, and their signs give them
// away. If no coordinate is negative, only a usual scale is beyond doubt: 0 to 1, or whole levels.
void require_intensities(const CloudFile& file, const Layout& layout, std::size_t count,
                         std::size_t floats) {
  const auto refuse = [&](std::size_t row, const char* doubt) {
    fail(file.name, ": read as ", floats, " floats a point, the fourth of point ", row, " is ",
         layout.binary_point(file.bytes, row).intensity, doubt, "; ", remedy);
  };
  bool has_signs = false, has_fractions = false;
  std::optional<std::size_t> first_above_one;
  std::size_t absurd = 0;       // halves and doubles, read as floats, have any exponent
  bool is_padded = count >= 4;  // as PCL's points of 8 floats are
  for (std::size_t row = 0; row < count; ++row) {
    file.reach_row(row);
    const Point point = layout.binary_point(file.bytes, row);
    const auto [x, y, z] = point.position;
    is_padded &= row % 2 == 0 ? point.intensity == 1 : y == 0 && z == 0;
    if (!std::isfinite(x + y + z)) continue;
    absurd += std::max({std::fabs(x), std::fabs(y), std::fabs(z)}) > 1e8;
    if (!(point.intensity >= 0 && point.intensity <= 65535))
      refuse(row, ", which cannot be an intensity");
    has_signs |= std::min({x, y, z}) < 0;
    has_fractions |= point.intensity != std::floor(point.intensity);
    if (!first_above_one && point.intensity > 1) first_above_one = row;
  }
  if (is_padded) fail(file.name, ": every second point is padding; ", remedy);
  if (absurd > count / 20)
    fail(file.name, ": ", absurd,
         " of its points are beyond 1e8; if it holds 32-bit floats all the same, ", remedy);
  if (first_above_one && has_fractions && !has_signs)
    refuse(*first_above_one, ", which may be a coordinate, not an intensity");
}

}  // namespace

PointCloud parse_raw_scan(const CloudFile& file) {
  const std::optional<int> stated = file.options.floats_per_point;
  if (stated && *stated < 3) fail("floats_per_point is ", *stated, ", but x, y and z take 3");
  if (starts_with_text(file.bytes))
    fail(file.name, ": starts with text, but a .bin holds bare floats; name it for its format");
  const std::size_t floats = stated.value_or(is_nuscenes_name(file.name) ? 5 : 4);
  const std::size_t record = floats * float_bytes, count = file.bytes.size() / record;
  if (file.bytes.size() % record != 0)
    fail(file.name, ": its ", file.bytes.size(), " bytes are not a whole number of points of ",
         floats, " floats; unless it is truncated, ", remedy);
  std::vector<Field> fields;
  for (const char* name : {"x", "y", "z", "intensity"}) {
    if (fields.size() < floats) fields.push_back({name, {}, fields.size() * float_bytes, record});
  }
  const Layout layout(fields, file);
  if (!stated) require_intensities(file, layout, count, floats);
  return layout.read_binary(file.bytes, count);
}

}  // namespace quadriga::io::detail
