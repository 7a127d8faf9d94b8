// A mesh as Kokkos Kernels matrices. Link quadriga::sparse.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <quadriga/delaunay/mesh_source.hpp>

namespace quadriga {

/// n x n over the input points, with sorted rows.
template <class Space>
using MeshMatrix =
    KokkosSparse::CrsMatrix<double, std::int32_t, typename Space::device_type, void, std::int32_t>;

namespace detail::delaunay {

template <class Space>
MeshMatrix<Space> make_matrix(const Space& exec, MeshSource mesh, MatrixKind kind) {
  using Matrix = MeshMatrix<Space>;
  const std::string label = "quadriga::delaunay::matrix";
  const auto uninitialised = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label);
  const Index rows = mesh.point_count();
  const auto entries = static_cast<Index>(entry_count(mesh, kind));
  const typename Matrix::row_map_type::non_const_type row_begin(uninitialised, rows + 1);
  const typename Matrix::index_type columns(uninitialised, entries);
  const typename Matrix::values_type values(uninitialised, entries);
  Workspace<Space> workspace;
  const std::pair<Index, Index> used(0, fill_matrix(exec, mesh, kind, as_span(row_begin),
                                                    as_span(columns), as_span(values), workspace));
  exec.fence();
  return Matrix(label, rows, rows, used.second, Kokkos::subview(values, used), row_begin,
                Kokkos::subview(columns, used));
}

}  // namespace detail::delaunay

/// 1 for each pair of points that an edge joins. A duplicate's row is empty. Blocks.
template <class Space>
MeshMatrix<Space> vertex_adjacency(const Space& exec, const Mesh<Space>& mesh) {
  using namespace detail::delaunay;
  return make_matrix(exec, as_source(mesh), MatrixKind::adjacency);
}

/// The stiffness matrix of linear finite elements: -(cot a + cot b) / 2 for an edge with opposite
/// angles a and b, and rows that sum to 0. It is symmetric to the bit and positive semi-definite.
/// Slivers along the hull that exist only through rounding add nothing. Every row stores its
/// diagonal; a duplicate's is 0. Blocks.
template <class Space, class Points>
MeshMatrix<Space> cotangent_laplacian(const Space& exec, const Points& points,
                                      const Mesh<Space>& mesh) {
  using namespace detail::delaunay;
  return make_matrix(exec, as_source_with<Space>(mesh, points), MatrixKind::laplacian);
}

}  // namespace quadriga
