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

template <class Space>
HostMesh download_mesh(const Space& exec, const Mesh<Space>& mesh) {
  return {download(exec, mesh.triangles), download(exec, mesh.neighbours),
          download(exec, mesh.hull), download(exec, mesh.first_occurrence)};
}

}  // namespace quadriga::test
