// From half-edges to the Mesh: ghosts are dropped and vertices get their input indices back.
#pragma once

#include <quadriga/detail/bit_set.hpp>
#include "half_edges.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE Index used_places(const Status& status) { return 2 * status.distinct_points - 2; }

/// Finds the ghosts among the places of the triangles, and completes the status.
template <class Shape, class Space>
void find_ghosts(const Space& exec, HalfEdges mesh, Status* status, BitSet ghosts,
                 Workspace<Space>& workspace) {
  const char* const label = "quadriga::delaunay::extract::ghosts";
  const auto is_ghost = KOKKOS_LAMBDA(Index t) {
    return t < used_places(*status) && mesh.is_ghost(t);
  };
  const auto walk = KOKKOS_LAMBDA(Index) {
    Index edge = status->hull_start;
    while (edge != none && ghosts.add<OneThread>(triangle_of(edge))) edge = mesh.twin(next(edge));
  };
  if constexpr (Shape::walks_hull) {
    fill(label, exec, ghosts.words, 0);
    for_each(label, exec, 1, walk);
    number(exec, ghosts, workspace);
  } else {
    mark(label, exec, ghosts, static_cast<Index>(mesh.triangles.size), is_ghost);
    exclusive_scan(exec, ghosts.before_word, workspace);
  }
  for_each(
      "quadriga::delaunay::extract::count", exec, 1,
      KOKKOS_LAMBDA(Index) { status->triangles = used_places(*status) - *ghosts.size(); });
}

template <class Space>
void write_triangles(const Space& exec, HalfEdges mesh, Index places, BitSet ghosts,
                     Span<const Index> input_index, Span<Index> triangles, Span<Index> neighbours) {
  for_each(
      "quadriga::delaunay::extract::triangles", exec, places, KOKKOS_LAMBDA(Index t) {
        if (ghosts.has(t)) return;
        const Index row = t - ghosts.count_below(t);
        const Triangle triangle = mesh.triangles[t];
        QUADRIGA_UNROLL
        for (int k = 0; k < 3; ++k) {
          const Index across = triangle_of(triangle.edges[(k + 1) % 3].twin);
          triangles[3 * row + k] = input_index[triangle.edges[k].origin];
          neighbours[3 * row + k] = ghosts.has(across) ? -1 : across - ghosts.count_below(across);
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
void rank_hull(const Space& exec, HalfEdges mesh, Index places, BitSet ghosts, Index start,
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
          if (!ghosts.has(t)) return;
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
