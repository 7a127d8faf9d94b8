// Gives each rank the points of one region of the plane. Duplicates always end on the same rank.
#pragma once

#include <algorithm>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/mpi/transport.hpp>

#include "../src/stages.hpp"
#include "share.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
Share measure_share(const Space& exec, PointSource points) {
  const auto [low, high] = reduce<Bounds<2>>(
      "quadriga::mpi::delaunay::bounds", exec, points.size(),
      KOKKOS_LAMBDA(Index i, Bounds<2> & part) {
        part.add({points[i].x, points[i].y});
      });
  return {{{low[0], low[1]}, {high[0], high[1]}}, points.size()};
}

inline bool are_balanced_regions(const std::vector<Share>& shares, std::int64_t total) {
  for (std::size_t a = 0; a < shares.size(); ++a) {
    if (4 * shares[a].count * static_cast<std::int64_t>(shares.size()) > 5 * total) return false;
    for (std::size_t b = 0; b < a; ++b) {
      if (shares[a].box.squared_gap(shares[b].box) == 0) return false;
    }
  }
  return true;
}

/// The ranks [first, end) are halved at rank `middle` by splits[middle].
struct Split {
  Point at;
  bool by_y;

  QUADRIGA_INLINE bool is_below(Point p) const {
    return by_y ? Point{p.y, p.x} < Point{at.y, at.x} : p < at;
  }
};

/// Bisects the sample across its longer side, in proportion to the ranks on each.
inline void bisect(Site* begin, Site* end, int first_rank, int end_rank,
                   std::vector<Split>& splits) {
  if (end_rank - first_rank < 2 || begin == end) return;
  Bounds<2> box;
  for (const Site* site = begin; site != end; ++site) box.add({site->x, site->y});
  const bool by_y = box.high[1] - box.low[1] > box.high[0] - box.low[0];
  const int middle = (first_rank + end_rank) / 2;
  Site* const median = begin + (end - begin) * (middle - first_rank) / (end_rank - first_rank);
  std::nth_element(begin, median, end, [&](const Site& a, const Site& b) {
    return Split{{b.x, b.y}, by_y}.is_below({a.x, a.y});
  });
  splits[middle] = {{median->x, median->y}, by_y};
  bisect(begin, median, first_rank, middle, splits);
  bisect(median, end, middle, end_rank, splits);
}

template <class Space>
Sites move_to_regions(const Space& exec, Ranks& ranks, Sites input, std::int64_t total,
                      Scratch<Space>& scratch) {
  std::vector<Site> sample = shared_sample<Site>(
      exec, ranks, input.size(), splitter_stride(ranks, total), input, scratch.workspace());
  const int count = ranks.count();
  std::vector<Split> host_splits(count);
  bisect(sample.data(), sample.data() + sample.size(), 0, count, host_splits);
  const auto splits = to_space(exec, host_splits, scratch);

  const auto items = take_key_values<std::uint32_t>(scratch, input.size());
  for_each(
      "quadriga::mpi::delaunay::destinations", exec, input.size(), KOKKOS_LAMBDA(Index i) {
        int first = 0, end = count;
        while (end - first > 1) {
          const int middle = (first + end) / 2;
          (splits[middle].is_below(input.points[i]) ? end : first) = middle;
        }
        items.keys[i] = first, items.values[i] = i;
      });
  const Route route = plan_route(exec, ranks, items, scratch);
  const auto arrived = take<Site>(scratch, route.arrivals());
  send(exec, ranks, route, input, arrived, scratch.workspace());
  return Sites::of(arrived);
}

struct Regions {
  Sites own;                  ///< In order of their ids.
  std::vector<Share> shares;  ///< The boxes' interiors are disjoint.
  std::int64_t total = 0;
};

template <class Space>
Regions settle_regions(const Space& exec, Ranks& ranks, PointSource points,
                       Scratch<Space>& scratch) {
  check_columns(points, "points");
  if (points.size() >= max_index)
    fail(past_limit, "points: ", points.size(), " are too many for one rank");
  const FirstFault bad = find_fault(
      "quadriga::mpi::delaunay::check", exec, points.size(),
      KOKKOS_LAMBDA(Index i) { return !is_supported(points[i]); });
  if (bad) fail_on_unsupported(exec, "points", points, bad.index);
  Regions regions{{points, 0}, ranks.gather_all(measure_share(exec, points))};
  std::int64_t& total = regions.total;
  for (int rank = 0; rank < ranks.count(); total += regions.shares[rank++].count) {
    if (rank == ranks.self()) regions.own.first_id = total;
  }
  if (are_balanced_regions(regions.shares, total)) return regions;
  regions.own = move_to_regions(exec, ranks, regions.own, total, scratch);
  regions.shares = ranks.gather_all(measure_share(exec, regions.own.points));
  return regions;
}

}  // namespace quadriga::detail::delaunay
