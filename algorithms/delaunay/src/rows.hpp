// What the calls that fill a Mesh share.
#pragma once

#include <quadriga/delaunay/mesh.hpp>
#include <quadriga/delaunay/point_source.hpp>

namespace quadriga::detail::delaunay {

/// The rows of each member. Those that do not apply have 0.
struct MeshSizes {
  std::int64_t points = 0, triangles = 0;
  std::int64_t vertices = 0, labelled_triangles = 0, new_vertices = 0, poor_triangles = 0;
  std::int64_t periodic_triangles = 0, hull = 0;
};

/// Makes `mesh` a plain one, whose members are not yet written. If a supplied array is too short,
/// it throws and leaves the mesh as it was.
template <class Space>
void resize(const Space& exec, Mesh<Space>& mesh, const MeshSizes& sizes);

/// Gives a plain mesh a copy of its points as `vertices`.
template <class Space>
void keep_vertices(const Space& exec, PointSource points, Mesh<Space>& mesh);

/// Fills `poor_triangles`, which has its size, from a flag for each row.
template <class Space>
void list_poor_triangles(const Space& exec, Span<const std::uint8_t> is_poor, Mesh<Space>& mesh,
                         Workspace<Space>& workspace);

/// Puts a finished mesh into canonical order.
template <class Space>
void sort_rows(const Space& exec, Mesh<Space>& mesh, Workspace<Space>& workspace);

}  // namespace quadriga::detail::delaunay
