// The edges around each vertex, counter-clockwise.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/scan.hpp>

#include "measures.hpp"

namespace quadriga::detail::delaunay {

struct Spoke {
  Index to;
  Index left;  ///< The triangle between this spoke and the next; -1 outside the hull.
};

struct Stars {
  Span<Index> begin;
  Span<Spoke> spokes;

  QUADRIGA_INLINE Index left(Index s) const { return spokes[s].left; }
  QUADRIGA_INLINE Index right(Index vertex, Index s) const {
    return spokes[(s == begin[vertex] ? begin[vertex + 1] : s) - 1].left;
  }
};

/// Of the angle opposite the edge between u and v, in a triangle that has that edge.
QUADRIGA_INLINE double opposite_cotangent(const MeshSource& mesh, Index t, Index u, Index v) {
  return cotangent(mesh, t, 3 - mesh.position_of(u, t) - mesh.position_of(v, t));
}

template <class Space>
Stars build_stars(const Space& exec, MeshSource mesh, Scratch<Space>& scratch) {
  const Index n = mesh.point_count();
  const Stars stars{take<Index>(scratch, n + 1), take<Spoke>(scratch, 2 * edge_count(mesh))};
  // Each walk starts at its vertex's least corner, or at the one that follows the hull.
  constexpr std::uint32_t inner = 1U << 31, unused = ~0U;
  const auto first_corner = take<std::uint32_t>(scratch, n);
  const Index chain = mesh.triangles.size == 0 ? static_cast<Index>(mesh.hull.size) : 0;
  for_each(
      "quadriga::delaunay::stars::clear", exec, n + 1, KOKKOS_LAMBDA(Index v) {
        stars.begin[v] = 0;
        if (v < n) first_corner[v] = unused;
      });
  for_each(
      "quadriga::delaunay::stars::count", exec, mesh.triangles.size + chain,
      KOKKOS_LAMBDA(Index c) {
        if (chain > 0) {
          stars.begin[mesh.hull[c]] = (c > 0) + (c + 1 < chain);
          return;
        }
        const bool follows_hull = mesh.across(c / 3, c % 3 + 2) < 0;
        Atomic<Space>::add(&stars.begin[mesh.triangles[c]], 1 + follows_hull);
        Atomic<Space>::min(&first_corner[mesh.triangles[c]], c | (follows_hull ? 0 : inner));
      });
  exclusive_scan(exec, stars.begin, scratch.workspace());
  for_each(
      "quadriga::delaunay::stars::walk", exec, chain > 0 ? chain : n, KOKKOS_LAMBDA(Index i) {
        if (chain > 0) {
          Index s = stars.begin[mesh.hull[i]];
          if (i > 0) stars.spokes[s++] = {mesh.hull[i - 1], -1};
          if (i + 1 < chain) stars.spokes[s] = {mesh.hull[i + 1], -1};
          return;
        }
        Index t = static_cast<Index>(first_corner[i] & ~inner) / 3, last = -1;
        for (Index s = stars.begin[i]; s < stars.begin[i + 1]; ++s) {
          if (t < 0) {
            stars.spokes[s] = {last, -1};
            continue;
          }
          const int k = mesh.position_of(i, t);
          stars.spokes[s] = {mesh.vertex(t, k + 1), t};
          last = mesh.vertex(t, k + 2);
          t = mesh.across(t, k + 1);
        }
      });
  return stars;
}

}  // namespace quadriga::detail::delaunay
