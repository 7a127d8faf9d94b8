// Meshing a domain on every space, and measuring the result.
#pragma once

#include <array>

#include "meshes.hpp"
#include "planar_domains.hpp"

namespace quadriga::test {

using io::PlanarDomain;

inline PlanarDomain domain_of(const std::vector<double>& xy,
                              const std::vector<std::int32_t>& segments) {
  PlanarDomain domain;
  domain.points = {{static_cast<std::int64_t>(xy.size() / 2), 2}, xy};
  domain.segments = {{static_cast<std::int64_t>(segments.size() / 2), 2}, segments};
  return domain;
}

template <class Space>
Constraints<Space> constraints_of(const Space& exec, const PlanarDomain& domain, Cover cover,
                                  Quality quality = {}) {
  Constraints<Space> constraints;
  constraints.segments = upload(exec, domain.segments.values, domain.segments.values.size() / 2, 2);
  constraints.holes = upload_points(exec, domain.holes.values);
  constraints.regions = upload_points(exec, domain.regions.values);
  constraints.region_max_area = upload(exec, domain.region_max_area);
  constraints.cover = cover, constraints.quality = quality;
  return constraints;
}

template <class Space>
Mesh<Space> mesh_of(const Space& exec, const PlanarDomain& domain, Cover cover,
                    Quality quality = {}, const TriangulationOptions& options = {}) {
  return triangulate_constrained(exec, upload_points(exec, domain.points.values),
                                 constraints_of(exec, domain, cover, quality), options);
}

/// The same on every space, and constrained Delaunay both by the checker and by `validate`.
inline HostMesh checked_mesh(const PlanarDomain& domain, Cover cover, Quality quality = {},
                             const TriangulationOptions& options = {}) {
  HostMesh agreed = agreed_mesh([&](auto exec) {
    auto mesh = mesh_of(exec, domain, cover, quality, options);
    CHECK(validate(exec, mesh.vertices, mesh).fault.empty());
    return mesh;
  });
  const std::string fault = check_edges(agreed.vertices, agreed).fault;
  INFO(fault);
  CHECK(fault.empty());
  return agreed;
}

struct Corners {
  std::array<double, 3> x{}, y{};

  Corners(const HostMesh& mesh, std::size_t t, const std::array<double, 2>& periods = {}) {
    for (std::size_t k = 0, c = 3 * t; k < 3; ++k, ++c) {
      x[k] = mesh.vertices[2 * mesh.triangles[c]] +
             (mesh.offsets.empty() ? 0 : mesh.offsets[2 * c] * periods[0]);
      y[k] = mesh.vertices[2 * mesh.triangles[c] + 1] +
             (mesh.offsets.empty() ? 0 : mesh.offsets[2 * c + 1] * periods[1]);
    }
  }

  double area() const {
    return ((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2;
  }
  double side(int k) const {
    return std::hypot(x[(k + 1) % 3] - x[(k + 2) % 3], y[(k + 1) % 3] - y[(k + 2) % 3]);
  }
  double longest_side() const { return std::max({side(0), side(1), side(2)}); }
  double circumradius() const { return side(0) * side(1) * side(2) / (4 * area()); }
  double least_degrees() const {
    return std::asin(std::min({side(0), side(1), side(2)}) / (2 * circumradius())) * 180 / M_PI;
  }
};

inline double area_of(const HostMesh& mesh, std::optional<int> region = {}) {
  double sum = 0;
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    if (!region || mesh.regions[t] == *region) sum += Corners(mesh, t).area();
  }
  return sum;
}

/// The triangles by their corners' coordinates, in an order of their own.
inline std::vector<std::array<std::pair<double, double>, 3>> shapes_of(const HostMesh& mesh) {
  std::vector<std::array<std::pair<double, double>, 3>> shapes(mesh.size());
  for (std::size_t t = 0; t < mesh.size(); ++t) {
    const Corners own(mesh, t);
    for (int k = 0; k < 3; ++k) shapes[t][k] = {own.x[k], own.y[k]};
    std::sort(shapes[t].begin(), shapes[t].end());
  }
  std::sort(shapes.begin(), shapes.end());
  return shapes;
}

inline std::optional<PlanarDomain> real_domain(const std::string& name) {
  const auto path = data_file("delaunay/constraints/" + name + ".poly.gz");
  return path ? std::optional(io::read_triangle_file(*path)) : std::nullopt;
}

}  // namespace quadriga::test
