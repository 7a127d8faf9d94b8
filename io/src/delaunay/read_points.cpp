#include <algorithm>
#include <cmath>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>

#include "dialect.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using detail::quote;
using quadriga::detail::fail;

Array<double> from_npy(std::string_view bytes, const std::string& name, Heights heights) {
  Array<double> array = parse_npy<double>(bytes, name);
  if (array.shape.size() != 2 || array.shape[1] < 2 || array.shape[1] > 3) {
    std::vector<std::string> extents;
    for (const std::int64_t extent : array.shape) extents.push_back(std::to_string(extent));
    fail(name, ": has the shape (", detail::join(extents), "), but points are (n, 2) or (n, 3)");
  }
  if (array.shape[0] == 0) fail(name, ": has no row");
  for (std::int64_t i = 0; heights == Heights::keep && i < array.shape[0]; ++i) {
    if (array.shape[1] == 3 && !std::isfinite(array.values[3 * i + 2]))
      fail(name, ": the height of point ", i, " is not finite; an (n, 2) array gives a flat mesh");
  }
  if (heights == Heights::keep) return array;
  for (std::int64_t i = 0; i < 2 * array.shape[0]; ++i)
    array.values[i] = array.values[i / 2 * array.shape[1] + i % 2];
  array.values.resize(2 * array.shape[0]);
  array.shape[1] = 2;
  return array;
}

bool is_label(std::string_view field) {
  return !detail::column_name(field).empty() && !detail::is_number(field) &&
         !detail::is_missing_value(field);
}

/// Looks at the first row, since a third column of text holds no heights.
std::optional<int> find_heights(detail::TableReader& table, const std::vector<int>& xy) {
  const detail::ColumnNames z{"z", "height", "elevation", "elev", "altitude", "alt", "depth", "h"};
  const int after = std::max(xy[0], xy[1]) + 1;
  const bool has_more = after < table.width() && !is_label(table.text(after));
  const auto column = table.find(z, has_more ? std::optional(after) : std::nullopt);
  const auto unused = table.unused_columns();
  if (!column && has_more && after + 1 == table.width() && !table.is_declined(z) && !unused.empty())
    table.fail("the column " + quote(unused.back()) +
               " may hold heights; say --columns z=" + std::to_string(after + 1) + " or z=none");
  return column;
}

Array<double> from_table(std::string_view text, const std::string& name, Heights heights,
                         Columns* choices) {
  detail::TableReader table(text, name, choices);
  std::vector<int> columns =
      table.select({{"x", "easting", "east", "longitude", "lon", "lng", "long"},
                    {"y", "northing", "north", "latitude", "lat"}});
  Array<double> points{{0, 2}, {}};
  for (; table.next_row(); ++points.shape[0]) {
    if (points.shape[0] == 0 && heights == Heights::keep) {
      if (const auto z = find_heights(table, columns)) columns.push_back(*z), points.shape[1] = 3;
    }
    for (const int column : columns) {
      if (column != columns[0] && column != columns[1] && !detail::is_number(table.text(column)))
        table.fail("the height " + quote(table.text(column)) +
                   " is not a number; --columns z=none gives a flat mesh");
      points.values.push_back(table.get<double>(column));
      if (!std::isfinite(points.values.back()))
        table.fail(quote(table.text(column)) + " is not finite");
    }
  }
  return points;
}

}  // namespace

Array<double> parse_planar_points(std::string_view bytes, const std::string& file_name,
                                  Heights heights, Columns* columns) {
  const std::string type = extension(file_name);
  if (is_npy(bytes) || type == "npy") return from_npy(bytes, file_name, heights);
  // The text among these could pass for a table, with its counts and indices as coordinates.
  for (const char* other :
       {"las", "laz", "ply", "pcd", "obj", "off", "vtk", "poly", "node", "ele"}) {
    if (type == other)
      fail(file_name, ": a list of points is not read from ", type,
           " files; save it as a table or as npy");
  }
  return from_table(bytes, file_name, heights, columns);
}

Array<std::int64_t> read_segments(const std::string& path, Columns* columns) {
  const std::string bytes = read_file(path);
  if (is_npy(bytes) || extension(path) == "npy") {
    Array<std::int64_t> array = parse_npy<std::int64_t>(bytes, path);
    if (array.values.empty()) return {{0, 2}, {}};
    if (array.shape.size() != 2 || array.shape[1] != 2)
      fail(path, ": segments are an (s, 2) array");
    return array;
  }
  detail::TableReader table(bytes, path, columns);
  const bool is_named = table.has({"from", "a", "start", "source", "i"});
  const std::vector<int> ends =
      table.select({{"from", "a", "start", "source", "i"}, {"to", "b", "end", "target", "j"}});
  Array<std::int64_t> segments{{0, 2}, {}};
  for (; table.next_row(); ++segments.shape[0]) {
    if (!is_named && table.width() > 2)
      table.fail(
          "it has more than two columns; say which are the ends with --columns from=...,to=...");
    for (const int column : ends) segments.values.push_back(table.get<std::int64_t>(column));
  }
  table.require_all_rows();
  return segments;
}

Array<double> read_planar_points(const std::string& path, Heights heights, Columns* columns) {
  return parse_planar_points(read_file(path), path, heights, columns);
}

}  // namespace quadriga::io
