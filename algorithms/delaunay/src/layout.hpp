// S1, last step: each zone is cut into subsets of equal counts.
#pragma once

#include "zones.hpp"

namespace quadriga::detail::delaunay {

struct Zone {
  Index begin;  ///< Its first point.
  Index first_subset;
};

struct Subset {
  Index begin, end;  ///< Its points.
  Index zone;
  Index position;  ///< Within the zone.

  QUADRIGA_INLINE Index size() const { return end - begin; }
};

/// Hull corners from which a merge can start. Those of a merged part stand at its first subset.
struct Extremes {
  Index lowest, highest;  ///< In (y, x) order.
};

QUADRIGA_INLINE Extremes widen(Extremes a, Extremes b, Span<const Point> points) {
  const auto below = [&](Index u, Index v) {
    return Point{points[u].y, points[u].x} < Point{points[v].y, points[v].x};
  };
  return {below(b.lowest, a.lowest) ? b.lowest : a.lowest,
          below(a.highest, b.highest) ? b.highest : a.highest};
}

struct Layout {
  Status* status;
  Span<Zone> zones;  ///< None is empty, and one more ends the last.
  Span<Subset> subsets;
  Span<Extremes> extremes;

  /// The subset after the last in the zone of subset s.
  QUADRIGA_INLINE Index end_of_zone(Index s) const {
    return zones[subsets[s].zone + 1].first_subset;
  }

  QUADRIGA_INLINE Index zone_of_point(Index vertex) const {
    return partition_point(0, status->zones, [&](Index z) { return zones[z + 1].begin <= vertex; });
  }
};

template <class Space>
void lay_out_subsets(const Space& exec, Plan plan, Span<const Index> zone_begin, Layout layout) {
  Status* const status = layout.status;
  for_each(
      "quadriga::delaunay::partition::zones", exec, 1, KOKKOS_LAMBDA(Index) {
        if (status->is_stopped()) return;
        const Index* QUADRIGA_RESTRICT const begins = zone_begin.data;
        Index zones = 0, subsets = 0;
        for (Index zone = 0; zone <= status->borders; ++zone) {
          const Index size = begins[zone + 1] - begins[zone];
          if (size == 0) continue;
          layout.zones[zones++] = {begins[zone], subsets};
          subsets += divide_up(size, plan.subset_size);
        }
        layout.zones[zones] = {begins[status->borders + 1], subsets};
        status->zones = zones;
        status->subsets = subsets;
        status->distinct_points = begins[status->borders + 1];
      });
  for_each(
      "quadriga::delaunay::partition::subsets", exec, plan.max_subsets(), KOKKOS_LAMBDA(Index s) {
        if (s >= status->subsets) return;
        const Index zone = partition_point(
            0, status->zones, [&](Index z) { return layout.zones[z + 1].first_subset <= s; });
        const Zone own = layout.zones[zone], after = layout.zones[zone + 1];
        const EvenSplit split{after.begin - own.begin, after.first_subset - own.first_subset};
        const Index position = s - own.first_subset;
        layout.subsets[s] = {own.begin + static_cast<Index>(split.begin(position)),
                             own.begin + static_cast<Index>(split.end(position)), zone, position};
      });
}

}  // namespace quadriga::detail::delaunay
