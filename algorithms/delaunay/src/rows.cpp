#include "rows.hpp"

#include <quadriga/delaunay/mesh_source.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/sort.hpp>

namespace quadriga::detail::delaunay {

template <class Space>
void resize(const Space& exec, Mesh<Space>& mesh, const MeshSizes& sizes) {
  const auto each_member = [&](const auto& visit) {
    visit(mesh.first_occurrence, "quadriga::delaunay::first_occurrence", sizes.points);
    visit(mesh.triangles, "quadriga::delaunay::triangles", sizes.triangles);
    visit(mesh.neighbours, "quadriga::delaunay::neighbours", sizes.triangles);
    visit(mesh.hull, "quadriga::delaunay::hull", sizes.hull);
    visit(mesh.vertices, "quadriga::delaunay::vertices", sizes.vertices);
    visit(mesh.segments, "quadriga::delaunay::segments", sizes.labelled_triangles);
    visit(mesh.regions, "quadriga::delaunay::regions", sizes.labelled_triangles);
    visit(mesh.sources, "quadriga::delaunay::sources", sizes.new_vertices);
    visit(mesh.poor_triangles, "quadriga::delaunay::poor_triangles", sizes.poor_triangles);
    visit(mesh.offsets, "quadriga::delaunay::offsets", sizes.periodic_triangles);
  };
  each_member([&](auto& view, const char* label, std::int64_t rows) {
    // Only a supplied array can fail, and fitting one allocates nothing and writes nothing.
    if (!mesh.storage.supplied_for(view)) return;
    const auto old = view;
    mesh.storage.fit(exec, view, label, rows);
    view = old;
  });
  each_member([&](auto& view, const char* label, std::int64_t rows) {
    if (rows > 0 || view.extent(0) > 0) mesh.storage.fit(exec, view, label, rows);
  });
  mesh.kind = MeshKind::delaunay;
  mesh.periodicity = {{}, false, false};
}

template <class Space>
void keep_vertices(const Space& exec, PointSource points, Mesh<Space>& mesh) {
  mesh.storage.fit(exec, mesh.vertices, "quadriga::delaunay::vertices", points.size());
  const Span<double> xy = as_span(mesh.vertices);
  for_each(
      "quadriga::delaunay::extract::vertices", exec, points.size(),
      KOKKOS_LAMBDA(Index i) { xy[2 * i] = points[i].x, xy[2 * i + 1] = points[i].y; });
}

template <class Space>
void list_poor_triangles(const Space& exec, Span<const std::uint8_t> is_poor, Mesh<Space>& mesh,
                         Workspace<Space>& workspace) {
  const Span<Index> list = as_span(mesh.poor_triangles);
  if (list.size == 0) return;
  Scratch scratch(exec, workspace);
  const BitSet poor = select(
      "quadriga::delaunay::extract::poor", exec, is_poor.size,
      KOKKOS_LAMBDA(Index t) { return is_poor[t]; }, scratch);
  for_each_member(
      "quadriga::delaunay::extract::poor", exec, poor,
      KOKKOS_LAMBDA(std::int64_t t, Index i) { list[i] = static_cast<Index>(t); });
}

/// Moves the `Width` entries of each corner, or the one of each row, to their new places. Row r
/// starts at the old corner first_corners[r].
template <int Width, class Space, class T>
void permute(const Space& exec, Span<T> array, Span<const Index> first_corners,
             Workspace<Space>& workspace) {
  if (array.size == 0) return;
  Scratch scratch(exec, workspace);
  const auto old = take<T>(scratch, array.size);
  copy("quadriga::delaunay::canonical::copy", exec, old, array.data);
  for_each(
      "quadriga::delaunay::canonical::move", exec, first_corners.size, KOKKOS_LAMBDA(Index row) {
        const std::int64_t t = first_corners[row] / 3;
        if (Width == 0) array[row] = old[t];
        for (int i = 0; i < 3 * Width; ++i)
          array[std::int64_t{3} * Width * row + i] =
              old[Width * (3 * t + (first_corners[row] + i / max(Width, 1)) % 3) +
                  i % max(Width, 1)];
      });
}

/// A periodic mesh of few points has rows of equal vertices. Their offsets tell them apart.
QUADRIGA_INLINE std::uint64_t corner_key(const MeshSource& mesh, Index corner, int bits) {
  const Index second = MeshSource::corner(corner / 3, corner % 3 + 1);
  const std::uint64_t key = std::uint64_t(mesh.triangles[corner]) << bits | mesh.triangles[second];
  if (!mesh.is_periodic()) return key;
  const Offset step = mesh.offset(second) - mesh.offset(corner);
  return key << 4 | (step.x + 1) << 2 | (step.y + 1);
}

template <class Space>
void sort_rows(const Space& exec, Mesh<Space>& mesh, Workspace<Space>& workspace) {
  const MeshSource source = as_source(mesh);
  const Index rows = source.triangle_count();
  const int bits = bit_width(source.point_count());
  Scratch scratch(exec, workspace);
  auto order = take_key_values<std::uint64_t>(scratch, rows),
       spare = take_key_values<std::uint64_t>(scratch, rows);
  for_each(
      "quadriga::delaunay::canonical::keys", exec, rows, KOKKOS_LAMBDA(Index t) {
        order.keys[t] = UINT64_MAX;
        for (Index corner = 3 * t; corner < 3 * t + 3; ++corner) {
          if (const std::uint64_t key = corner_key(source, corner, bits); key < order.keys[t])
            order.keys[t] = key, order.values[t] = corner;
        }
      });
  sort_pairs(exec, order, spare, 0, 2 * bits + 4 * source.is_periodic(), workspace);
  permute<1>(exec, as_span(mesh.triangles), order.values, workspace);
  permute<1>(exec, as_span(mesh.neighbours), order.values, workspace);
  permute<1>(exec, as_span(mesh.segments), order.values, workspace);
  permute<0>(exec, as_span(mesh.regions), order.values, workspace);
  permute<2>(exec, as_span(mesh.offsets), order.values, workspace);

  const Span<Index> new_row = spare.values, neighbours = as_span(mesh.neighbours),
                    poor = as_span(mesh.poor_triangles);
  const auto is_poor = take<std::uint8_t>(scratch, rows);
  for_each(
      "quadriga::delaunay::canonical::rows", exec, rows,
      KOKKOS_LAMBDA(Index row) { new_row[order.values[row] / 3] = row, is_poor[row] = 0; });
  for_each(
      "quadriga::delaunay::canonical::renumber", exec, neighbours.size, KOKKOS_LAMBDA(Index i) {
        if (neighbours[i] >= 0) neighbours[i] = new_row[neighbours[i]];
        if (i < poor.size) is_poor[new_row[poor[i]]] = 1;
      });
  list_poor_triangles(exec, Span<const std::uint8_t>(is_poor), mesh, workspace);
}

QUADRIGA_COMPILE_FUNCTION(resize)
QUADRIGA_COMPILE_FUNCTION(keep_vertices)
QUADRIGA_COMPILE_FUNCTION(list_poor_triangles)
QUADRIGA_COMPILE_FUNCTION(sort_rows)

}  // namespace quadriga::detail::delaunay
