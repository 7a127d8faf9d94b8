#include <cmath>
#include <quadriga/io/file.hpp>
#include <quadriga/io/table.hpp>
#include <quadriga/io/triangle_files.hpp>

namespace quadriga::io {
namespace {

using detail::append_row;

/// Appends numbered lines, each with its share of every table. A table may be empty.
template <class... Tables>
void append_records(std::string& text, const std::string& path, std::int64_t count, int first_index,
                    const Tables&... tables) {
  if (count > 0 && ((tables.size() % count != 0) || ...))
    quadriga::detail::fail(path, ": the arrays do not all have ", count, " rows");
  for (std::int64_t i = 0; i < count; ++i) {
    detail::append_number(text, i + first_index);
    const auto append_share = [&](const auto& table) {
      const std::size_t width = table.size() / count;
      for (std::size_t k = 0; k < width; ++k)
        detail::append_number(text += ' ', table[width * i + k]);
    };
    (append_share(tables), ...);
    text += '\n';
  }
}

std::vector<std::int32_t> counted_from(int first_index, std::vector<std::int32_t> indices) {
  for (std::int32_t& index : indices) index += first_index;
  return indices;
}

std::string vertices_as_text(const std::string& path, const PlanarDomain& domain) {
  std::string text;
  append_row(text, ' ', domain.points.shape[0], 2, domain.attributes.shape[1],
             int{!domain.markers.empty()});
  append_records(text, path, domain.points.shape[0], domain.first_index, domain.points.values,
                 domain.attributes.values, domain.markers);
  return text;
}

}  // namespace

void write_node(const std::string& path, const PlanarDomain& domain) {
  write_file(path, vertices_as_text(path, domain));
}

void write_poly(const std::string& path, const PlanarDomain& domain) {
  const int first = domain.first_index;
  std::string text = vertices_as_text(path, domain);
  append_row(text, ' ', domain.segments.shape[0], int{!domain.segment_markers.empty()});
  append_records(text, path, domain.segments.shape[0], first,
                 counted_from(first, domain.segments.values), domain.segment_markers);
  append_row(text, ' ', domain.holes.shape[0]);
  append_records(text, path, domain.holes.shape[0], first, domain.holes.values);
  if (const std::int64_t regions = domain.regions.shape[0]; regions > 0) {
    std::vector<double> attributes = domain.region_attributes, areas = domain.region_max_area;
    attributes.resize(regions), areas.resize(regions, HUGE_VAL);
    for (double& area : areas) area = std::isfinite(area) ? area : -1;
    append_row(text, ' ', regions);
    append_records(text, path, regions, first, domain.regions.values, attributes, areas);
  }
  write_file(path, text);
}

void write_ele(const std::string& path, const Array<std::int32_t>& triangles,
               const std::vector<double>& attributes, int first_index) {
  const auto count = static_cast<std::int64_t>(triangles.values.size() / 3);
  std::string text;
  append_row(text, ' ', count, 3, int{!attributes.empty()});
  append_records(text, path, count, first_index, counted_from(first_index, triangles.values),
                 attributes);
  write_file(path, text);
}

}  // namespace quadriga::io
