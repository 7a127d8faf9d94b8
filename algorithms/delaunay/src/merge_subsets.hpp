// The launches of S2, and S3: each zone's subsets are merged along a binary tree. The host does not
// know the zones' sizes, so it launches every level that could be needed.
#pragma once

#include "insert.hpp"
#include "pieces.hpp"

namespace quadriga::detail::delaunay {

/// One level of S3. The subset that starts a right part leads its merge with the `width` before it.
struct SubsetMerges {
  Layout layout;
  Index width;

  QUADRIGA_INLINE bool leads(Index s) const {
    return s < layout.status->subsets && (layout.subsets[s].position & (2 * width - 1)) == width;
  }
  QUADRIGA_INLINE Index zone_end(Index s) const {
    return layout.zones[layout.subsets[s].zone + 1].first_subset;
  }
  QUADRIGA_INLINE Gap gap(Index s) const {
    const Index middle = layout.subsets[s].begin;
    return {middle, middle - 1, middle, layout.subsets[s - width].begin,
            layout.subsets[min(s + width, zone_end(s)) - 1].end - 1};
  }
  QUADRIGA_INLINE void join_extremes(const HalfEdges& mesh, Index s) const {
    layout.extremes[s - width] =
        layout.widen(layout.extremes[s - width], layout.extremes[s], mesh.points);
  }
  QUADRIGA_INLINE void merge_whole(const HalfEdges& mesh, Index s) const {
    merge(mesh, gap(s));
    join_extremes(mesh, s);
  }

  /// About how many points stand along the seam, from the shape of the last few before it.
  QUADRIGA_INLINE double seam_points(const HalfEdges& mesh, Index s) const {
    const Subset before = layout.subsets[s - 1];
    if (before.end - before.begin <= probes || layout.subsets[s].end - before.end <= probes)
      return 0;
    Point low = mesh.points[before.end - probes], high = low;
    QUADRIGA_UNROLL
    for (Index i = 1; i < probes; ++i) {
      const Point p = mesh.points[before.end - probes + i];
      low.y = min(low.y, p.y);
      high = {p.x, max(high.y, p.y)};
    }
    return high.x > low.x ? sqrt(probes * (high.y - low.y) / (high.x - low.x)) : probes;
  }
  QUADRIGA_INLINE bool is_short(const HalfEdges& mesh, Index s) const {
    return !layout.status->frame.on_lines && seam_points(mesh, s) <= 1.5 * probes;
  }

  /// The other subsets of a long merge each take one of the last triangles made on the left, which
  /// lie anywhere along the seam, and pair it with the nearest of the first on the right.
  QUADRIGA_INLINE Guess guess(const HalfEdges& mesh, Index s) const {
    if (s >= layout.status->subsets) return {};
    const Index offset = layout.subsets[s].position & (2 * width - 1), leader = s - offset + width;
    if (leader >= zone_end(s) || is_short(mesh, leader)) return {};
    if (const Subset own = layout.subsets[s]; layout.status->frame.on_lines)
      return own.end - own.begin < 2
                 ? Guess()
                 : guess_spoke(mesh, gap(leader), own.begin, offset % 2 ? 1 : -1);
    if (offset >= 2 * probes) return {};
    const Index middle = layout.subsets[leader].begin;
    const Index one = edge_near(mesh, max(middle - 2 - offset, layout.subsets[leader - 1].begin));
    const Point p = mesh.points[mesh.origin(one)];
    Index nearest = none;
    double least = 0;
    for (Index i = 0; i < probes; ++i) {
      const Index edge = edge_near(mesh, middle + i);
      const Point away = mesh.points[mesh.origin(edge)] - p;
      if (i == 0 || dot(away, away) < least) nearest = edge, least = dot(away, away);
    }
    return {middle, one, nearest};
  }

  static constexpr Index probes = 16;
};

/// A CPU does the lower levels of S3 for this many subsets at once, while S2 has them in the cache.
QUADRIGA_INLINE Index subsets_per_task(Strategy strategy) {
  return strategy.for_many_threads ? 1 : 32;
}

template <class Space>
void triangulate_subsets(const Space& exec, Plan plan, Strategy strategy, HalfEdges mesh,
                         Layout layout) {
  for_each_walker(
      "quadriga::delaunay::insert", exec, plan.max_subsets(), KOKKOS_LAMBDA(Index first) {
        const Index group = is_gpu<Space> ? 1 : subsets_per_task(strategy);
        if (first >= layout.status->subsets || layout.subsets[first].position % group != 0) return;
        const Index end = min(first + group, SubsetMerges{layout, 0}.zone_end(first));
        for (Index s = first; s < end; ++s)
          layout.extremes[s] =
              triangulate_subset(mesh, layout, layout.subsets[s].begin, layout.subsets[s].end);
        for (Index width = 1; width < group; width *= 2) {
          for (Index s = first + width; s < end; s += 2 * width)
            SubsetMerges{layout, width}.merge_whole(mesh, s);
        }
      });
}

template <class Space>
void merge_subsets(const Space& exec, Plan plan, Strategy strategy, HalfEdges mesh, Layout layout,
                   Span<Cut> cuts) {
  for (Index width = subsets_per_task(strategy); width < plan.max_subsets(); width *= 2) {
    const SubsetMerges level{layout, width};
    // Only a zone with many points of equal y reaches the top levels, and its seams are short.
    if (strategy.for_many_threads && width > 1 && width < 2 * plan.max_subsets() / plan.zones) {
      merge_in_pieces("quadriga::delaunay::merge_subsets", exec, mesh, level,
                      cuts.subspan(0, plan.max_subsets()));
      continue;
    }
    for_each_walker(
        "quadriga::delaunay::merge_subsets", exec, plan.max_subsets(), KOKKOS_LAMBDA(Index s) {
          if (level.leads(s)) level.merge_whole(mesh, s);
        });
  }
}

}  // namespace quadriga::detail::delaunay
