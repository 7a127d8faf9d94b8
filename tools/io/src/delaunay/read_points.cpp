#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>

#include "text.hpp"

namespace quadriga::io {
namespace {

std::vector<double> from_npy(std::string_view bytes, const std::string& file_name) {
  Array<double> array = parse_npy<double>(bytes, file_name);
  if (array.shape.size() != 2 || array.shape[1] < 2 || array.shape[1] > 3)
    quadriga::detail::fail(file_name, ": header: expected an array of shape (n, 2) or (n, 3)");
  for (std::int64_t i = 0; i < 2 * array.shape[0]; ++i)
    array.values[i] = array.values[i / 2 * array.shape[1] + i % 2];
  array.values.resize(2 * array.shape[0]);
  return std::move(array.values);
}

std::vector<double> from_table(std::string_view text, const std::string& file_name) {
  detail::TableReader table(text, file_name);
  const std::vector<int> columns =
      table.select({{"x", "easting", "east", "longitude", "lon", "lng", "long"},
                    {"y", "northing", "north", "latitude", "lat"}});
  std::vector<double> xy;
  while (table.next_row()) {
    for (const int column : columns) {
      xy.push_back(table.get<double>(column));
      if (!std::isfinite(xy.back()))
        table.fail(detail::quote(table.text(column)) + " is not finite");
    }
  }
  return xy;
}

}  // namespace

Array<double> parse_planar_points(std::string_view bytes, const std::string& file_name) {
  const bool is_npy = bytes.substr(0, 6) == "\x93NUMPY" || extension(file_name) == "npy";
  std::vector<double> xy = is_npy ? from_npy(bytes, file_name) : from_table(bytes, file_name);
  const auto count = static_cast<std::int64_t>(xy.size() / 2);
  return {{count, 2}, std::move(xy)};
}

Array<double> read_planar_points(const std::string& path) {
  return parse_planar_points(read_file(path), path);
}

}  // namespace quadriga::io
