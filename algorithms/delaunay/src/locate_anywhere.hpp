// Locating in a mesh that has holes, segments or periodic sides, where a walk may leave the mesh or
// cycle. A short walk still finds most queries. The triangles search for the rest.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/bit_set.hpp>

#include "locator.hpp"
#include "periodic/wrap.hpp"
#include "query_tree.hpp"

namespace quadriga::detail::delaunay {

/// Finds the least owner of each query. An owner is a triangle that holds it, or after those an
/// edge of the boundary that it is within the answer's tolerance of; each with the query's shift.
template <class Space, class Answer>
struct TriangleSearch {
  static constexpr std::int64_t beside = std::int64_t{1} << 40, no_owner = INT64_MAX;
  static constexpr int shift_bits = 4;

  MeshSource mesh;
  Span<const Point> queries;
  QueryTree tree;
  Answer answer;
  Span<std::int64_t> owners;

  QUADRIGA_INLINE static Offset shift_of(std::int64_t owner) {
    return {static_cast<int>(owner >> 2 & 3) - 1, static_cast<int>(owner & 3) - 1};
  }

  QUADRIGA_INLINE void try_query(Index t, const Face& face, int shift, Index i) const {
    const Point p = mesh.shifted(queries[i], shift_of(shift));
    const int sides[3] = {orientation(face.b, face.c, p), orientation(face.c, face.a, p),
                          orientation(face.a, face.b, p)};
    if ((sides[0] | sides[1] | sides[2]) >= 0)
      return Atomic<Space>::lower(&owners[i], std::int64_t{t} << shift_bits | shift);
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (sides[k] < 0 && mesh.across(t, k) < 0 && answer.is_beside(3 * t + k, p))
        Atomic<Space>::lower(&owners[i], beside | std::int64_t{3 * t + k} << shift_bits | shift);
    }
  }

  QUADRIGA_INLINE bool search(Index t, Index begin, Index end, Index steps) const {
    const Face face(mesh, t);
    const double reach =
        (mesh.across(t, 0) | mesh.across(t, 1) | mesh.across(t, 2)) < 0 ? answer.reach(face) : 0;
    const Offset a = mesh.offset(3 * t), b = mesh.offset(3 * t + 1), c = mesh.offset(3 * t + 2);
    for (int x = min(min(a.x, b.x), c.x); x <= max(max(a.x, b.x), c.x); ++x) {
      for (int y = min(min(a.y, b.y), c.y); y <= max(max(a.y, b.y), c.y); ++y) {
        const Offset back{-x, -y};
        if (!tree.search({mesh.shifted(face.a, back), mesh.shifted(face.b, back),
                          mesh.shifted(face.c, back)},
                         reach, begin, end, steps,
                         [&](Index i) { try_query(t, face, (x + 1) << 2 | (y + 1), i); }))
          return false;
      }
    }
    return true;
  }

  /// Triangles that hold very many queries share them among the threads. Blocks.
  void run(const Space& exec, Workspace<Space>& workspace) const {
    const TriangleSearch self = *this;
    const auto count = static_cast<Index>(queries.size);
    constexpr Index steps = is_concurrent<Space> ? ShapeOf<Space>::search_steps : max_index;
    Scratch scratch(exec, workspace);
    const BitSet large = select(
        "quadriga::delaunay::locate::search", exec, mesh.triangle_count(),
        KOKKOS_LAMBDA(Index t) {
          return self.mesh.expect_corners(t), !self.search(t, 0, count, steps);
        },
        scratch);
    const auto list = take<Index>(scratch, read_back(exec, large.size()));
    if (list.size == 0) return;
    for_each_member(
        "quadriga::delaunay::locate::list", exec, large,
        KOKKOS_LAMBDA(std::int64_t t, Index i) { list[i] = static_cast<Index>(t); });
    const EvenSplit parts{count, clamp<std::int64_t>(16 * resident_threads(exec) / list.size, 1,
                                                     divide_up(count, 64))};
    for_each_task(
        "quadriga::delaunay::locate::search_parts", exec, list.size * parts.count,
        KOKKOS_LAMBDA(Index i) {
          const std::int64_t part = i % parts.count;
          self.search(list[i / parts.count], static_cast<Index>(parts.begin(part)),
                      static_cast<Index>(parts.end(part)), max_index);
        });
  }
};

/// Answers the queries `first` + order[i]. `is_left` is as long as `order`. Blocks.
template <class Space, class Answer>
void locate_anywhere(const Space& exec, Locator locator, PointSource queries, Wrap wrap,
                     std::int64_t first, Span<const Index> order, Span<Index> is_left,
                     const Answer& answer, Workspace<Space>& workspace) {
  using Shape = ShapeOf<Space>;
  using Search = TriangleSearch<Space, Answer>;
  const MeshSource mesh = locator.mesh;
  const auto count = static_cast<Index>(order.size);
  for_each_task(
      "quadriga::delaunay::locate::walk", exec, divide_up(count, Shape::queries_per_thread),
      KOKKOS_LAMBDA(Index part) {
        const Index end = min((part + 1) * Shape::queries_per_thread, count);
        QUADRIGA_NO_UNROLL
        for (Index i = part * Shape::queries_per_thread, last = -1; i < end; ++i) {
          const std::int64_t q = first + order[i], soon = first + order[min(i + 8, end - 1)];
          prefetch(queries.address(soon)), answer.expect(soon);
          const Point p = flush_tiny(wrap(queries[q]));
          const bool is_anywhere =
              is_supported(p) && wrap.is_in_reach(queries[q]) && mesh.triangles.size > 0;
          const Location found =
              is_anywhere ? locator(p, last, Shape::ordinary_walk, NoSkips()) : Location();
          is_left[i] = is_anywhere && found.triangle < 0;
          if (!is_left[i]) answer(q, p, found);
        }
      });
  Scratch scratch(exec, workspace);
  const BitSet left = select(
      "quadriga::delaunay::locate::choose", exec, count,
      KOKKOS_LAMBDA(Index i) { return is_left[i]; }, scratch);
  const auto points = take<Point>(scratch, read_back(exec, left.size()));
  if (points.size == 0) return;
  const Search search{mesh, points, QueryTree(points, scratch), answer,
                      take<std::int64_t>(scratch, points.size)};
  for_each_member(
      "quadriga::delaunay::locate::list", exec, left, KOKKOS_LAMBDA(std::int64_t i, Index place) {
        points[place] = flush_tiny(wrap(queries[first + order[i]])),
        search.owners[place] = Search::no_owner;
      });
  search.tree.build(exec);
  search.run(exec, workspace);
  for_each_member(
      "quadriga::delaunay::locate::answer", exec, left, KOKKOS_LAMBDA(std::int64_t i, Index place) {
        const std::int64_t owner = search.owners[place];
        const auto which = static_cast<Index>(owner % Search::beside >> Search::shift_bits);
        answer(first + order[i], mesh.shifted(points[place], Search::shift_of(owner)),
               owner == Search::no_owner ? Location()
               : owner < Search::beside  ? Location{which}
                                         : Location{-1, which});
      });
}

}  // namespace quadriga::detail::delaunay
