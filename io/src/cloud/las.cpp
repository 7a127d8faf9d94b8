// ASPRS LAS 1.0 to 1.4, point formats 0 to 10.
#include <algorithm>
#include <cmath>

#include "records.hpp"

namespace quadriga::io::detail {

PointCloud parse_las(const CloudFile& file) {
  const std::string_view bytes = file.bytes;
  const std::string& name = file.name;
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
  Position scale, offset;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scale[axis] = header(131 + 8 * axis, 'F', 8);
    offset[axis] = header(155 + 8 * axis, 'F', 8);
    if (scale[axis] == 0 || !std::isfinite(scale[axis] + offset[axis]))
      fail(name, ": byte 131: the scale ", scale[axis], " and offset ", offset[axis],
           " cannot place a point");
  }

  // A withheld point counts as deleted. In LAS 1.0 its bit is still part of the class.
  constexpr std::size_t flags_at = 15;
  const int withheld = format >= 6 ? 0x04 : minor_version >= 1 ? 0x80 : 0;
  const std::string_view records = bytes.substr(first_record);
  const Layout layout(fields, file);
  const std::vector<int>& classes = file.options.classes;
  return collect(file, count, layout.attributes(), [&](const PointVisitor& visit) {
    for (std::size_t row = 0; row < count; ++row) {
      Point point = layout.binary_point(records, row);
      const auto* const flags =
          reinterpret_cast<const std::uint8_t*>(&records[row * record_size + flags_at]);
      const int own_class = format >= 6          ? flags[1]
                            : minor_version >= 1 ? flags[0] & 0x1F
                                                 : flags[0];
      const bool is_withheld =
          (flags[0] & withheld) != 0 ||
          (!classes.empty() && std::count(classes.begin(), classes.end(), own_class) == 0);
      for (int axis = 0; axis < 3; ++axis)
        point.position[axis] =
            is_withheld ? NAN : point.position[axis] * scale[axis] + offset[axis];
      visit(point);
    }
  });
}

}  // namespace quadriga::io::detail
