#pragma once

#include <quadriga/delaunay.hpp>

#include "checker.hpp"
#include "point_clouds.hpp"
#include "spaces.hpp"

namespace quadriga::test {

using support::planar_points;

template <class Space>
auto upload_points(const Space& exec, const std::vector<double>& xy) {
  return upload(exec, xy, xy.size() / 2, 2);
}

/// A grid of side x side points on a unit square, turned and then shifted.
template <class Real = double>
std::vector<Real> turned_square(int side, double angle, double shift = 0) {
  std::vector<Real> xy;
  const auto c = static_cast<Real>(std::cos(angle)), s = static_cast<Real>(std::sin(angle));
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const Real u = Real(i % side) / Real(side - 1), v = Real(row) / Real(side - 1);
    xy.insert(xy.end(), {c * u - s * v + Real(shift), s * u + c * v + Real(shift)});
  }
  return xy;
}

template <class Space>
HostMesh download_mesh(const Space& exec, const Mesh<Space>& mesh) {
  return {download(exec, mesh.triangles), download(exec, mesh.neighbours),
          download(exec, mesh.hull),      download(exec, mesh.first_occurrence),
          download(exec, mesh.segments),  download(exec, mesh.regions),
          download(exec, mesh.sources),   download(exec, mesh.poor_triangles),
          download(exec, mesh.vertices),  download(exec, mesh.offsets)};
}

/// The mesh that make(exec) gives, once it has come out the same on every space.
template <class Make>
HostMesh agreed_mesh(const Make& make) {
  std::optional<HostMesh> agreed;
  on_each_space([&](auto exec) {
    const HostMesh result = download_mesh(exec, make(exec));
    if (!agreed) agreed = result;
    REQUIRE((result == *agreed));
  });
  return *agreed;
}

inline HostMesh agreed_mesh(const std::vector<double>& xy, const TriangulationOptions& options) {
  return agreed_mesh(
      [&](auto exec) { return triangulate(exec, upload_points(exec, xy), options); });
}

}  // namespace quadriga::test
