// S1, first half: where the zones' borders lie.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/sort.hpp>

#include "plan.hpp"
#include "predicates.hpp"

namespace quadriga::detail::delaunay {

/// What the device knows and the host learns only at the end.
struct Status {
  Index first_bad_point;
  Index shared_x_excess;  ///< Sampled pairs with equal x, less those with equal y.
  Index zones;
  Index subsets;
  Index distinct_points;
  Index triangles;
  Index hull_start;  ///< The half-edge from the least point to infinity.

  /// Zones are horizontal, and a border never splits equal y. Points on a few vertical lines get
  /// vertical zones, for the same benefit: cutting a line leaves a fan as long as the line.
  QUADRIGA_INLINE bool transposed() const { return shared_x_excess > 8; }
};

/// A point as (along the zone, across the zones). Applied twice it gives the point back.
QUADRIGA_INLINE Point in_zone_frame(Point p, bool transposed) {
  return transposed ? Point{p.y, p.x} : p;
}

/// Reads the input. A bad point becomes the origin, so that the stages end and the host can throw.
template <class Space>
struct CheckedPoints {
  PointSource source;
  Status* status;

  QUADRIGA_INLINE Point operator[](Index i) const {
    const Point p = source[i];
    if (QUADRIGA_LIKELY(is_supported(p))) return p;
    if (i < Atomic<Space>::load(&status->first_bad_point))
      Atomic<Space>::min(&status->first_bad_point, i);
    return {0, 0};
  }
};

/// The sorted borders between zones; a point on a border belongs above it.
struct Borders {
  Span<const double> values;

  QUADRIGA_INLINE Index zone_of(double across) const {
    Index zone = 0;
    for (auto count = static_cast<Index>(values.size) + 1; count > 1; count -= count / 2)
      zone += values[zone + count / 2 - 1] <= across ? count / 2 : 0;
    return zone;
  }
};

/// A fixed pseudo-random index in the part-th stretch, so that periodic input cannot fool a sample.
QUADRIGA_INLINE Index sample_index(EvenSplit stretches, std::int64_t part) {
  std::uint64_t hash = (part + 1) * 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 31) * 0xD6E8FEB86659FD93 >> 32;
  const std::int64_t begin = stretches.begin(part);
  return static_cast<Index>(begin + (hash * (stretches.end(part) - begin) >> 32));
}

template <class Space>
void choose_zone_direction(const Space& exec, CheckedPoints<Space> input) {
  constexpr Index pairs = 256;
  const EvenSplit stretches{input.source.size(), min<std::int64_t>(input.source.size(), 2 * pairs)};
  for_each(
      "quadriga::delaunay::partition::direction", exec, stretches.count, KOKKOS_LAMBDA(Index i) {
        const Point a = input[sample_index(stretches, i)];
        const Point b = input[sample_index(stretches, (i * 167 + 89) % stretches.count)];
        const Index excess = (a.x == b.x) - (a.y == b.y);
        if (excess != 0) Atomic<Space>::add(&input.status->shared_x_excess, excess);
      });
}

/// Quantiles of a sample, which give zones of about equal counts whatever the distribution.
template <class Space>
void choose_borders(const Space& exec, CheckedPoints<Space> input, Span<double> borders,
                    Workspace<Space>& workspace) {
  if (borders.size == 0) return;
  constexpr std::int64_t samples_per_zone = 64;
  const EvenSplit stretches{input.source.size(),
                            min(input.source.size(), samples_per_zone * (borders.size + 1))};
  Scratch scratch(exec, workspace);
  auto sample = take_key_values<std::uint64_t>(scratch, stretches.count);
  auto spare = take_key_values<std::uint64_t>(scratch, stretches.count);
  for_each(
      "quadriga::delaunay::partition::sample", exec, stretches.count, KOKKOS_LAMBDA(Index i) {
        const Point p = input[sample_index(stretches, i)];
        sample.keys[i] = ordered_key(in_zone_frame(p, input.status->transposed()).y);
        sample.values[i] = i;
      });
  sort_pairs(exec, sample, spare, 0, 64, workspace);
  const EvenSplit zones{stretches.count, borders.size + 1};
  for_each(
      "quadriga::delaunay::partition::borders", exec, borders.size,
      KOKKOS_LAMBDA(Index i) { borders[i] = from_ordered_key(sample.keys[zones.end(i)]); });
}

/// The distinct points, by zone and then along it.
struct SortedPoints {
  Span<Point> points;
  Span<Index> input_index;
  Span<Index> first_occurrence;  ///< By input index.
  Span<Index> zone_begin;        ///< One more than there are zones; some may be empty.
};

}  // namespace quadriga::detail::delaunay
