#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/triangle_files.hpp>

#include "numbered_lines.hpp"
#include "outline.hpp"

namespace quadriga::io {
namespace {

using detail::NumberedLines;

void require_end(NumberedLines& lines, const char* last) {
  if (lines.next())
    lines.fail("there is more after the last of the ", last, "; is their count too small?");
}

PlanarDomain read_vertices(NumberedLines& lines) {
  if (!lines.next()) lines.fail("the file is empty");
  const std::int64_t count = lines.count("the number of vertices", 4);
  if (const int dimension = lines.get(1, "the dimension", 2); dimension != 2)
    lines.fail("the dimension is ", dimension, ", but must be 2");
  const std::size_t attributes = lines.get<std::uint16_t>(2, "the number of attributes", 0);
  const bool has_markers = lines.get(3, "the number of markers", 0) != 0;
  PlanarDomain domain;
  domain.points.shape[0] = count;
  domain.attributes.shape = {count, static_cast<std::int64_t>(attributes)};
  for (std::int64_t i = 0; i < count; ++i) {
    lines.next_record("vertices", i, count, 3 + attributes);
    const auto number = lines.get<std::int32_t>(0, "a vertex's number");
    if (i == 0) domain.first_index = number == 1;
    if (number != i + domain.first_index)
      lines.fail("expected vertex ", i + domain.first_index, ", but found ", number,
                 "; they count up from 0 or 1");
    for (std::size_t k = 1; k < 3 + attributes; ++k)
      (k < 3 ? domain.points : domain.attributes)
          .values.push_back(lines.get<double>(k, "a finite number"));
    if (has_markers) domain.markers.push_back(lines.get(3 + attributes, "a whole marker", 0));
  }
  return domain;
}

std::int32_t vertex_at(const NumberedLines& lines, std::size_t field, const PlanarDomain& domain) {
  const auto number = lines.get<std::int32_t>(field, "a vertex's number");
  if (number < domain.first_index || number - domain.first_index >= domain.points.shape[0])
    lines.fail("there is no vertex ", number, "; there are ", domain.points.shape[0], ", from ",
               domain.first_index, " on");
  return number - domain.first_index;
}

void read_segments(NumberedLines& lines, PlanarDomain& domain) {
  if (!lines.next()) lines.fail("the file ends before its segments");
  const std::int64_t count = domain.segments.shape[0] = lines.count("the number of segments", 2);
  const bool has_markers = lines.get(1, "the number of markers", 0) != 0;
  for (std::int64_t i = 0; i < count; ++i) {
    lines.next_record("segments", i, count, 3);
    for (const std::size_t field : {1, 2})
      domain.segments.values.push_back(vertex_at(lines, field, domain));
    if (has_markers) domain.segment_markers.push_back(lines.get(3, "a whole marker", 0));
  }
}

void read_seeds(NumberedLines& lines, PlanarDomain& domain) {
  const auto read_seed = [&](const char* what, std::int64_t i, Array<double>& seeds) {
    lines.next_record(what, i, seeds.shape[0], 3);
    for (const std::size_t field : {1, 2})
      seeds.values.push_back(lines.get<double>(field, "a finite number"));
  };
  if (!lines.next()) lines.fail("the file ends before its number of holes; write 0 for none");
  domain.holes.shape[0] = lines.count("the number of holes", 1);
  for (std::int64_t i = 0; i < domain.holes.shape[0]; ++i) read_seed("holes", i, domain.holes);
  if (!lines.next()) return;
  domain.regions.shape[0] = lines.count("the number of regions", 1);
  for (std::int64_t i = 0; i < domain.regions.shape[0]; ++i) {
    read_seed("regions", i, domain.regions);
    // One number serves as both, as it does in Triangle.
    const double attribute = lines.get(3, "a finite number", 0.0),
                 area = lines.get(4, "a finite number", attribute);
    domain.region_attributes.push_back(attribute);
    domain.region_max_area.push_back(area > 0 ? area : HUGE_VAL);
  }
  require_end(lines, "regions");
}

/// The file of the same name with another extension. It is compressed if that exists, and `path`
/// is.
std::string beside(const std::string& path, const char* other) {
  std::filesystem::path name = path;
  if (is_gzip_name(path)) name.replace_extension();
  const std::string plain = name.replace_extension(other).string();
  return is_gzip_name(path) && std::filesystem::exists(plain + ".gz") ? plain + ".gz" : plain;
}

PlanarDomain read_node(const std::string& path) {
  const std::string bytes = read_file(path);
  NumberedLines lines(bytes, path);
  PlanarDomain domain = read_vertices(lines);
  if (domain.points.shape[0] == 0) lines.fail("there are no vertices");
  require_end(lines, "vertices");
  return domain;
}

PlanarDomain read_poly(std::string_view bytes, const std::string& path, bool may_look_beside) {
  NumberedLines lines(bytes, path);
  PlanarDomain domain = read_vertices(lines);
  if (domain.points.shape[0] == 0) {
    if (!may_look_beside) lines.fail("there are no vertices");
    domain = read_node(beside(path, "node"));
  }
  read_segments(lines, domain);
  read_seeds(lines, domain);
  return domain;
}

PlanarDomain read_ele(const std::string& path) {
  const std::string bytes = read_file(path), poly = beside(path, "poly");
  PlanarDomain domain = read_node(beside(path, "node"));
  if (std::filesystem::exists(poly)) {
    PlanarDomain bounded = read_poly(read_file(poly), poly, true);
    const std::vector<double>&some = bounded.points.values, &all = domain.points.values;
    if (some.size() > all.size() || !std::equal(some.begin(), some.end(), all.begin()))
      quadriga::detail::fail(poly, ": its vertices are not the first of those of ", path);
    domain.segments = std::move(bounded.segments),
    domain.segment_markers = std::move(bounded.segment_markers);
  }
  NumberedLines lines(bytes, path);
  if (!lines.next()) lines.fail("the file is empty");
  const std::int64_t count = lines.count("the number of triangles", 3);
  if (const int corners = lines.get(1, "the nodes of a triangle", 3); corners != 3)
    lines.fail("a triangle has ", corners, " nodes, but only those of 3 are read");
  const bool has_attributes = lines.get(2, "the number of attributes", 0) > 0;
  std::vector<std::int32_t> triangles;
  std::vector<double> attributes;
  for (std::int64_t i = 0; i < count; ++i) {
    lines.next_record("triangles", i, count, 4 + has_attributes);
    for (const std::size_t field : {1, 2, 3}) triangles.push_back(vertex_at(lines, field, domain));
    if (has_attributes) attributes.push_back(lines.get<double>(4, "a finite number"));
  }
  require_end(lines, "triangles");
  detail::add_outline(domain, triangles, attributes);
  return domain;
}

}  // namespace

PlanarDomain parse_poly(std::string_view bytes, const std::string& file_name) {
  return read_poly(bytes, file_name, false);
}

PlanarDomain read_triangle_file(const std::string& path) {
  const std::string type = extension(path);
  if (type == "node") return read_node(path);
  if (type == "ele") return read_ele(path);
  if (type != "poly") quadriga::detail::fail(path, ": the extension must be poly, node or ele");
  return read_poly(read_file(path), path, true);
}

}  // namespace quadriga::io
