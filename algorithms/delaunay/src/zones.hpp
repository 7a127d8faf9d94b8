// S1, first half: where the zones' borders lie.
#pragma once

#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/sort.hpp>

#include "frame.hpp"
#include "plan.hpp"

namespace quadriga::detail::delaunay {

/// What the device knows and the host learns only at the end.
struct Status {
  FirstFault first_bad_point;
  Index first_pair_on_lines = max_index;
  Frame frame;
  Index borders = 0;
  Index zones = 0;
  Index subsets = 0;
  Index distinct_points = 0;
  Index triangles = 0;
  Index hull_start = -1;  ///< The half-edge from the least point to infinity.
};

/// Reads the input. A bad point becomes the origin, so that the stages end and the host can throw.
template <class Space>
struct CheckedPoints {
  PointSource source;
  Status* status;

  QUADRIGA_INLINE Point operator[](Index i) const {
    const Point p = source[i];
    if (QUADRIGA_LIKELY(is_supported(p))) return p;
    status->first_bad_point.report<Space>(i);
    return {0, 0};
  }
};

/// A point on a border belongs above it, so equal keys are never parted.
QUADRIGA_INLINE Index zone_of(Span<const double> borders, double key) {
  Index zone = 0;
  for (auto count = static_cast<Index>(borders.size) + 1; count > 1; count -= count / 2)
    zone += borders[zone + count / 2 - 1] <= key ? count / 2 : 0;
  return zone;
}

/// A fixed pseudo-random index in the part-th stretch, so that periodic input cannot fool a sample.
QUADRIGA_INLINE Index sample_index(EvenSplit stretches, std::int64_t part) {
  std::uint64_t hash = (part + 1) * 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 31) * 0xD6E8FEB86659FD93 >> 32;
  const std::int64_t begin = stretches.begin(part);
  return static_cast<Index>(begin + (hash * (stretches.end(part) - begin) >> 32));
}

template <class Space>
void choose_frame(const Space& exec, CheckedPoints<Space> input, Workspace<Space>& workspace) {
  const EvenSplit stretches{input.source.size(), min<std::int64_t>(input.source.size(), 64)};
  Status* const status = input.status;
  Scratch scratch(exec, workspace);
  const auto sample = take<Point>(scratch, stretches.count);
  const auto directions = take<Point>(scratch, stretches.count);
  for_each(
      "quadriga::delaunay::partition::probe", exec, sample.size, KOKKOS_LAMBDA(Index i) {
        sample[i] = input[sample_index(stretches, i)];
        directions[i] = input[sample_index(stretches, (i + 1 + i % 5) % sample.size)] - sample[i];
      });
  for_each(
      "quadriga::delaunay::partition::find_lines", exec, sample.size, KOKKOS_LAMBDA(Index i) {
        if (lie_on_lines(sample, directions[i]))
          Atomic<Space>::min(&status->first_pair_on_lines, i);
      });
  for_each(
      "quadriga::delaunay::partition::frame", exec, 1, KOKKOS_LAMBDA(Index) {
        const Index pair = status->first_pair_on_lines;
        if (pair != max_index) status->frame = frame_along(directions[pair]);
      });
}

/// Into how many parts to split a zone so that its subsets come out square. Of the pairs in a zone
/// whose height is A times its width, about 2A / 3 are steep; the zone's clusters count one by one.
QUADRIGA_INLINE Index zone_parts(Index steep_pairs, std::int64_t samples, Index zones) {
  const double pairs = static_cast<double>(samples * (samples - 1)) / 2;
  const double steep_if_square = 2 * pairs / (3 * zones);
  return clamp(static_cast<Index>(sqrt(steep_pairs / (steep_if_square + 2)) + 0.4), 1,
               Plan::max_zone_parts);
}

/// Quantiles of a sample, which give zones of about equal counts whatever the distribution.
template <class Space>
void choose_borders(const Space& exec, Plan plan, CheckedPoints<Space> input, Span<double> borders,
                    Workspace<Space>& workspace) {
  if (plan.zones == 1) return;
  constexpr Index samples_per_zone = 64;
  const EvenSplit stretches{plan.points, min(plan.points, samples_per_zone * plan.zones)};
  const EvenSplit zones{stretches.count, plan.zones};
  Status* const status = input.status;
  Scratch scratch(exec, workspace);
  auto order = take_key_values<std::uint64_t>(scratch, stretches.count);
  auto spare = take_key_values<std::uint64_t>(scratch, stretches.count);
  const auto sample = take<Point>(scratch, stretches.count);
  const auto parts = take<Index>(scratch, plan.zones + 1);
  for_each(
      "quadriga::delaunay::partition::sample", exec, stretches.count, KOKKOS_LAMBDA(Index i) {
        sample[i] = status->frame.turned(input[sample_index(stretches, i)]);
        order.keys[i] = ordered_key(status->frame.zone_key(sample[i]));
        order.values[i] = i;
        if (i < parts.size) parts[i] = 0;
      });
  sort_pairs(exec, order, spare, 0, 64, workspace);
  for_each(
      "quadriga::delaunay::partition::steep_pairs", exec, stretches.count, KOKKOS_LAMBDA(Index i) {
        const auto zone = static_cast<Index>(((i + 1) * zones.count - 1) / zones.size);
        const Point p = sample[order.values[i]];
        Index steep = 0;
        for (auto j = zones.begin(zone); j < i; ++j) {
          const Point step = p - sample[order.values[j]];
          steep += fabs(step.x) < step.y;
        }
        if (steep > 0 && !status->frame.on_lines) Atomic<Space>::add(&parts[zone], steep);
      });
  for_each(
      "quadriga::delaunay::partition::parts", exec, plan.zones, KOKKOS_LAMBDA(Index zone) {
        parts[zone] = zone_parts(parts[zone], zones.end(zone) - zones.begin(zone), plan.zones);
      });
  exclusive_scan(exec, parts, workspace);
  for_each(
      "quadriga::delaunay::partition::borders", exec, plan.zones, KOKKOS_LAMBDA(Index zone) {
        const EvenSplit split{zones.end(zone) - zones.begin(zone), parts[zone + 1] - parts[zone]};
        for (Index part = zone == 0; part < split.count; ++part)
          borders[parts[zone] + part - 1] =
              from_ordered_key(order.keys[zones.begin(zone) + split.begin(part)]);
        if (zone == 0) status->borders = parts[plan.zones] - 1;
      });
}

/// The distinct points, by zone and then along it.
struct SortedPoints {
  Span<Point> points;
  Span<Index> input_index;
  Span<Index> first_occurrence;  ///< By input index.
  Span<Index> zone_begin;        ///< One more than there are zones; some may be empty.
};

}  // namespace quadriga::detail::delaunay
