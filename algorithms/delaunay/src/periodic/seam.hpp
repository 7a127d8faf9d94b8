// The part of a periodic mesh that the box's sides matter to.
//
// A triangle of the open mesh whose circle is inside the box is final. The vertices of the others
// are the seam. It is triangulated with its eight copies, which is enough however few the points
// are: no Delaunay edge is longer than a period. A slot of slots.hpp that has no final triangle
// then gets the one that the middle copy of its vertex has there.
#pragma once

#include <quadriga/delaunay/mesh_source.hpp>
#include <quadriga/detail/bit_set.hpp>

#include "../stages.hpp"
#include "wrap.hpp"

namespace quadriga::detail::delaunay {

/// By a bound: the circle is within its diameter of a corner.
QUADRIGA_INLINE bool is_final(Point a, Point b, Point c, const Wrap& wrap) {
  const double gap = min(wrap.x.distance_from_sides(a.x), wrap.y.distance_from_sides(a.y));
  const Point u = b - a, v = c - a;
  const double uu = dot(u, u), vv = dot(v, v), product = uu * vv * squared_distance(b, c);
  const double room = (cross(u, v) - 0x1p-48 * (uu + vv)) * gap;
  return room > 0 && product > 0x1p-900 && product < 0.99 * room * room;
}

/// The copies of the seam's vertices. Copy c of its member i is point c * members + i.
struct Copies {
  Span<const Index> members;  ///< As vertices of the open mesh.
  int columns, rows;

  QUADRIGA_INLINE Index vertex(Index point) const { return members[point % members.size]; }
  QUADRIGA_INLINE Offset offset(Index point) const {
    const auto copy = static_cast<int>(point / members.size);
    return {copy % columns - columns / 2, copy / columns - rows / 2};
  }
};

/// Sets the `link` of each triangle that is not final to `none`, and flags the slots of the others.
/// Returns the seam. Blocks.
template <class Space>
Span<const Index> find_seam(const Space& exec, const Triangulation& open, Wrap wrap,
                            Span<std::uint8_t> is_taken, Scratch<Space>& scratch) {
  const HalfEdges mesh = open.edges;
  const auto is_in_seam = take<std::uint8_t>(scratch, open.status.distinct_points);
  fill("quadriga::delaunay::periodic::clear", exec, is_in_seam, open.status.triangles == 0);
  fill("quadriga::delaunay::periodic::clear", exec, is_taken, 0);
  for_each(
      "quadriga::delaunay::periodic::final", exec,
      open.status.triangles > 0 ? used_places(open.status) : 0, KOKKOS_LAMBDA(Index t) {
        const auto vertex = [&](int k) { return mesh.origin(half_edge(t, k)); };
        Index& link = mesh.note(t).link;
        if (link != none && is_final(mesh.points[vertex(0)], mesh.points[vertex(1)],
                                     mesh.points[vertex(2)], wrap)) {
          is_taken[triangle_of(link)] = 1;
          return;
        }
        link = none;
        for (int k = 0; k < 3; ++k) {
          if (vertex(k) != infinite) Atomic<Space>::store(&is_in_seam[vertex(k)], 1);
        }
      });
  const BitSet seam = select(
      "quadriga::delaunay::periodic::seam", exec, is_in_seam.size,
      KOKKOS_LAMBDA(Index v) { return is_in_seam[v]; }, scratch);
  const auto members = take<Index>(scratch, read_back(exec, seam.size()));
  for_each_member(
      "quadriga::delaunay::periodic::seam", exec, seam,
      KOKKOS_LAMBDA(std::int64_t v, Index i) { members[i] = static_cast<Index>(v); });
  return members;
}

/// The mesh of the copies. Each triangle that is wanted has its slot in the periodic mesh in its
/// `link`, and is flagged; the others have `none`. Blocks.
template <class Space>
Triangulation triangulate_seam(const Space& exec, Span<const Point> vertices, Copies copies,
                               Point periods, Span<std::uint8_t> is_taken,
                               Scratch<Space>& scratch) {
  const std::int64_t count = copies.members.size * copies.columns * copies.rows;
  if (count > max_points)
    fail(past_limit,
         "points: the copies of those whose circles reach the box's sides are more than ",
         max_points);
  const auto points = take<Point>(scratch, count);
  for_each(
      "quadriga::delaunay::periodic::copy", exec, count, KOKKOS_LAMBDA(Index i) {
        const Point p = vertices[copies.vertex(i)];
        points[i] = {p.x + copies.offset(i).x * periods.x, p.y + copies.offset(i).y * periods.y};
      });
  const Triangulation seam = run_stages(exec, as_source(points), make_plan(count, 0),
                                        LentArrays::borrow(scratch, count), scratch);
  const HalfEdges mesh = seam.edges;
  const Span<const Index> input_index = seam.sorted.input_index;
  for_each(
      "quadriga::delaunay::periodic::choose", exec, used_places(seam.status),
      KOKKOS_LAMBDA(Index t) {
        Index& link = mesh.note(t).link;
        if (link == none) return;
        const Index middle = input_index[triangle_of(link) / 2];
        const Index slot = 2 * copies.vertex(middle) + triangle_of(link) % 2;
        const bool is_wanted = copies.offset(middle) == Offset() && is_taken[slot] == 0;
        link = is_wanted ? half_edge(slot, corner_of(link)) : none;
        if (is_wanted) is_taken[slot] = 1;
      });
  return seam;
}

}  // namespace quadriga::detail::delaunay
