// ASPRS LAS 1.0 to 1.4, point formats 0 to 10.
#include <cmath>

#include "records.hpp"

namespace quadriga::io::detail {

RawCloud parse_las(std::string_view bytes, const std::string& name) {
  const auto header = [&](std::size_t offset, char kind, std::size_t size) {
    if (offset + size > bytes.size())
      fail(name, ": truncated: the LAS header ends at byte ", bytes.size());
    return NumberType{kind, size}.read(&bytes[offset]);
  };
  const auto whole = [&](std::size_t offset, std::size_t size) {
    return static_cast<std::size_t>(std::fmin(header(offset, 'U', size), 0x1p62));
  };
  const std::size_t minor_version = whole(25, 1), first_record = whole(96, 4);
  const std::size_t format = whole(104, 1), record_size = whole(105, 2);
  const std::size_t long_count = minor_version >= 4 ? whole(247, 8) : 0;
  const std::size_t count = long_count > 0 ? long_count : whole(107, 4);

  constexpr std::size_t least_size[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  constexpr std::size_t colour_at[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
  if (format >= 128) fail(name, ": the points are compressed (LAZ); unpack them with laszip first");
  if (format >= std::size(least_size) || record_size < least_size[format])
    fail(name, ": byte 104: point format ", format, " with records of ", record_size,
         " bytes is unknown");
  if (first_record < 227 || first_record > bytes.size())
    fail(name, ": byte 96: the points cannot start at byte ", first_record, " of ", bytes.size());
  require_records(name, count, record_size, bytes.size() - first_record);

  constexpr NumberType coordinate{'I', 4}, level{'U', 2};
  std::vector<Field> fields{{"x", coordinate, 0, record_size},
                            {"y", coordinate, 4, record_size},
                            {"z", coordinate, 8, record_size},
                            {"intensity", level, 12, record_size}};
  if (std::size_t offset = colour_at[format]; offset > 0) {
    for (const char* channel : {"red", "green", "blue"}) {
      fields.push_back({channel, level, offset, record_size});
      offset += level.size;
    }
  }
  RawCloud cloud = Layout(fields, name).read_binary(bytes.substr(first_record), count);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double scale = header(131 + 8 * axis, 'F', 8), offset = header(155 + 8 * axis, 'F', 8);
    if (scale == 0 || !std::isfinite(scale + offset))
      fail(name, ": byte 131: the scale ", scale, " and offset ", offset, " cannot place a point");
    for (std::size_t i = axis; i < cloud.points.size(); i += 3)
      cloud.points[i] = cloud.points[i] * scale + offset;
  }
  return cloud;
}

}  // namespace quadriga::io::detail
