// Which points other ranks need. If p here and q elsewhere are Delaunay neighbours, q lies in the
// circle of a triangle at p in this rank's own triangulation, or beyond a hull edge at p. So one
// round suffices: p goes to each rank whose box such a circle or half-plane reaches.
#pragma once

#include <quadriga/detail/scan.hpp>

#include "measures.hpp"
#include "regions.hpp"

namespace quadriga::detail::delaunay {

/// A disc that surely holds a triangle's circle, relative to the triangle's first vertex.
struct Disc {
  Point origin, centre;
  double squared_radius;

  QUADRIGA_INLINE Disc(Point a, Point b, Point c) : origin(a) {
    const Point u = b - a, v = c - a;
    const double uu = dot(u, u), vv = dot(v, v), area = cross(u, v);
    const double half = 0.5 / area;
    centre = {(v.y * uu - u.y * vv) * half, (u.x * vv - v.x * uu) * half};
    // The centre's relative error grows as the triangle thins; a sliver gets the whole plane.
    const double slack = 0x1p-46 * (uu + vv) * half;
    squared_radius = area > 0 && slack < 0x1p-4 ? dot(centre, centre) * (1 + 4 * slack) : HUGE_VAL;
    if (squared_radius == HUGE_VAL) centre = {0, 0};
  }

  QUADRIGA_INLINE bool is_within(const Share& box) const {
    const Point low = box.low - origin - centre, high = box.high - origin - centre;
    const double room = min(min(-low.x, high.x), min(-low.y, high.y));
    return room > 0 && room * room > squared_radius;
  }
  QUADRIGA_INLINE bool reaches(const Share& box) const {
    const Point low = box.low - origin - centre, high = box.high - origin - centre;
    const Point away{clamp(0.0, low.x, high.x), clamp(0.0, low.y, high.y)};
    return dot(away, away) <= squared_radius;
  }
};

/// Bit r of a rim vertex's row says that rank r needs it.
struct Needs {
  Span<std::uint32_t> words;
  Index words_per_row;

  QUADRIGA_INLINE std::uint32_t& word(Index row, int rank) const {
    return words[std::int64_t{row} * words_per_row + rank / 32];
  }
};

struct BorderTest {
  MeshSource mesh;
  Span<const Share> shares;
  int self;

  /// The points are in input order, so a CPU would wait for nearly each one.
  QUADRIGA_INLINE void fetch_points(Index t) const {
    const Reals<2>& xy = mesh.points.coordinates;
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) {
      const std::int64_t offset = mesh.vertex(t, k) * xy.doubles.stride[0];
      prefetch(xy.floats ? static_cast<const void*>(xy.floats + offset) : xy.doubles.data + offset);
    }
  }

  /// Calls visit(vertex, rank) for the vertices of triangle t that other ranks need on its account.
  template <class Visit>
  QUADRIGA_INLINE void for_triangle(Index t, const Visit& visit) const {
    fetch_points(min(t + 32, mesh.triangle_count() - 1));
    const Disc disc(mesh.point(t, 0), mesh.point(t, 1), mesh.point(t, 2));
    if (disc.is_within(shares[self])) return;
    for (int rank = 0; rank < shares.size; ++rank) {
      if (rank == self || shares[rank].count == 0 || !disc.reaches(shares[rank])) continue;
      for (int k = 0; k < 3; ++k) visit(mesh.vertex(t, k), rank);
    }
  }

  /// Likewise for the hull edge from entry i. Collinear points are needed by every rank.
  template <class Visit>
  QUADRIGA_INLINE void for_hull_edge(Index i, const Visit& visit) const {
    const Index from = mesh.hull[i], to = mesh.hull[(i + 1) % mesh.hull.size];
    const Point a = mesh.points[from], b = mesh.points[to];
    for (int rank = 0; rank < shares.size; ++rank) {
      const Share& box = shares[rank];
      if (rank == self || box.count == 0) continue;
      const Point outermost{b.y > a.y ? box.high.x : box.low.x, b.x < a.x ? box.high.y : box.low.y};
      if (mesh.triangles.size > 0 && orientation(a, b, outermost) >= 0) continue;
      visit(from, rank);
      visit(to, rank);
    }
  }

  QUADRIGA_INLINE Index size() const {
    return mesh.triangle_count() + static_cast<Index>(mesh.hull.size);
  }
  template <class Visit>
  QUADRIGA_INLINE void operator()(Index i, const Visit& visit) const {
    if (i < mesh.triangle_count()) return for_triangle(i, visit);
    for_hull_edge(i - mesh.triangle_count(), visit);
  }
};

