// Positive triangles that pair up along their inner edges, and whose open edges go once around a
// convex polygon, cover that polygon exactly once. They are Delaunay if each inner edge is. With
// other boundaries, overlap is sought apart; a periodic mesh must go round only once.
#pragma once

#include <quadriga/delaunay/validate.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/scratch.hpp>

#include "stars.hpp"
#include "validate_stages.hpp"

namespace quadriga::detail::delaunay {

/// In the order of checking. The first four make it safe to follow indices.
enum Fault : std::int64_t {
  bad_point,
  bad_occurrence,
  bad_corner,
  bad_hull_vertex,
  not_positive,
  bad_neighbour,
  bad_segment,
  not_delaunay,
  open_edge,
  not_convex,
  not_a_vertex
};

/// Orders faults by kind, and then by index.
struct Findings : FirstFault {
  QUADRIGA_INLINE void require(bool holds, Fault fault, Index at) {
    if (!holds) note(fault << 32 | at);
  }
};

inline Validation explain(Findings findings) {
  constexpr const char* descriptions[][2] = {
      {"point", "is not finite, or outside the exponent range"},
      {"point", "has a wrong first occurrence"},
      {"triangle", "has an index out of range, or a duplicate as a vertex"},
      {"hull entry", "is out of range, or a duplicate"},
      {"triangle", "is not counter-clockwise"},
      {"triangle", "and a neighbour do not share their edge"},
      {"triangle", "and a neighbour have different segments on their edge"},
      {"triangle", "has a neighbour's vertex inside its circle"},
      {"triangle", "has no neighbour across an edge that is not in the hull"},
      {"hull entry", "is not on a convex hull that starts at the least point"},
      {"point", "is in no triangle"}};
  const std::int64_t finding = findings.index, fault = finding >> 32;
  return {false, std::string(descriptions[fault][0]) + " " + std::to_string(finding & 0xFFFFFFFF) +
                     " " + descriptions[fault][1]};
}

template <class Space>
Findings check_indices(const Space& exec, MeshSource mesh) {
  const Index n = mesh.point_count();
  return reduce<Findings>(
      "quadriga::delaunay::validate::indices", exec, max<std::int64_t>(n, mesh.triangles.size),
      KOKKOS_LAMBDA(Index i, Findings & findings) {
        const auto is_vertex = [&](Index v) {
          return v >= 0 && v < n && mesh.first_occurrence[v] == v;
        };
        if (i < n) {
          const Index first = mesh.first_occurrence[i];
          findings.require(is_supported(mesh.points[i]), bad_point, i);
          findings.require(is_vertex(first) && first <= i && mesh.points[first] == mesh.points[i],
                           bad_occurrence, i);
        }
        const Offset shift = i < mesh.triangles.size ? mesh.offset(i) : Offset();
        if (i < mesh.triangles.size)
          findings.require(is_vertex(mesh.triangles[i]) && mesh.neighbours[i] >= -1 &&
                               mesh.neighbours[i] < mesh.triangle_count() &&
                               shift.x * shift.x <= 1 && shift.y * shift.y <= 1,
                           bad_corner, i / 3);
        if (i < mesh.hull.size) findings.require(is_vertex(mesh.hull[i]), bad_hull_vertex, i);
      });
}

template <class Space>
Findings check_geometry(const Space& exec, MeshSource mesh, Span<Index> hull_next,
                        Span<Index> is_used) {
  const auto h = static_cast<Index>(mesh.hull.size);
  const bool flat = mesh.triangle_count() == 0;
  fill("quadriga::delaunay::validate::clear", exec, hull_next, -1);
  fill("quadriga::delaunay::validate::clear", exec, is_used, 0);
  auto first = reduce<Findings>(
      "quadriga::delaunay::validate::hull", exec, h, KOKKOS_LAMBDA(Index i, Findings & findings) {
        const auto at = [&](Index k) { return mesh.points[mesh.hull[(k + h) % h]]; };
        const Point a = at(i - 1), b = at(i), c = at(i + 1);
        const int turn = orientation(a, b, c);
        // In (x, y) order, a convex polygon has one low point, and here that is the first.
        const bool fits =
            flat ? turn == 0 && (i == 0 || a < b)
                 : turn >= 0 && (b < a && b < c) == (i == 0) && (turn > 0 || (a < b) == (b < c));
        const Index found =
            Atomic<Space>::compare_exchange(&hull_next[mesh.hull[i]], -1, mesh.hull[(i + 1) % h]);
        findings.require(fits && found == -1, not_convex, i);
        if (flat) Atomic<Space>::store(&is_used[mesh.hull[i]], 1);
      });
  const auto in_triangles = reduce<Findings>(
      "quadriga::delaunay::validate::triangles", exec, mesh.triangles.size,
      KOKKOS_LAMBDA(Index c, Findings & findings) {
        const Index t = c / 3, k = c % 3, other = mesh.across(t, k);
        const Index u = mesh.vertex(t, k + 1), v = mesh.vertex(t, k + 2);
        const Point a = mesh.point(t, k + 1), b = mesh.point(t, k + 2), apex = mesh.point(t, k);
        Atomic<Space>::store(&is_used[u], 1);
        findings.require(orientation(a, b, apex) > 0, not_positive, t);
        if (other < 0) return findings.require(!mesh.is_plain() || hull_next[u] == v, open_edge, t);
        const int j = mesh.opposite(t, k);
        const Offset shift = mesh.shift_from(t, k, j);
        findings.require(mesh.vertex(other, j + 1) == v && mesh.vertex(other, j + 2) == u &&
                             mesh.across(other, j) == t &&
                             mesh.shifted(mesh.point(other, j + 1), shift) == b,
                         bad_neighbour, t);
        if (mesh.segments.size > 0)
          findings.require(mesh.segments[c] == mesh.segments[3 * other + j], bad_segment, t);
        const Point d = mesh.shifted(mesh.point(other, j), shift);
        findings.require(mesh.is_constrained(c) || !in_circle(a, b, apex, d) ||
                             exact::in_circle(a, b, apex, d) == 0,
                         not_delaunay, t);
      });
  const auto in_points = reduce<Findings>(
      "quadriga::delaunay::validate::points", exec,
      mesh.is_plain() || (mesh.kind == MeshKind::periodic && !flat) ? mesh.point_count() : 0,
      KOKKOS_LAMBDA(Index v, Findings & findings) {
        findings.require(is_used[v] == 1 || mesh.first_occurrence[v] != v, not_a_vertex, v);
      });
  first.join(in_triangles);
  first.join(in_points);
  return first;
}

struct Coverage {
  std::int64_t open_edges = 0, dents = 0;
  /// The edges that pass a periodic side, and the triangles that hold the box's corner.
  std::int64_t passes = 0, corners = 0;

