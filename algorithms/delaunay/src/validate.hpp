// Positive triangles that pair up along their inner edges, and whose open edges go once around a
// convex polygon, cover that polygon exactly once. They are Delaunay if each inner edge is.
#pragma once

#include <quadriga/delaunay/validate.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/scratch.hpp>

#include "predicates.hpp"

namespace quadriga::detail::delaunay {

/// In the order of checking. The first four make it safe to follow indices.
enum Fault : std::int64_t {
  bad_point,
  bad_occurrence,
  bad_corner,
  bad_hull_vertex,
  not_positive,
  bad_neighbour,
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
        if (i < mesh.triangles.size)
          findings.require(is_vertex(mesh.triangles[i]) && mesh.neighbours[i] >= -1 &&
                               mesh.neighbours[i] < mesh.triangle_count(),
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
        const Point a = mesh.points[u], b = mesh.points[v], apex = mesh.point(t, k);
        Atomic<Space>::store(&is_used[u], 1);
        findings.require(orientation(a, b, apex) > 0, not_positive, t);
        if (other < 0) return findings.require(hull_next[u] == v, open_edge, t);
        const int j = (mesh.position_of(v, other) + 2) % 3;
        findings.require(mesh.vertex(other, j + 1) == v && mesh.vertex(other, j + 2) == u &&
                             mesh.across(other, j) == t,
                         bad_neighbour, t);
        const Point d = mesh.point(other, j);
        findings.require(!in_circle(a, b, apex, d) || exact::in_circle(a, b, apex, d) == 0,
                         not_delaunay, t);
      });
  const auto in_points = reduce<Findings>(
      "quadriga::delaunay::validate::points", exec, mesh.point_count(),
      KOKKOS_LAMBDA(Index v, Findings & findings) {
        findings.require(is_used[v] == 1 || mesh.first_occurrence[v] != v, not_a_vertex, v);
      });
  first.join(in_triangles);
  first.join(in_points);
  return first;
}

template <class Space>
Validation validate(const Space& exec, MeshSource mesh, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::validate");
  const Index n = mesh.point_count();
  if (mesh.points.size() != n || mesh.neighbours.size != mesh.triangles.size ||
      mesh.hull.size > n || mesh.triangle_count() > 2 * std::int64_t{n})
    return {false, "the arrays' lengths do not agree with each other and the points"};
  Scratch scratch(exec, workspace);
  const auto hull_next = take<Index>(scratch, n), is_used = take<Index>(scratch, n);
  if (const Findings found = check_indices(exec, mesh)) return explain(found);
  if (const Findings found = check_geometry(exec, mesh, hull_next, is_used)) return explain(found);
  const auto [vertices] = reduce<Total<Index>>(
      "quadriga::delaunay::validate::count", exec, n,
      KOKKOS_LAMBDA(Index v, Total<Index> & used) { used.sum += is_used[v]; });
  if (mesh.triangles.size > 0 && mesh.triangle_count() != 2 * vertices - 2 - mesh.hull.size)
    return {false, "the number of triangles breaks Euler's formula"};
  return {};
}

}  // namespace quadriga::detail::delaunay
