// S1 for a GPU: three stable radix sorts, then a compaction that drops the duplicates.
#pragma once

#include <quadriga/detail/scan.hpp>

#include "zones.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
void sort_by_radix(const Space& exec, CheckedPoints<Space> input, Borders borders,
                   SortedPoints sorted, Workspace<Space>& workspace) {
  const auto n = static_cast<Index>(input.source.size());
  const auto zones = static_cast<Index>(borders.values.size) + 1;
  const Status* const status = input.status;
  Scratch scratch(exec, workspace);
  const auto framed = scratch.template take<Point>(n);
  auto order = take_key_values<std::uint64_t>(scratch, n);
  auto spare = take_key_values<std::uint64_t>(scratch, n);

  for_each(
      "quadriga::delaunay::partition::key_across", exec, n, KOKKOS_LAMBDA(Index i) {
        const Point p = framed[i] = in_zone_frame(input[i], status->transposed());
        order.keys[i] = ordered_key(p.y);
        order.values[i] = i;
      });
  sort_pairs(exec, order, spare, 0, 64, workspace);
  for_each(
      "quadriga::delaunay::partition::key_along", exec, n,
      KOKKOS_LAMBDA(Index i) { order.keys[i] = ordered_key(framed[order.values[i]].x); });
  sort_pairs(exec, order, spare, 0, 64, workspace);
  for_each(
      "quadriga::delaunay::partition::key_zone", exec, n,
      KOKKOS_LAMBDA(Index i) { order.keys[i] = borders.zone_of(framed[order.values[i]].y); });
  sort_pairs(exec, order, spare, 0, bit_width(zones - 1), workspace);

  const auto gathered = scratch.template take<Point>(n);
  const auto rank = scratch.template take<Index>(n + 1);
  for_each(
      "quadriga::delaunay::partition::gather", exec, n + 1, KOKKOS_LAMBDA(Index i) {
        if (i < n) gathered[i] = framed[order.values[i]];
        rank[i] = i < n && (i == 0 || !(gathered[i] == framed[order.values[i - 1]]));
      });
  exclusive_scan(exec, rank, workspace);
  for_each(
      "quadriga::delaunay::partition::compact", exec, max(n, zones + 1), KOKKOS_LAMBDA(Index i) {
        if (i <= zones) {
          const auto below = [&](Index k) { return static_cast<Index>(order.keys[k]) < i; };
          sorted.zone_begin[i] = rank[partition_point(0, n, below)];
        }
        if (i >= n) return;
        const Index place = rank[i + 1] - 1;
        Index first = i;
        if (rank[i] == place) {
          sorted.points[place] = in_zone_frame(gathered[i], status->transposed());
          sorted.input_index[place] = order.values[i];
        } else {
          first = partition_point(0, i, [&](Index k) { return rank[k + 1] <= place; });
        }
        sorted.first_occurrence[order.values[i]] = order.values[first];
      });
}

}  // namespace quadriga::detail::delaunay
