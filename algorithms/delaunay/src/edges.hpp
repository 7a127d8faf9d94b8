// The edges as a list.
#pragma once

#include <quadriga/delaunay/edges.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>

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

}  // namespace quadriga::detail::delaunay
