// Linear interpolation over the triangles. A query in a sliver, or within rounding outside the
// hull, takes its value from the nearest edge of a real triangle.
#pragma once

#include "locate.hpp"
#include "slivers.hpp"

namespace quadriga::detail::delaunay {

struct Interpolator {
  Locator locator;
  ArrayRef<1> values;
  double outside;
  double roundoff;     ///< Of the coarser type, among the points' and the queries'.
  double query_error;  ///< What a raster's origin adds to the rounding of a query.

  QUADRIGA_INLINE double operator()(Point p) const {
    const MeshSource& mesh = locator.mesh;
    const Location found = locator(p);
    if (found.triangle < 0) return found.exit < 0 ? outside : beside_hull(found.exit, p);
    if (const int k = flat_corner(mesh, locator.bounds, found.triangle); k >= 0)
      return on_edge(3 * found.triangle + k, p);
    double value = 0;
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k)
      value = add(value, found.weights[k], mesh.vertex(found.triangle, k));
    return value;
  }

  // From here on, edge 3t + k is the one opposite corner k of triangle t.

  /// A missing value, NaN, does not reach the far edge.
  QUADRIGA_INLINE double add(double sum, double weight, Index vertex) const {
    return weight > 0 ? fma(weight, values.real(vertex), sum) : sum;
  }

  /// Where p falls along the edge, from 0 at its start to 1 at its end.
  QUADRIGA_INLINE double share(Index edge, Point p) const {
    const Point along = edge_vector(locator.mesh, edge / 3, edge % 3);
    return dot(p - locator.mesh.point(edge / 3, edge % 3 + 1), along) / dot(along, along);
  }

  /// Goes inwards through the slivers behind `edge`, to ever shorter edges.
  QUADRIGA_COLD double on_edge(Index edge, Point p) const {
    const MeshSource& mesh = locator.mesh;
    while (flat_corner(mesh, locator.bounds, edge / 3) == edge % 3) {
      const Index t = edge / 3;
      const int k = (edge + (share(edge, p) < share(edge, mesh.point(t, edge % 3)) ? 2 : 1)) % 3;
      const Index inner = mesh.across(t, k);
      if (inner < 0) {
        edge = 3 * t + k;
      } else {
        edge = 3 * inner + (mesh.position_of(mesh.vertex(t, k + 1), inner) + 1) % 3;
      }
    }
    const double weight = clamp(share(edge, p), 0.0, 1.0);
    return add(add(0, 1 - weight, mesh.vertex(edge / 3, edge % 3 + 1)), weight,
               mesh.vertex(edge / 3, edge % 3 + 2));
  }

  /// The hull edge after `edge`, or the one before it.
  QUADRIGA_INLINE Index along_hull(Index edge, bool forwards) const {
    const MeshSource& mesh = locator.mesh;
    const Index pivot = mesh.vertex(edge / 3, edge % 3 + (forwards ? 2 : 1));
    for (Index t = edge / 3;;) {
      const int k = (mesh.position_of(pivot, t) + (forwards ? 2 : 1)) % 3;
      if (mesh.across(t, k) < 0) return 3 * t + k;
      t = mesh.across(t, k);
    }
  }

  /// `edge` faces p, but along a straight stretch of the hull it need not be the nearest.
  QUADRIGA_COLD double beside_hull(Index edge, Point p) const {
    const MeshSource& mesh = locator.mesh;
    const bool forwards = share(edge, p) > 1;
    for (Index steps = 0; steps < mesh.hull.size; ++steps, edge = along_hull(edge, forwards)) {
      const Point a = mesh.point(edge / 3, edge % 3 + 1), b = mesh.point(edge / 3, edge % 3 + 2);
      const double size = max(length(b - a), length(mesh.point(edge / 3, edge % 3) - a));
      const double reach =
          query_error +
          min(rounding_distance(locator.bounds, p, shortest_length(mesh, edge / 3), roundoff),
              most_of_spacing * size);
      if (doubled_area(b, a, p) > reach * length(b - a)) break;
      const double place = share(edge, p);
      const Point end = place > 1 ? b : a;
      if ((place >= 0 && place <= 1) || length(p - end) <= reach) return on_edge(edge, p);
      if ((place > 1) != forwards) break;  // beyond a corner
    }
    return outside;
  }
};

inline void check_arrays(MeshSource mesh, ArrayRef<1> values, const AnyArray& result) {
  if (values.extent[0] != mesh.point_count())
    fail(bad_shape, "values: there are ", values.extent[0], " for ", mesh.point_count(), " points");
  require_disjoint("result", result, "values", values);
  require_disjoint("result", result, "points", mesh.points.coordinates);
}

inline double roundoff_of(PointSource points) {
  return points.coordinates.holds<float>() ? float_roundoff : unit_roundoff;
}

template <class Space>
void interpolate(const Space& exec, MeshSource mesh, ArrayRef<1> values, PointSource queries,
                 Strided<double, 1> result, double outside, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::interpolate");
  check_arrays(mesh, values, result);
  if (result.extent[0] != queries.size())
    fail(bad_shape, "result: it has ", result.extent[0], " entries for ", queries.size(),
         " queries");
  require_disjoint("result", result, "queries", queries.coordinates);
  Scratch scratch(exec, workspace);
  const Interpolator value_at{make_locator(exec, mesh, queries.size(), scratch), values, outside,
                              max(roundoff_of(mesh.points), roundoff_of(queries)), 0};
  for_each<std::int64_t>(
      "quadriga::delaunay::interpolate", exec, queries.size(),
      KOKKOS_LAMBDA(std::int64_t q) { result(q) = value_at(queries[q]); });
}

template <class Space>
void rasterize(const Space& exec, MeshSource mesh, ArrayRef<1> values, RasterGrid grid,
               Strided<double, 2> result, double outside, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::interpolate");
  check_arrays(mesh, values, result);
  if (!std::isfinite(grid.x + grid.y + grid.step_x + grid.step_y))
    fail(bad_argument, "grid: origin (", grid.x, ", ", grid.y, ") and steps (", grid.step_x, ", ",
         grid.step_y, ") must be finite");
  const std::int64_t columns = result.extent[1], count = result.extent[0] * columns;
  Scratch scratch(exec, workspace);
  const Interpolator value_at{make_locator(exec, mesh, count, scratch), values, outside,
                              roundoff_of(mesh.points),
                              4 * unit_roundoff * magnitude({grid.x, grid.y})};
  for_each<std::int64_t>(
      "quadriga::delaunay::interpolate", exec, count, KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t row = i / columns, column = i % columns;
        result(row, column) = value_at({grid.x + column * grid.step_x, grid.y + row * grid.step_y});
      });
}

}  // namespace quadriga::detail::delaunay