/// Border vertices are those that another rank needs: exactly those whose stars may change. With
/// their neighbours they form the rim.
struct Rim {
  Span<Index>
      border_rank;  ///< How many border vertices precede each point; one more for the total.
  Span<Index> vertices;

  QUADRIGA_INLINE bool is_border(Index v) const { return border_rank[v + 1] != border_rank[v]; }
};

template <class Space>
Rim find_rim(const Space& exec, BorderTest test, Scratch<Space>& scratch,
             Workspace<Space>& workspace) {
  const MeshSource mesh = test.mesh;
  const Index n = mesh.point_count();
  Rim rim{scratch.template take<Index>(n + 1), {}};
  const auto rim_rank = scratch.template take<Index>(n + 1);
  const auto on_border = scratch.template take<std::uint32_t>(n / 32 + 1);
  fill("quadriga::mpi::delaunay::clear", exec, on_border, 0);
  for_each(
      "quadriga::mpi::delaunay::border", exec, test.shares.size > 1 ? test.size() : 0,
      KOKKOS_LAMBDA(Index i) {
        test(i, [&](Index v, int) { Atomic<Space>::bit_or(&on_border[v / 32], 1U << v % 32); });
      });
  for_each(
      "quadriga::mpi::delaunay::flag", exec, n + 1, KOKKOS_LAMBDA(Index v) {
        rim.border_rank[v] = rim_rank[v] = on_border[v / 32] >> v % 32 & 1;
      });
  for_each(
      "quadriga::mpi::delaunay::rim", exec, mesh.triangle_count(), KOKKOS_LAMBDA(Index t) {
        const auto bit = [&](int k) {
          return on_border[mesh.vertex(t, k) >> 5] >> (mesh.vertex(t, k) & 31);
        };
        if (((bit(0) | bit(1) | bit(2)) & 1) == 0) return;
        for (int k = 0; k < 3; ++k) Atomic<Space>::store(&rim_rank[mesh.vertex(t, k)], 1);
      });
  exclusive_scan(exec, rim.border_rank, workspace);
  exclusive_scan(exec, rim_rank, workspace);
  rim.vertices = scratch.template take<Index>(read_back(exec, rim_rank.data + n));
  for_each(
      "quadriga::mpi::delaunay::list_rim", exec, n, KOKKOS_LAMBDA(Index v) {
        if (rim_rank[v + 1] != rim_rank[v]) rim.vertices[rim_rank[v]] = v;
      });
  return rim;
}

/// Pairs each border vertex with each rank that needs it. `rim_test` is over a triangulation of the
/// rim alone, in which border vertices have the stars that they have in the whole.
template <class Space>
KeyValues<std::uint32_t> address_border(const Space& exec, BorderTest rim_test, Rim rim,
                                        Scratch<Space>& scratch, Workspace<Space>& workspace) {
  const auto rows = static_cast<Index>(rim.vertices.size);
  const auto ranks = static_cast<int>(rim_test.shares.size);
  const Index words_per_row = divide_up(ranks, 32);
  const Needs needs{scratch.template take<std::uint32_t>(std::int64_t{rows} * words_per_row),
                    words_per_row};
  fill("quadriga::mpi::delaunay::clear", exec, needs.words, 0);
  for_each(
      "quadriga::mpi::delaunay::needs", exec, rim_test.size(), KOKKOS_LAMBDA(Index i) {
        rim_test(i, [&](Index row, int rank) {
          if (rim.is_border(rim.vertices[row]))
            Atomic<Space>::bit_or(&needs.word(row, rank), 1U << rank % 32);
        });
      });
  const auto first = scratch.template take<Index>(rows + 1);
  for_each(
      "quadriga::mpi::delaunay::count_needs", exec, rows + 1, KOKKOS_LAMBDA(Index row) {
        first[row] = 0;
        for (int rank = 0; row < rows && rank < ranks; rank += 32)
          first[row] += popcount(needs.word(row, rank));
      });
  exclusive_scan(exec, first, workspace);
  const auto items = take_key_values<std::uint32_t>(scratch, read_back(exec, first.data + rows));
  for_each(
      "quadriga::mpi::delaunay::list_needs", exec, rows, KOKKOS_LAMBDA(Index row) {
        for (Index rank = 0, item = first[row]; item < first[row + 1]; ++rank) {
          if ((needs.word(row, rank) >> rank % 32 & 1) == 0) continue;
          items.keys[item] = rank;
          items.values[item++] = rim.vertices[row];
        }
      });
  return items;
}

}  // namespace quadriga::detail::delaunay
