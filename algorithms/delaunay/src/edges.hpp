// The edges as a list, and as the rows of a matrix.
#pragma once

#include <quadriga/delaunay/edges.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/sort.hpp>

#include "slivers.hpp"
#include "stars.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
void list_edges(const Space& exec, MeshSource mesh, MeshEdges<Space>& edges,
                Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::edges");
  require_apart(edges.storage, mesh);
  edges.storage.fit(exec, edges.vertices, "quadriga::delaunay::edges", edge_count(mesh));
  const auto pairs = as_span(edges.vertices);
  const Index count = mesh.triangle_count();
  for_each(
      "quadriga::delaunay::edges::chain", exec, count == 0 ? edge_count(mesh) : 0,
      KOKKOS_LAMBDA(Index e) {
        pairs[2 * e] = min(mesh.hull[e], mesh.hull[e + 1]);
        pairs[2 * e + 1] = max(mesh.hull[e], mesh.hull[e + 1]);
      });
  Scratch scratch(exec, workspace);
  const auto first = take<Index>(scratch, count);
  for_each(
      "quadriga::delaunay::edges::count", exec, count, KOKKOS_LAMBDA(Index t) {
        first[t] = (mesh.across(t, 0) < t) + (mesh.across(t, 1) < t) + (mesh.across(t, 2) < t);
      });
  exclusive_scan(exec, first, workspace);
  for_each(
      "quadriga::delaunay::edges::write", exec, count, KOKKOS_LAMBDA(Index t) {
        for (Index k = 0, e = first[t]; k < 3; ++k) {
          if (mesh.across(t, k) > t) continue;
          pairs[2 * e] = min(mesh.vertex(t, k + 1), mesh.vertex(t, k + 2));
          pairs[2 * e++ + 1] = max(mesh.vertex(t, k + 1), mesh.vertex(t, k + 2));
        }
      });
}

template <class Space>
void fill_matrix(const Space& exec, MeshSource mesh, MatrixKind kind, Span<Index> row_begin,
                 Span<Index> columns, Span<double> values, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::matrix");
  const Index n = mesh.point_count();
  const bool laplacian = kind == MatrixKind::laplacian;
  Scratch scratch(exec, workspace);
  const Stars stars = build_stars(exec, mesh, scratch);
  const HullSlivers slivers = laplacian ? find_hull_slivers(exec, mesh, scratch) : HullSlivers{};
  // The pattern is symmetric, so a stable sort by column lists each row in order.
  auto entries = take_key_values<std::uint32_t>(scratch, columns.size);
  auto spare = take_key_values<std::uint32_t>(scratch, columns.size);
  for_each(
      "quadriga::delaunay::matrix::entries", exec, n + 1, KOKKOS_LAMBDA(Index v) {
        Index entry = row_begin[v] = stars.begin[v] + (laplacian ? v : 0);
        if (v == n) return;
        double diagonal = 0;
        for (Index s = stars.begin[v]; s < stars.begin[v + 1]; ++s, ++entry) {
          const Index to = stars.spokes[s].to;
          const auto half = [&](Index t) {
            return t < 0 || slivers.include(t) ? 0 : opposite_cotangent(mesh, t, v, to) / 2;
          };
          const double weight = laplacian ? half(stars.left(s)) + half(stars.right(v, s)) : -1;
          diagonal += weight;
          entries.keys[entry] = to, entries.values[entry] = entry;
          columns[entry] = v, values[entry] = -weight;
        }
        if (!laplacian) return;
        entries.keys[entry] = v, entries.values[entry] = entry;
        columns[entry] = v, values[entry] = diagonal;
      });
  sort_pairs(exec, entries, spare, 0, bit_width(n), workspace);
  const auto sorted_values = take<double>(scratch, values.size);
  for_each(
      "quadriga::delaunay::matrix::gather", exec, columns.size, KOKKOS_LAMBDA(Index e) {
        spare.values[e] = columns[entries.values[e]];
        sorted_values[e] = values[entries.values[e]];
      });
  for_each(
      "quadriga::delaunay::matrix::write", exec, columns.size, KOKKOS_LAMBDA(Index e) {
        columns[e] = spare.values[e];
        values[e] = sorted_values[e];
      });
}

}  // namespace quadriga::detail::delaunay
