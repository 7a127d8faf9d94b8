// Whether triangles overlap. If they do not, they are all in the constrained triangulation of their
// own edges, each once.
#pragma once

#include <quadriga/detail/first_fault.hpp>

#include "../validate_stages.hpp"
#include "insert_segments.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
bool find_overlap(const Space& exec, MeshSource source, Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto parts = take<Subsegment>(scratch, source.triangles.size);
  for_each(
      "quadriga::delaunay::validate::edges", exec, parts.size, KOKKOS_LAMBDA(Index c) {
        parts[c] = {source.triangles[c], source.vertex(c / 3, c % 3 + 1), c};
      });
  const Plan plan = make_plan(source.point_count(), 0);
  const Triangulation whole =
      run_stages(exec, source.points, plan, LentArrays::borrow(scratch, plan.points), scratch);
  const TraceableMesh mesh = make_traceable(exec, whole, scratch);
  const Span<const Index> vertex_of = find_vertices(exec, whole, scratch);
  if (insert_segments(exec, mesh, vertex_of, parts, scratch).size > 0) return true;
  return static_cast<bool>(find_fault(
      "quadriga::delaunay::validate::overlap", exec, source.triangle_count(),
      KOKKOS_LAMBDA(Index t) {
        const auto vertex = [&](int k) { return vertex_of[source.vertex(t, k)]; };
        Index edge = mesh.find_edge(vertex(0), vertex(1));
        if (edge != none && mesh.origin(edge) != vertex(0)) edge = mesh.twin(edge);
        constexpr Index seen = -1;
        return edge == none || mesh.apex(edge) != vertex(2) ||
               Atomic<Space>::min(&mesh.claim_on(triangle_of(edge)), seen) == seen;
      }));
}

}  // namespace quadriga::detail::delaunay
