// Recognises a cloud's format, and reads arrays and tables.
#include <algorithm>
#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/table.hpp>

#include "records.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using namespace detail;

PointCloud parse_array(const CloudFile& file) {
  const NpyView array = view_npy(file.bytes, file.name);
  if (array.shape.size() != 2)
    fail(file.name, ": a cloud is an (n, 3) array, but this one has ", array.shape.size(), " axes");
  const std::int64_t rows = array.shape[0], columns = array.shape[1];
  constexpr std::int64_t usual_columns = 6;  // a position, and a colour or a normal
  if (columns < 3 || columns > std::max(rows, usual_columns))
    fail(file.name, ": has the shape (", rows, ", ", columns,
         "), but a cloud is (n, 3) or a little wider", columns > 3 ? "; is it transposed?" : "");
  const bool has_intensity = columns == 4 || columns == 5;
  return collect(file, rows, {has_intensity}, [&](const PointVisitor& visit) {
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto at = [&](int column) {
        return array.value(array.is_fortran_order ? column * rows + row : row * columns + column);
      };
      visit({{at(0), at(1), at(2)}, has_intensity ? static_cast<float>(at(3)) : 0});
    }
  });
}

PointCloud parse_table(const CloudFile& file) {
  TableReader table(file.bytes, file.name, file.options.columns);
  const std::vector<ColumnNames> axes{
      {"x", "easting"}, {"y", "northing"}, {"z", "height", "elevation"}};
  const auto position = table.select(axes);
  const auto intensity = table.find({"intensity", "reflectance", "i"},
                                    table.width() == 4 ? std::optional(3) : std::nullopt);
  const std::vector<ColumnNames> channels{{"red", "r"}, {"green", "g"}, {"blue", "b"}};
  const bool has_colour = std::all_of(channels.begin(), channels.end(),
                                      [&](const ColumnNames& names) { return table.has(names); });
  const auto colour = has_colour ? table.select(channels) : std::vector<int>{};
  const auto time = file.options.with_times
                        ? table.find({"pointtime", "time", "t", "timestamp", "stamp", "offsettime"})
                        : std::nullopt;
  std::size_t count = 0;
  while (table.next_row()) file.reach_row(++count);

  return collect(file, count, {intensity.has_value(), has_colour, false, time.has_value()},
                 [&](const PointVisitor& visit) {
                   TableReader rows(file.bytes, file.name, file.options.columns);
                   for (rows.select(axes); rows.next_row();) {
                     Point point;
                     for (int axis = 0; axis < 3; ++axis)
                       point.position[axis] = rows.get<double>(position[axis]);
                     if (intensity)
                       point.intensity = static_cast<float>(rows.get<double>(*intensity));
                     if (time) point.time = rows.get<double>(*time);
                     for (std::size_t k = 0; k < colour.size(); ++k)
                       point.colour[k] = static_cast<float>(rows.get<double>(colour[k]));
                     visit(point);
                   }
                 });
}

PointCloud parse_any(CloudFile file) {
  const auto starts_with = [&](std::string_view signature) {
    return file.bytes.substr(0, signature.size()) == signature;
  };
  if (file.bytes.empty()) fail(file.name, ": is empty");
  const std::string type = extension(file.name);
  if (!file.options.classes.empty() && !starts_with("LASF"))
    fail(file.name, ": has no classes; only LAS files do");
  if (type == "npy" || is_npy(file.bytes)) return parse_array(file);
  if (starts_with("LASF")) return parse_las(file);
  if (type == "las" || type == "laz") fail(file.name, ": does not start with LAS' signature");
  if (type == "bin") return parse_raw_scan(file);
  std::string converted;
  file.bytes = decode_text(file.bytes, converted, file.name);
  if (type == "ply" || starts_with("ply\n") || starts_with("ply\r")) return parse_ply(file);
  if (type == "pcd" || starts_with("# .PCD")) return parse_pcd(file);
  return parse_table(file);
}

}  // namespace

PointCloud parse_cloud(std::string_view bytes, const std::string& name,
                       const CloudOptions& options) {
  return parse_any({bytes, name, options});
}

PointCloud read_cloud(const std::string& path, const CloudOptions& options) {
  std::error_code has_no_size;  // as a pipe
  if (std::filesystem::file_size(path, has_no_size) == 0 || has_no_size || is_gzip_name(path))
    return parse_cloud(read_file(path), path, options);
  const MappedFile mapping(path);
  return parse_any({mapping.bytes(), path, options, &mapping});
}

}  // namespace quadriga::io
