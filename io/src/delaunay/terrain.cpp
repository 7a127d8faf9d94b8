// Clouds as points with heights, and rasters of heights.
#include <cmath>
#include <quadriga/io/file.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>

namespace quadriga::io {

bool is_cloud_name(const std::string& path) {
  const std::string type = extension(path);
  return type == "las" || type == "laz" || type == "ply" || type == "pcd" || type == "bin";
}

TerrainPoints read_terrain(const std::string& path, CloudOptions options) {
  options.with_intensity = options.with_colour = false, options.with_positions = true;
  TerrainPoints terrain{{{0, 3}, read_cloud(path, options).positions}};
  std::vector<double>& xyz = terrain.points.values;
  std::int64_t& kept = terrain.points.shape[0];
  for (std::size_t i = 0; i < xyz.size(); i += 3) {
    if (!std::isfinite(xyz[i] + xyz[i + 1] + xyz[i + 2])) {
      ++terrain.left_out;
      continue;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) xyz[3 * kept + axis] = xyz[i + axis];
    ++kept;
  }
  xyz.resize(3 * kept);
  if (kept == 0)
    quadriga::detail::fail(path, ": none of its ", terrain.left_out, " points is ",
                           options.classes.empty() ? "finite" : "of those classes");
  return terrain;
}

void write_ascii_grid(const std::string& path, const Array<double>& heights, double west,
                      double south, double pixel_size) {
  if (heights.shape.size() != 2 || heights.values.empty() ||
      static_cast<std::size_t>(heights.shape[0] * heights.shape[1]) != heights.values.size())
    quadriga::detail::fail(path, ": expected a raster of (rows, columns)");
  // Below all heights, the sea floor's too, and exact in a float.
  double missing = -9999;
  for (const double height : heights.values) {
    if (std::isinf(height)) quadriga::detail::fail(path, ": a height is infinite");
    if (height <= missing + 1) missing = -std::exp2(std::ceil(std::log2(-height)) + 1);
  }
  std::string text;
  detail::append_row(text += "ncols ", ' ', heights.shape[1]);
  detail::append_row(text += "nrows ", ' ', heights.shape[0]);
  detail::append_row(text += "xllcorner ", ' ', west);
  detail::append_row(text += "yllcorner ", ' ', south);
  detail::append_row(text += "cellsize ", ' ', pixel_size);
  detail::append_row(text += "NODATA_value ", ' ', missing);
  for (std::size_t i = 0; i < heights.values.size(); ++i) {
    detail::append_number(text, std::isnan(heights.values[i]) ? missing : heights.values[i]);
    text += (i + 1) % heights.shape[1] == 0 ? '\n' : ' ';
  }
  write_file(path, text);
}

}  // namespace quadriga::io
