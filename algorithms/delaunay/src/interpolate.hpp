// Interpolation over the triangles. A query in a sliver, or within rounding outside the
// hull, takes its value from the nearest edge of a real triangle.
#pragma once

#include "locate.hpp"
#include "natural_neighbours.hpp"
#include "slivers.hpp"

namespace quadriga::detail::delaunay {

struct Interpolator {
  MeshSource mesh;
  MeshBounds bounds;
  ArrayRef<1> values;
  double outside;
  Interpolation method;
  double roundoff;     ///< Of the coarser type, among the points' and the queries'.
  double query_error;  ///< What a raster's origin adds to the rounding of a query.

  QUADRIGA_INLINE double operator()(Point p, Location found) const {
    if (found.triangle >= 0) return in_triangle(found.triangle, p);
    const Index edge = found.exit < 0 ? -1 : edge_beside(found.exit, p);
    return edge < 0 ? outside : on_edge(edge, p);
  }

  QUADRIGA_INLINE double in_triangle(Index t, Point p) const {
    if (method == Interpolation::nearest) return values.real(nearest_vertex(mesh, t, p));
    const Face face(mesh, t);
    if (const int k = flat_corner(face, bounds); k >= 0) return on_edge(3 * t + k, p);
    if (double smooth = 0;
        method == Interpolation::natural_neighbour && sibson(mesh, values, t, p, smooth))
      return smooth;
    const Weights weights = weights_in(face, p);
    double value = 0;
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) value = add(value, weights.of[k], mesh.vertex(t, k));
    return value;
  }

  /// No less than edge_beside allows for any edge of the triangle.
  QUADRIGA_INLINE double most_reach(const Face& face) const {
    const double size = 2 * max(max(magnitude(face.b - face.a), magnitude(face.c - face.b)),
                                magnitude(face.a - face.c));
    return 2 * (query_error +
                min(rounding_distance(bounds, face.a, 4 * size, roundoff), most_of_spacing * size));
  }

  // From here on, edge 3t + k is the one opposite corner k of triangle t.

  /// A missing value, NaN, does not reach the far edge.
  QUADRIGA_INLINE double add(double sum, double weight, Index vertex) const {
    return weight > 0 ? fma(weight, values.real(vertex), sum) : sum;
  }

  /// Where p falls along the edge, from 0 at its start to 1 at its end.
  QUADRIGA_INLINE double share(Index edge, Point p) const {
    const Face face(mesh, edge / 3, edge % 3);
    const Point along = face.c - face.b;
    return dot(p - face.b, along) / dot(along, along);
  }

  /// Goes inwards through the slivers behind `edge`, to ever shorter edges.
  QUADRIGA_COLD double on_edge(Index edge, Point p) const {
    while (flat_corner(Face(mesh, edge / 3), bounds) == edge % 3) {
      const Index t = edge / 3;
      const int k = (edge + (share(edge, p) < share(edge, mesh.point(t, edge % 3)) ? 2 : 1)) % 3;
      const Index inner = mesh.across(t, k);
      if (inner < 0 || !(mesh.shift_from(t, k, mesh.opposite(t, k)) == Offset())) {
        edge = 3 * t + k;
      } else {
        edge = 3 * inner + mesh.opposite(t, k);
      }
    }
    double weight = clamp(share(edge, p), 0.0, 1.0);
    if (method == Interpolation::nearest) weight = weight > 0.5;
    return add(add(0, 1 - weight, mesh.vertex(edge / 3, edge % 3 + 1)), weight,
               mesh.vertex(edge / 3, edge % 3 + 2));
  }

  /// The hull edge after `edge`, or the one before it.
  QUADRIGA_INLINE Index along_hull(Index edge, bool forwards) const {
    const Index pivot = mesh.vertex(edge / 3, edge % 3 + (forwards ? 2 : 1));
    for (Index t = edge / 3;;) {
      const int k = (mesh.position_of(pivot, t) + (forwards ? 2 : 1)) % 3;
      if (mesh.across(t, k) < 0) return 3 * t + k;
      t = mesh.across(t, k);
    }
  }

  /// The hull edge that p is within rounding of, or -1. `edge` faces p, but along a straight
  /// stretch of a plain mesh's hull it need not be the nearest.
  QUADRIGA_COLD Index edge_beside(Index edge, Point p) const {
    const bool forwards = share(edge, p) > 1;
    for (Index steps = 0; steps <= mesh.hull.size; ++steps, edge = along_hull(edge, forwards)) {
      const Point a = mesh.point(edge / 3, edge % 3 + 1), b = mesh.point(edge / 3, edge % 3 + 2);
      const double size = max(length(b - a), length(mesh.point(edge / 3, edge % 3) - a));
      const double reach =
          query_error +
          min(rounding_distance(bounds, p, Face(mesh, edge / 3).shortest_length(), roundoff),
              most_of_spacing * size);
      if (doubled_area(b, a, p) > reach * length(b - a)) break;
      const double place = share(edge, p);
      const Point end = place > 1 ? b : a;
      if ((place >= 0 && place <= 1) || length(p - end) <= reach) return edge;
      if ((place > 1) != forwards || !mesh.is_plain()) break;  // beyond a corner
    }
    return -1;
  }
};

/// Query q is entry q of the result, in row-major order.
struct WriteValue {
  Interpolator value_at;
  Strided<double, 2> result;

  QUADRIGA_INLINE double reach(const Face& face) const { return value_at.most_reach(face); }
  QUADRIGA_INLINE bool is_beside(Index edge, Point p) const {
    return value_at.edge_beside(edge, p) >= 0;
  }

  QUADRIGA_INLINE double& entry(std::int64_t q) const {
    return result.extent[0] == 1 ? result(0, q)
                                 : result(q / result.extent[1], q % result.extent[1]);
  }
  QUADRIGA_INLINE void expect(std::int64_t q) const { prefetch(&entry(q)); }
  QUADRIGA_INLINE void operator()(std::int64_t q, Point p, Location found) const {
    entry(q) = value_at(p, found);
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
                 Strided<double, 1> result, const InterpolationOptions& options,
                 Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::interpolate");
  check_arrays(mesh, values, result);
  if (result.extent[0] != queries.size())
    fail(bad_shape, "result: it has ", result.extent[0], " entries for ", queries.size(),
         " queries");
  require_disjoint("result", result, "queries", queries.coordinates);
  Scratch scratch(exec, workspace);
  const Interpolator value_at{mesh,
                              measure_bounds(exec, mesh, scratch),
                              values,
                              options.outside_value,
                              options.method,
                              max(roundoff_of(mesh.points), roundoff_of(queries)),
                              0};
  locate_each(exec, mesh, value_at.bounds, queries,
              WriteValue{value_at, ArrayRef<2>(result).as<double>()}, workspace);
}

}  // namespace quadriga::detail::delaunay
