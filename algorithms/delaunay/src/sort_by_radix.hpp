// S1 for a GPU: three stable radix sorts, then a compaction that drops the duplicates.
#pragma once

#include <quadriga/detail/bit_set.hpp>
#include "zones.hpp"

namespace quadriga::detail::delaunay {

/// Orders points whose rounded positions along a slanted line are equal. Such runs are short, or
/// else duplicates that are in order already; Shell's gaps bound the rest.
QUADRIGA_INLINE void sort_exactly(Frame frame, Span<const Point> points, Span<Index> run) {
  for (auto gap = run.size / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
    for (auto i = gap; i < run.size; ++i) {
      for (auto j = i; j >= gap; j -= gap) {
        const Index a = run[j - gap], b = run[j];
        if (points[a] == points[b] ? a < b : frame.precedes(points[a], points[b])) break;
        exchange_values(run[j - gap], run[j]);
      }
    }
  }
}

template <class Space>
void sort_by_radix(const Space& exec, CheckedPoints<Space> input, Span<const double> borders,
                   SortedPoints sorted, Workspace<Space>& workspace) {
  const auto n = static_cast<Index>(input.source.size());
  const auto zones = static_cast<Index>(borders.size) + 1;
  const Status* const status = input.status;
  Scratch scratch(exec, workspace);
  const auto framed = take<Point>(scratch, n);
  auto order = take_key_values<std::uint64_t>(scratch, n);
  auto spare = take_key_values<std::uint64_t>(scratch, n);

  for_each(
      "quadriga::delaunay::partition::key_across", exec, n, KOKKOS_LAMBDA(Index i) {
        const Point p = framed[i] = status->frame.turned(input[i]);
        order.keys[i] = ordered_key(p.y);
        order.values[i] = i;
      });
  sort_pairs(exec, order, spare, 0, 64, workspace);
  for_each(
      "quadriga::delaunay::partition::key_along", exec, n, KOKKOS_LAMBDA(Index i) {
        order.keys[i] = ordered_key(status->frame.along(framed[order.values[i]]));
      });
  sort_pairs(exec, order, spare, 0, 64, workspace);
  for_each(
      "quadriga::delaunay::partition::settle_ties", exec, n, KOKKOS_LAMBDA(Index i) {
        if (status->frame.slope == 0 || (i > 0 && order.keys[i - 1] == order.keys[i])) return;
        Index end = i + 1;
        while (end < n && order.keys[end] == order.keys[i]) ++end;
        sort_exactly(status->frame, framed, order.values.subspan(i, end - i));
      });
  for_each(
      "quadriga::delaunay::partition::key_zone", exec, n, KOKKOS_LAMBDA(Index i) {
        order.keys[i] = zone_of(borders.subspan(0, status->borders),
                                status->frame.zone_key(framed[order.values[i]]));
      });
  sort_pairs(exec, order, spare, 0, bit_width(zones - 1), workspace);

  const auto gathered = take<Point>(scratch, n);
  const BitSet distinct = select(
      "quadriga::delaunay::partition::gather", exec, n,
      KOKKOS_LAMBDA(Index i) {
        const Point p = gathered[i] = framed[order.values[i]];
        return i == 0 || !(p == framed[order.values[i - 1]]);
      },
      scratch);
  for_each(
      "quadriga::delaunay::partition::compact", exec, max(n, zones + 1), KOKKOS_LAMBDA(Index i) {
        if (i <= zones) {
          const auto below = [&](Index k) { return static_cast<Index>(order.keys[k]) < i; };
          sorted.zone_begin[i] = distinct.count_below(partition_point(0, n, below));
        }
        if (i >= n) return;
        const Index place = distinct.count_through(i) - 1;
        Index first = i;
        if (distinct.has(i)) {
          sorted.points[place] = status->frame.turned(gathered[i]);
          sorted.input_index[place] = order.values[i];
        } else {
          first =
              partition_point(0, i, [&](Index k) { return distinct.count_through(k) <= place; });
        }
        sorted.first_occurrence[order.values[i]] = order.values[first];
      });
}

}  // namespace quadriga::detail::delaunay
