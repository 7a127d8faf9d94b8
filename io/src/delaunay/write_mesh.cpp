#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>

namespace quadriga::io {
namespace {

using detail::append_row;
using quadriga::detail::fail;
using Indices = std::vector<std::int32_t>;

void append_vertices(std::string& text, const char* prefix, const Array<double>& points) {
  for (auto p = points.values.begin(); p != points.values.end(); p += points.shape[1])
    append_row(text += prefix, ' ', p[0], p[1], points.shape[1] == 3 ? p[2] : 0);
}

void append_faces(std::string& text, const char* prefix, char delimiter, const Indices& v,
                  int base) {
  for (std::size_t i = 0; i < v.size(); i += 3)
    append_row(text += prefix, delimiter, v[i] + base, v[i + 1] + base, v[i + 2] + base);
}

std::string as_text(const std::string& format, const Array<double>& vertices,
                    const Indices& triangles) {
  const std::string points = std::to_string(vertices.shape[0]);
  const std::string faces = std::to_string(triangles.size() / 3);
  std::string text;
  if (format == "csv") {
    append_faces(text = "a,b,c\n", "", ',', triangles, 0);
  } else if (format == "obj") {
    append_vertices(text, "v ", vertices);
    append_faces(text, "f ", ' ', triangles, 1);
  } else if (format == "ply") {
    text = "ply\nformat ascii 1.0\nelement vertex " + points +
           "\nproperty double x\nproperty double y\nproperty double z\nelement face " + faces +
           "\nproperty list uchar int vertex_indices\nend_header\n";
    append_vertices(text, "", vertices);
    append_faces(text, "3 ", ' ', triangles, 0);
  } else {
    text = "# vtk DataFile Version 3.0\nDelaunay triangulation\nASCII\nDATASET POLYDATA\nPOINTS " +
           points + " double\n";
    append_vertices(text, "", vertices);
    text += "POLYGONS " + faces + " " + std::to_string(triangles.size() / 3 * 4) + "\n";
    append_faces(text, "3 ", ' ', triangles, 0);
  }
  return text;
}

/// Anti-aliased edges and vertices, dark on white, with y up.
Array<std::uint8_t> as_picture(const Array<double>& points, const Indices& triangles) {
  std::vector<double> xy;
  for (auto p = points.values.begin(); p != points.values.end(); p += points.shape[1])
    xy.insert(xy.end(), p, p + 2);
  constexpr double longer_side = 1200, margin = 4;
  double low[2] = {}, high[2] = {};
  for (std::size_t i = 0; i < xy.size(); ++i) {
    low[i % 2] = i < 2 ? xy[i] : std::min(low[i % 2], xy[i]);
    high[i % 2] = i < 2 ? xy[i] : std::max(high[i % 2], xy[i]);
  }
  const double extent = std::max(high[0] - low[0], high[1] - low[1]);
  const double scale = extent > 0 ? (longer_side - 2 * margin) / extent : 1;
  const std::int64_t width = std::lround((high[0] - low[0]) * scale + 2 * margin);
  const std::int64_t height = std::lround((high[1] - low[1]) * scale + 2 * margin);
  std::vector<float> ink(width * height);
  const auto draw = [&](std::size_t a, std::size_t b) {
    const double x0 = margin + (xy[2 * a] - low[0]) * scale;
    const double y0 = margin + (high[1] - xy[2 * a + 1]) * scale;
    const double dx = (xy[2 * b] - xy[2 * a]) * scale, dy = (xy[2 * a + 1] - xy[2 * b + 1]) * scale;
    const double length = std::hypot(dx, dy);
    const int steps = 1 + static_cast<int>(2 * length);
    const double amount = a == b ? 1 : 0.5 * length / steps;
    for (int step = 0; step < steps; ++step) {
      const double x = x0 + dx * (step + 0.5) / steps, y = y0 + dy * (step + 0.5) / steps;
      for (int corner = 0; corner < 4; ++corner) {
        const int column = static_cast<int>(x) + corner % 2, row = static_cast<int>(y) + corner / 2;
        ink[row * width + column] +=
            amount * (1 - std::fabs(x - column)) * (1 - std::fabs(y - row));
      }
    }
  };
  for (std::size_t i = 0; i < xy.size() / 2; ++i) draw(i, i);
  for (std::size_t i = 0; i < triangles.size(); ++i)
    draw(triangles[i], triangles[i % 3 == 2 ? i - 2 : i + 1]);
  Array<std::uint8_t> picture{{height, width}, {}};
  for (const float amount : ink) picture.values.push_back(255 * std::exp(-amount));
  return picture;
}

}  // namespace

void write_mesh(const std::string& path, const Array<double>& points,
                const Array<std::int32_t>& triangles, const std::vector<std::int32_t>& regions) {
  const auto& shape = points.shape;
  if (shape.size() != 2 || shape[1] < 2 || shape[1] > 3 ||
      static_cast<std::size_t>(shape[0] * shape[1]) != points.values.size() ||
      triangles.values.size() % 3 != 0)
    fail(path, ": expected (n, 2) or (n, 3) points and (t, 3) triangles");
  for (std::size_t i = 0; i < points.values.size(); ++i) {
    if (!(std::fabs(points.values[i]) < 1e300))
      fail(path, ": point ", i / shape[1], " has the coordinate ", points.values[i]);
  }
  for (const std::int32_t vertex : triangles.values) {
    if (vertex < 0 || vertex >= shape[0]) fail(path, ": there is no point ", vertex);
  }
  const std::string format = extension(path);
  if (format == "npy") return write_npy(path, triangles);
  if (format == "png") return write_png(path, as_picture(points, triangles.values));
  if (format != "csv" && format != "obj" && format != "ply" && format != "vtk")
    fail(path, ": the extension must be npy, csv, ply, obj, vtk or png");
  std::string text = as_text(format, points, triangles.values);
  if (format == "vtk" && !regions.empty()) {
    if (3 * regions.size() != triangles.values.size())
      fail(path, ": expected a region for each triangle");
    text += "CELL_DATA " + std::to_string(regions.size()) +
            "\nSCALARS region int 1\nLOOKUP_TABLE default\n";
    for (const std::int32_t region : regions) append_row(text, ' ', region);
  }
  write_file(path, text);
}

}  // namespace quadriga::io
