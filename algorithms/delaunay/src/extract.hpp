// From half-edges to the Mesh: ghosts are dropped and vertices get their input indices back.
#pragma once

#include <quadriga/detail/scan.hpp>

#include "half_edges.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE Index used_places(const Status& status) { return 2 * status.distinct_points - 2; }

/// Counts the real triangles before each place, and completes the status. A CPU finds the ghosts
/// by walking the hull, which spares it a pass over the mesh.
template <class Space>
void rank_triangles(const Space& exec, Strategy strategy, HalfEdges mesh, Status* status,
                    Span<Index> rank, Workspace<Space>& workspace) {
  for_each(
      "quadriga::delaunay::extract::flag", exec, rank.size, KOKKOS_LAMBDA(Index t) {
        rank[t] = t < used_places(*status) && !(strategy.for_many_threads && mesh.is_ghost(t));
      });
  for_each(
      "quadriga::delaunay::extract::ghosts", exec, strategy.for_many_threads ? 0 : 1,
      KOKKOS_LAMBDA(Index) {
        if (status->hull_start == none) return;
        for (Index edge = status->hull_start; rank[triangle_of(edge)] == 1;
             edge = mesh.twin(next(edge)))
          rank[triangle_of(edge)] = 0;
      });
  exclusive_scan(exec, rank, workspace);
  for_each(
      "quadriga::delaunay::extract::count", exec, 1,
      KOKKOS_LAMBDA(Index) { status->triangles = rank[rank.size - 1]; });
}

template <class Space>
void write_triangles(const Space& exec, HalfEdges mesh, Index places, Span<const Index> rank,
                     Span<const Index> input_index, Span<Index> triangles, Span<Index> neighbours) {
  for_each(
      "quadriga::delaunay::extract::triangles", exec, places, KOKKOS_LAMBDA(Index t) {
        const Index row = rank[t];
        if (rank[t + 1] == row) return;
        const Triangle triangle = mesh.triangles[t];
        QUADRIGA_UNROLL
        for (int k = 0; k < 3; ++k) {
          const Index across = triangle_of(triangle.edges[(k + 1) % 3].twin);
          triangles[3 * row + k] = input_index[triangle.edges[k].origin];
          neighbours[3 * row + k] = rank[across + 1] == rank[across] ? -1 : rank[across];
        }
      });
}

template <class Space>
void walk_hull(const Space& exec, HalfEdges mesh, Index start, Span<const Index> input_index,
               Span<Index> hull) {
  for_each(
      "quadriga::delaunay::extract::hull", exec, 1, KOKKOS_LAMBDA(Index) {
        if (start == none) {
          hull[0] = input_index[0];
          return;
        }
        for (Index i = 0, edge = start; i < hull.size; ++i, edge = mesh.twin(next(edge)))
          hull[i] = input_index[mesh.origin(edge)];
      });
}

/// Orders a long hull by pointer doubling: round r places the second 2^r vertices from the first.
/// Each ghost keeps its jump in its note, in `link` and `edge` by turns.
template <class Space>
void rank_hull(const Space& exec, HalfEdges mesh, Index places, Span<const Index> rank, Index start,
               Span<const Index> input_index, Span<Index> hull) {
  for (Index placed = 0, round = 0; placed < hull.size; placed = max(2 * placed, 1), ++round) {
    for_each(
        "quadriga::delaunay::extract::hull_round", exec, places, KOKKOS_LAMBDA(Index t) {
          const auto jump = [&](Index ghost, int turn) -> Index& {
            return turn % 2 ? mesh.note(ghost).link : mesh.note(ghost).edge;
          };
          if (round == 0 && t == 0) hull[0] = start;
          if (t < placed && t + placed < hull.size)
            hull[t + placed] = jump(triangle_of(hull[t]), round - 1);
          if (rank[t + 1] != rank[t]) return;
          if (round == 0) {
            Index edge = half_edge(t, 0);
            while (mesh.origin(edge) != infinite) edge = next(edge);
            jump(t, 0) = mesh.twin(edge);
          } else {
            jump(t, round) = jump(triangle_of(jump(t, round - 1)), round - 1);
          }
        });
  }
  for_each(
      "quadriga::delaunay::extract::hull", exec, hull.size,
      KOKKOS_LAMBDA(Index i) { hull[i] = input_index[mesh.origin(hull[i])]; });
}

}  // namespace quadriga::detail::delaunay
