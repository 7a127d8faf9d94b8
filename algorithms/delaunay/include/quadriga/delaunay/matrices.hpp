// The compiled half of quadriga/sparse/delaunay.hpp, which needs no Kokkos Kernels.
#pragma once

#include <quadriga/delaunay/mesh_source.hpp>

namespace quadriga::detail::delaunay {

inline std::int64_t edge_count(MeshSource mesh) {
  if (mesh.triangles.size > 0) return (mesh.triangles.size + mesh.hull.size) / 2;
  return mesh.hull.size > 0 ? mesh.hull.size - 1 : 0;
}

enum class MatrixKind { adjacency, laplacian };

inline std::int64_t entry_count(MeshSource mesh, MatrixKind kind) {
  return 2 * edge_count(mesh) + (kind == MatrixKind::laplacian ? mesh.point_count() : 0);
}

template <class Space>
void fill_matrix(const Space& exec, MeshSource mesh, MatrixKind kind, Span<Index> row_begin,
                 Span<Index> columns, Span<double> values, Workspace<Space>& workspace);

}  // namespace quadriga::detail::delaunay
