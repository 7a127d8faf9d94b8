// S3 merges each zone's subsets along a binary tree, and S4 the zones. The host does not know the
// zones' sizes, so it launches every level that could be needed; threads with nothing to do return.
#pragma once

#include "cuts.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
void merge_subsets(const Space& exec, Plan plan, HalfEdges mesh, Layout layout) {
  for (Index width = 1; width < plan.max_subsets(); width *= 2) {
    for_each(
        "quadriga::delaunay::merge_subsets", exec, plan.max_subsets(), KOKKOS_LAMBDA(Index s) {
          if (s >= layout.status->subsets) return;
          const Subset right = layout.subsets[s];
          if ((right.position & (2 * width - 1)) != width) return;
          const Index last = min(s + width, layout.zones[right.zone + 1].first_subset) - 1;
          merge(mesh, {right.begin, right.begin - 1, right.begin, layout.subsets[s - width].begin,
                       layout.subsets[last].end - 1});
          layout.extremes[s - width] =
              layout.widen(layout.extremes[s - width], layout.extremes[s], mesh.points);
        });
  }
}

/// One level of S4: merge m joins the `width` zones below zone (2m + 1) * width to those from it
/// on.
struct ZoneMerges {
  HalfEdges mesh;
  Layout layout;
  Index width;

  QUADRIGA_INLINE Index upper_zone(Index m) const { return (2 * m + 1) * width; }
  QUADRIGA_INLINE bool exists(Index m) const { return upper_zone(m) < layout.status->zones; }
  QUADRIGA_INLINE Extremes& extremes(Index zone) const {
    return layout.extremes[layout.zones[zone].first_subset];
  }
  QUADRIGA_INLINE Gap gap(Index m) const {
    const Extremes lower = extremes(upper_zone(m) - width), upper = extremes(upper_zone(m));
    return {layout.zones[upper_zone(m)].begin, lower.highest, upper.lowest, lower.lowest,
            upper.highest};
  }
  QUADRIGA_INLINE void join_extremes(Index m) const {
    Extremes& lower = extremes(upper_zone(m) - width);
    lower = layout.widen(lower, extremes(upper_zone(m)), mesh.points);
  }
};

template <class Space>
void merge_whole_seams(const Space& exec, ZoneMerges level, Index merges) {
  for_each_task(
      "quadriga::delaunay::merge_zones", exec, merges, KOKKOS_LAMBDA(Index m) {
        if (!level.exists(m)) return;
        merge(level.mesh, level.gap(m));
        level.join_extremes(m);
      });
}

struct Cut {
  Piece piece;
  Index middle;  ///< Of its merge; `none` if there is no piece.
};

/// Each subset beside a seam guesses a cross edge, towards the point level with it in the zone
/// opposite.
template <class Space>
QUADRIGA_INLINE void cut_at_subset(const ZoneMerges& level, Index s, Cut& cut) {
  const Layout& layout = level.layout;
  const HalfEdges& mesh = level.mesh;
  if (s >= layout.status->subsets) return;
  const Subset subset = layout.subsets[s];
  const Index m = subset.zone / (2 * level.width), upper = level.upper_zone(m);
  if (!level.exists(m) || (subset.zone != upper && subset.zone != upper - 1)) return;
  const Index opposite = subset.zone == upper ? upper - 1 : upper;
  const Index begin = layout.zones[opposite].begin, end = layout.zones[opposite + 1].begin;
  if (subset.end - subset.begin < 2 || end - begin < 2) return;

  const Index own =
      edge_near(mesh, subset.zone == upper ? (subset.begin + subset.end - 1) / 2 : subset.begin);
  const bool transposed = layout.status->transposed();
  const double along = in_zone_frame(mesh.points[mesh.origin(own)], transposed).x;
  const Index level_with_it = partition_point(
      begin, end - 2, [&](Index i) { return in_zone_frame(mesh.points[i], transposed).x < along; });
  const Index middle = layout.zones[upper].begin;
  if (try_cut<Space>(mesh, middle, own, edge_near(mesh, level_with_it), cut.piece))
    cut.middle = middle;
}

/// The first `merges` cuts are at the lower bridges, and there is one more for each subset.
template <class Space>
void merge_in_pieces(const Space& exec, ZoneMerges level, Index merges, Span<Cut> cuts) {
  const HalfEdges mesh = level.mesh;
  for_each(
      "quadriga::delaunay::merge_zones::cut", exec, cuts.size, KOKKOS_LAMBDA(Index i) {
        cuts[i].middle = none;
        if (i >= merges) {
          cut_at_subset<Space>(level, i - merges, cuts[i]);
        } else if (level.exists(i)) {
          const Gap gap = level.gap(i);
          cuts[i] = {first_piece(mesh, gap), gap.middle};
        }
      });
  for_each(
      "quadriga::delaunay::merge_zones::trace", exec, cuts.size, KOKKOS_LAMBDA(Index i) {
        if (cuts[i].middle == none) return;
        Piece piece = cuts[i].piece;
        trace(mesh, cuts[i].middle, piece);
        cuts[i].piece = piece;
      });
  for_each(
      "quadriga::delaunay::merge_zones::link", exec, cuts.size, KOKKOS_LAMBDA(Index i) {
        if (cuts[i].middle == none) return;
        const Cut cut = cuts[i];
        link(mesh, cut.middle, cut.piece);
        if (i >= merges) return;
        build_bridges(mesh, level.gap(i), start_of(cut.piece));
        level.join_extremes(i);
      });
  for_each(
      "quadriga::delaunay::merge_zones::commit", exec, cuts.size, KOKKOS_LAMBDA(Index i) {
        if (cuts[i].middle == none) return;
        const Cut cut = cuts[i];
        commit(mesh, cut.middle, cut.piece);
      });
}

template <class Space>
void merge_zones(const Space& exec, Plan plan, Strategy strategy, HalfEdges mesh, Layout layout,
                 Workspace<Space>& workspace) {
  for (Index width = 1; width < plan.zones; width *= 2) {
    const Index merges = divide_up(plan.zones - width, 2 * width);
    if (strategy.for_many_threads) {
      Scratch scratch(exec, workspace);
      merge_in_pieces(exec, {mesh, layout, width}, merges,
                      scratch.template take<Cut>(merges + plan.max_subsets()));
    } else if constexpr (!is_gpu<Space>) {
      merge_whole_seams(exec, {mesh, layout, width}, merges);
    }
  }
}

}  // namespace quadriga::detail::delaunay
