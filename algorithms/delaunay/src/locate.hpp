// The queries are taken along Morton's curve, in runs. A run stops at a query whose walk is too
// long, and is taken up again in the next of three passes:
//
// 1. with a few steps for each query, which is enough among triangles of ordinary shape;
// 2. with as many as would, for all that are left, cost as much as the skip lists;
// 3. with the skip lists.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/delaunay/locate.hpp>
#include <quadriga/detail/call.hpp>

#include "locate_anywhere.hpp"

namespace quadriga::detail::delaunay {

struct Weights {
  double of[3] = {};
};

/// The barycentric coordinates of a point in the triangle.
QUADRIGA_INLINE Weights weights_in(const Face& face, Point p) {
  const double a = max(doubled_area(p, face.b, face.c), 0.0),
               b = max(doubled_area(p, face.c, face.a), 0.0),
               c = max(doubled_area(p, face.a, face.b), 0.0), sum = a + b + c;
  return sum > 0 ? Weights{{a / sum, b / sum, c / sum}} : Weights{{1.0 / 3, 1.0 / 3, 1.0 / 3}};
}

template <class Space, class Answer>
struct QueryBatch {
  using Shape = ShapeOf<Space>;
  static constexpr Index run = Shape::queries_per_thread;

  Locator locator;
  PointSource queries;
  Answer answer;
  std::int64_t first;
  Span<const Index> order;
  Span<Index> cursors;  ///< By run.
  Span<Index> left;     ///< The number of queries after each pass.

  QUADRIGA_INLINE Index steps_in(int pass) const {
    if (pass != 1) return pass == 0 ? Shape::ordinary_walk : max_index;
    return min(locator.mesh.triangle_count() / left[0] * 2, Shape::longest_walk);
  }

  template <class Shortcuts>
  void walk(const Space& exec, int pass, Shortcuts shortcuts) const {
    const QueryBatch self = *this;
    for_each_task(
        "quadriga::delaunay::locate::walk", exec, cursors.size, KOKKOS_LAMBDA(Index part) {
          constexpr Index lead = 8;
          if (pass > 0 && self.left[pass - 1] == 0) return;
          const Index steps = self.steps_in(pass),
                      end = min((part + 1) * run, static_cast<Index>(self.order.size));
          Index i = pass == 0 ? part * run : self.cursors[part];
          QUADRIGA_NO_UNROLL
          for (Index last = -1; i < end; ++i) {
            const std::int64_t q = self.first + self.order[i],
                               soon = self.first + self.order[min(i + lead, end - 1)];
            prefetch(self.queries.address(soon)), self.answer.expect(soon);
            const Point p = flush_tiny(self.queries[q]);
            const Location found = self.locator(p, last, steps, shortcuts);
            if (!found.is_settled) break;
            self.answer(q, p, found);
          }
          self.cursors[part] = i;
          if (i < end) Atomic<Space>::add(&self.left[pass], end - i);
        });
  }
};

/// Calls answer(q, point, location) for each query, after answer.expect(q). The answer also says
/// how far outside a face a query may count, and if it does beside an edge.
template <class Space, class Answer>
void locate_each(const Space& exec, MeshSource mesh, MeshBounds bounds, PointSource queries,
                 const Answer& answer, Workspace<Space>& workspace) {
  using Batch = QueryBatch<Space, Answer>;
  constexpr std::int64_t most_at_once = 1 << 26;
  Scratch scratch(exec, workspace);
  const Locator locator = make_locator(exec, mesh, bounds, queries.size(), scratch);
  const Skips skips(mesh, scratch);
  const auto left = take<Index>(scratch, 3);
  const Wrap wrap(mesh.box_corner, mesh.periods);
  for (std::int64_t first = 0; first < queries.size(); first += most_at_once) {
    const auto count = static_cast<Index>(min(queries.size() - first, most_at_once));
    Scratch meanwhile(exec, workspace);
    auto order = take_key_values<std::uint32_t>(meanwhile, count),
         spare = take_key_values<std::uint32_t>(meanwhile, count);
    for_each(
        "quadriga::delaunay::locate::keys", exec, count, KOKKOS_LAMBDA(Index i) {
          const Point p = wrap(queries[first + i]);
          order.keys[i] = mesh.triangles.size == 0
                              ? 0
                              : static_cast<std::uint32_t>(locator.curve.place_of<16>(p));
          order.values[i] = i;
          if (i == 0) left[0] = left[1] = left[2] = 0;
        });
    sort_pairs(exec, order, spare, 0, 32, workspace);
    if (!mesh.is_plain()) {
      locate_anywhere(exec, locator, queries, wrap, first, order.values, spare.values, answer,
                      workspace);
      continue;
    }
    const Batch batch{locator, queries,      answer,
                      first,   order.values, spare.values.subspan(0, divide_up(count, Batch::run)),
                      left};
    batch.walk(exec, 0, NoSkips());
    batch.walk(exec, 1, NoSkips());
    skips.build(exec, left.data + 1);
    batch.walk(exec, 2, skips);
  }
}

struct WriteLocation {
  MeshSource mesh;
  Span<Index> triangles;
  Span<double> weights;

  QUADRIGA_INLINE static double reach(const Face&) { return 0; }
  QUADRIGA_INLINE static bool is_beside(Index, Point) { return false; }

  QUADRIGA_INLINE void expect(std::int64_t q) const {
    prefetch(&triangles[q]), prefetch(&weights[3 * q + 1]);
  }
  QUADRIGA_INLINE void operator()(std::int64_t q, Point p, Location found) const {
    const Weights own = found.triangle < 0 ? Weights() : weights_in(Face(mesh, found.triangle), p);
    triangles[q] = found.triangle;
    for (int k = 0; k < 3; ++k) weights[3 * q + k] = own.of[k];
  }
};

template <class Space>
void locate(const Space& exec, MeshSource mesh, PointSource queries, Locations<Space>& locations,
            Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::locate");
  locations.storage.require_apart_from("queries", queries.coordinates);
  require_apart(locations.storage, mesh);
  const std::int64_t count = queries.size();
  locations.storage.fit(exec, locations.triangles, "quadriga::delaunay::locate::triangles", count);
  locations.storage.fit(exec, locations.weights, "quadriga::delaunay::locate::weights", count);
  Scratch scratch(exec, workspace);
  locate_each(exec, mesh, measure_bounds(exec, mesh, scratch), queries,
              WriteLocation{mesh, as_span(locations.triangles), as_span(locations.weights)},
              workspace);
}

}  // namespace quadriga::detail::delaunay
