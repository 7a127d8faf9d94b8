#include <map>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>

#include "job.hpp"

namespace quadriga::cli::delaunay {
namespace {

/// The mesh's vertices and constrained or open edges. As in Triangle, those take their segment's
/// marker, and what is on the boundary without one is marked 1.
io::PlanarDomain as_domain(const io::PlanarDomain& input, const Outcome& mesh) {
  io::PlanarDomain domain = input;
  domain.points = mesh.vertices, domain.attributes = mesh.attributes, domain.holes = mesh.holes;
  domain.markers.resize(mesh.vertices.shape[0]);
  domain.segments = {{0, 2}, {}}, domain.segment_markers = {};
  for (std::size_t c = 0; c < mesh.neighbours.size(); ++c) {
    const std::int32_t other = mesh.neighbours[c],
                       segment = mesh.segments.empty() ? -1 : mesh.segments[c];
    if (other >= 0 && (segment < 0 || static_cast<std::size_t>(other) < c / 3)) continue;
    std::int32_t marker =
        segment >= 0 && !input.segment_markers.empty() ? input.segment_markers[segment] : 0;
    if (marker == 0) marker = other < 0;
    ++domain.segments.shape[0];
    domain.segment_markers.push_back(marker);
    for (const std::size_t k : {1, 2}) {
      const std::int32_t end = mesh.triangles.values[c - c % 3 + (c + k) % 3];
      domain.segments.values.push_back(end);
      if (domain.markers[end] == 0) domain.markers[end] = marker;
    }
  }
  return domain;
}

/// With the first attribute as z.
io::Array<double> with_heights(const Outcome& mesh) {
  const std::int64_t count = mesh.vertices.shape[0], width = mesh.attributes.shape[1];
  if (width == 0) return mesh.vertices;
  io::Array<double> points{{count, 3}, {}};
  for (std::int64_t i = 0; i < count; ++i)
    points.values.insert(points.values.end(),
                         {mesh.vertices.values[2 * i], mesh.vertices.values[2 * i + 1],
                          mesh.attributes.values[width * i]});
  return points;
}

/// Gives each corner of a periodic mesh that is outside the box a vertex there.
void unroll(const Outcome& mesh, io::Array<double>& points, io::Array<std::int32_t>& triangles) {
  const std::int64_t width = points.shape[1];
  std::map<std::tuple<std::int32_t, int, int>, std::int32_t> copies;
  for (std::size_t c = 0; 2 * c < mesh.offsets.size(); ++c) {
    const auto x = mesh.offsets[2 * c], y = mesh.offsets[2 * c + 1];
    if (x == 0 && y == 0) continue;
    const std::int32_t vertex = triangles.values[c];
    const auto [copy, is_new] = copies.emplace(std::tuple(vertex, x, y), points.shape[0]);
    triangles.values[c] = copy->second;
    if (!is_new) continue;
    const double shift[3] = {x * (mesh.box.max_x - mesh.box.min_x),
                             y * (mesh.box.max_y - mesh.box.min_y), 0};
    for (std::int64_t k = 0; k < width; ++k)
      points.values.push_back(points.values[width * vertex + k] + shift[k]);
    ++points.shape[0];
  }
}

void write_triangles(const Flags& flags, const io::PlanarDomain& input, const Outcome& mesh) {
  const std::string format = io::extension(flags.output);
  if (format == "asc")
    return io::write_ascii_grid(flags.output, mesh.raster, mesh.box.min_x, mesh.box.min_y,
                                flags.pixel_size);
  if (format == "ele") {
    const std::vector<double>& of_region = input.region_attributes;
    std::vector<double> attributes(of_region.empty() ? 0 : mesh.regions.size());
    for (std::size_t t = 0; t < attributes.size(); ++t)
      attributes[t] = static_cast<std::size_t>(mesh.regions[t]) < of_region.size()
                          ? of_region[mesh.regions[t]]
                          : 0;
    return io::write_ele(flags.output, mesh.triangles, attributes, input.first_index);
  }
  io::Array<double> points = with_heights(mesh);
  io::Array<std::int32_t> triangles = mesh.triangles;
  if (format != "npy" && format != "csv") unroll(mesh, points, triangles);
  io::write_mesh(flags.output, points, triangles, mesh.regions);
}

void write_boundary(const std::string& path, const Outcome& mesh) {
  std::string text = "loop,vertex,x,y\n";
  for (std::size_t loop = 0; loop + 1 < mesh.loop_offsets.size(); ++loop) {
    for (std::int32_t i = mesh.loop_offsets[loop]; i < mesh.loop_offsets[loop + 1]; ++i) {
      const std::int64_t vertex = mesh.loop_vertices[i];
      io::detail::append_row(text, ',', loop, vertex, mesh.vertices.values[2 * vertex],
                             mesh.vertices.values[2 * vertex + 1]);
    }
  }
  io::write_file(path, text);
}

}  // namespace

void write_outputs(const Flags& flags, const Job& job, const Outcome& mesh) {
  const std::int64_t triangles = mesh.triangles.shape[0];
  if (!flags.output.empty()) write_triangles(flags, job.domain, mesh);
  if (io::extension(flags.vertices) == "npy") {
    io::write_npy(flags.vertices, mesh.vertices);
  } else if (!flags.vertices.empty()) {
    io::write_node(flags.vertices, as_domain(job.domain, mesh));
  }
  if (!flags.subsegments.empty()) io::write_poly(flags.subsegments, as_domain(job.domain, mesh));
  if (!flags.regions.empty())
    io::write_npy<std::int32_t>(flags.regions, {{triangles}, mesh.regions});
  if (!flags.offsets.empty())
    io::write_npy<std::int32_t>(flags.offsets,
                                {{triangles, 3, 2}, {mesh.offsets.begin(), mesh.offsets.end()}});
  if (!flags.boundary.empty()) write_boundary(flags.boundary, mesh);
}

}  // namespace quadriga::cli::delaunay