  QUADRIGA_INLINE void join(const Coverage& other) {
    open_edges += other.open_edges, dents += other.dents, passes += other.passes,
        corners += other.corners;
  }
};

/// How many copies of the box's corner are in a triangle, if they are nudged up and a little right.
QUADRIGA_INLINE int corners_in(const MeshSource& mesh, Index t) {
  const Face face(mesh, t);
  int count = 0;
  for (int i = 0; i < 16; ++i) {
    const Point p = mesh.shifted(mesh.box_corner, {i % 4 - 1, i / 4 - 1});
    const auto is_left = [&](Point from, Point to) {
      const int side = orientation(from, to, p);
      return side > 0 || (side == 0 && (to.x == from.x ? to.y < from.y : to.x > from.x));
    };
    count += is_left(face.a, face.b) && is_left(face.b, face.c) && is_left(face.c, face.a);
  }
  return count;
}

/// Of a mesh that is not plain, and whose triangles fit together.
template <class Space>
Validation check_coverage(const Space& exec, MeshSource mesh, Workspace<Space>& workspace) {
  const bool is_whole = mesh.kind == MeshKind::periodic,
             is_torus = mesh.periods.x > 0 && mesh.periods.y > 0;
  const auto found = reduce<Coverage>(
      "quadriga::delaunay::validate::coverage", exec, mesh.triangle_count(),
      KOKKOS_LAMBDA(Index t, Coverage & own) {
        if (is_whole && is_torus) own.corners += corners_in(mesh, t);
        for (int k = 0; k < 3; ++k) {
          if (mesh.across(t, k) >= 0) continue;
          ++own.open_edges;
          if (!is_whole) continue;
          const Index before = boundary_edge_before(mesh, 3 * t + k);
          const Point from = mesh.point(t, k + 1), back = mesh.point(before / 3, before % 3 + 1) -
                                                          mesh.point(before / 3, before % 3 + 2);
          own.dents += orientation(back, {0, 0}, mesh.point(t, k + 2) - from) < 0;
          own.passes += !(mesh.offset(MeshSource::corner(t, k + 1)) ==
                          mesh.offset(MeshSource::corner(t, k + 2)));
        }
      });
  if (found.open_edges != mesh.boundary_edges)
    return {false, "boundary_edges is not the number of edges without a neighbour"};
  if (mesh.triangles.size == 0) return {};
  if (is_whole && (is_torus ? found.open_edges > 0 || found.corners != 1
                            : found.dents > 0 || found.passes != 2))
    return {false, "the triangles do not cover the periodic domain exactly once"};
  if (!mesh.is_periodic() && find_overlap(exec, mesh, workspace))
    return {false, "triangles overlap, or one holds a point that is not its vertex"};
  return {};
}

template <class Space>
Validation validate(const Space& exec, MeshSource mesh, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::validate");
  const Index n = mesh.point_count();
  if (mesh.points.size() != n || mesh.neighbours.size != mesh.triangles.size ||
      mesh.hull.size > (mesh.is_plain() ? n : 0) ||
      (mesh.segments.size > 0 && mesh.segments.size != mesh.triangles.size) ||
      (mesh.is_periodic() && mesh.offsets.size != 2 * mesh.triangles.size) ||
      mesh.triangle_count() > 2 * std::int64_t{n})
    return {false, "the arrays' lengths do not agree with each other and the points"};
  Scratch scratch(exec, workspace);
  const auto hull_next = take<Index>(scratch, n), is_used = take<Index>(scratch, n);
  if (const Findings found = check_indices(exec, mesh)) return explain(found);
  if (const Findings found = check_geometry(exec, mesh, hull_next, is_used)) return explain(found);
  if (!mesh.is_plain()) return check_coverage(exec, mesh, workspace);
  const auto [vertices] = reduce<Total<Index>>(
      "quadriga::delaunay::validate::count", exec, n,
      KOKKOS_LAMBDA(Index v, Total<Index> & used) { used.sum += is_used[v]; });
  if (mesh.triangles.size > 0 && mesh.triangle_count() != 2 * vertices - 2 - mesh.hull.size)
    return {false, "the number of triangles breaks Euler's formula"};
  return {};
}

}  // namespace quadriga::detail::delaunay
