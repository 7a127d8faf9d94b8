// Jump and walk: a query jumps to a sampled triangle near it in Morton order, then crosses edges
// that face it. In a Delaunay triangulation such a walk cannot cycle.
#pragma once

#include <quadriga/delaunay/locate.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/sort.hpp>

#include "measures.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE Point centroid(const MeshSource& mesh, Index t) {
  const Point a = mesh.point(t, 0), b = mesh.point(t, 1), c = mesh.point(t, 2);
  return {(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
}

struct Location {
  Index triangle = -1;
  Index exit = -1;  ///< Outside: 3t + k, for a hull edge that faces the query.
  double weights[3] = {};
};

struct Locator {
  static constexpr int key_bits = 27;  // for each axis

  MeshSource mesh;
  MeshBounds bounds;
  KeyValues<std::uint64_t> samples;

  QUADRIGA_INLINE std::uint64_t morton_key(Point p) const {
    return morton_code<key_bits>(*bounds, {p.x, p.y});
  }

  /// The curve has leaps, so the nearest of a few neighbours on it is taken.
  QUADRIGA_INLINE Index jump(Point p) const {
    const std::uint64_t key = morton_key(p);
    const auto count = static_cast<Index>(samples.keys.size);
    const Index place = partition_point(0, count, [&](Index i) { return samples.keys[i] < key; });
    Index best = -1;
    double least = HUGE_VAL;
    for (Index i = max(place - 2, 0); i < min(place + 2, count); ++i) {
      const Point away = centroid(mesh, samples.values[i]) - p;
      if (dot(away, away) < least) best = samples.values[i], least = dot(away, away);
    }
    return best;
  }

  /// Of the triangles that share the edge or vertex which p is on.
  QUADRIGA_INLINE Index first_holder(Index t, unsigned on_edges) const {
    if (on_edges == 0) return t;
    if (popcount(on_edges) == 1) {
      const Index across = mesh.across(t, lowest_bit(on_edges));
      return across < 0 ? t : min(t, across);
    }
    const Index vertex = mesh.vertex(t, lowest_bit(~on_edges));
    Index first = t;
    for (int turn = 1; turn <= 2; ++turn) {
      Index other = t;
      do {
        first = min(first, other);
        other = mesh.across(other, mesh.position_of(vertex, other) + turn);
      } while (other >= 0 && other != t);
      if (other == t) break;
    }
    return first;
  }

  QUADRIGA_INLINE Location walk(Point p) const {
    for (Index t = jump(p), steps = 0; t >= 0 && steps <= mesh.triangle_count(); ++steps) {
      unsigned on_edges = 0;
      int k = 0;
      for (; k < 3; ++k) {
        const int side = orientation(mesh.point(t, k + 1), mesh.point(t, k + 2), p);
        if (side < 0) break;
        on_edges |= (side == 0) << k;
      }
      if (k == 3) return {first_holder(t, on_edges)};
      if (mesh.across(t, k) < 0) return {-1, 3 * t + k};
      t = mesh.across(t, k);
    }
    return {};
  }

  QUADRIGA_INLINE Location operator()(Point p) const {
    p = flush_tiny(p);
    if (mesh.triangle_count() == 0 || !is_supported(p)) return {};
    Location found = walk(p);
    if (found.triangle < 0) return found;
    double sum = 0;
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Point a = mesh.point(found.triangle, k + 1), b = mesh.point(found.triangle, k + 2);
      sum += found.weights[k] = max(doubled_area(p, a, b), 0.0);
    }
    for (double& weight : found.weights) weight = sum > 0 ? weight / sum : 1.0 / 3;
    return found;
  }
};

/// Samples about as many triangles as there are queries, so neither half of the work dominates.
template <class Space>
Locator make_locator(const Space& exec, MeshSource mesh, std::int64_t queries,
                     Scratch<Space>& scratch) {
  const EvenSplit stretches{
      mesh.triangle_count(),
      min<std::int64_t>(divide_up(mesh.triangle_count(), 2), max<std::int64_t>(queries, 1024))};
  Locator locator{mesh, measure_bounds(exec, mesh, scratch),
                  take_key_values<std::uint64_t>(scratch, stretches.count)};
  auto spare = take_key_values<std::uint64_t>(scratch, stretches.count);
  for_each(
      "quadriga::delaunay::locate::sample", exec, stretches.count, KOKKOS_LAMBDA(Index i) {
        const Index t = locator.samples.values[i] = static_cast<Index>(stretches.begin(i));
        locator.samples.keys[i] = locator.morton_key(centroid(mesh, t));
      });
  sort_pairs(exec, locator.samples, spare, 0, 2 * Locator::key_bits, scratch.workspace());
  return locator;
}

template <class Space>
void locate(const Space& exec, MeshSource mesh, PointSource queries, Locations<Space>& locations,
            Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::locate");
  locations.storage.require_apart_from("queries", queries.coordinates);
  require_apart(locations.storage, mesh);
  const std::int64_t count = queries.size();
  locations.storage.fit(exec, locations.triangles, "quadriga::delaunay::locate::triangles", count);
  locations.storage.fit(exec, locations.weights, "quadriga::delaunay::locate::weights", count);
  const auto triangles = as_span(locations.triangles);
  const auto weights = as_span(locations.weights);
  Scratch scratch(exec, workspace);
  const Locator locator = make_locator(exec, mesh, count, scratch);
  for_each<std::int64_t>(
      "quadriga::delaunay::locate::walk", exec, count, KOKKOS_LAMBDA(std::int64_t q) {
        const Location found = locator(queries[q]);
        triangles[q] = found.triangle;
        for (int k = 0; k < 3; ++k) weights[3 * q + k] = found.weights[k];
      });
}

}  // namespace quadriga::detail::delaunay
