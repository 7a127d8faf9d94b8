#include "cgal.hpp"

#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/spatial_sort.h>

#include <memory>

#include "triangle_digest.hpp"

namespace quadriga::bench {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Triangulation = CGAL::Delaunay_triangulation_2<Kernel>;

std::vector<Kernel::Point_2> as_points(const std::vector<double>& xy) {
  std::vector<Kernel::Point_2> points;
  for (std::size_t i = 0; i < xy.size(); i += 2) points.emplace_back(xy[i], xy[i + 1]);
  return points;
}

/// Four points on a circle have two Delaunay meshes. CGAL counts the lexicographically greatest as
/// outside the circle of the others, which is our rule too, so even a grid must give our triangles.
template <class Faces>
Counters describe(const Triangulation& mesh, const Faces& faces) {
  TriangleDigest digest;
  double count = 0;
  for (const auto face : faces) {
    if (mesh.is_infinite(face)) continue;
    const auto corner = [&](int k) {
      const Kernel::Point_2& point = face->vertex(k)->point();
      return TriangleDigest::Point{point.x(), point.y()};
    };
    digest.add(corner(0), corner(1), corner(2));
    ++count;
  }
  return {{"check", count}, {"digest", digest.value()}};
}

}  // namespace

Trial cgal_trial(const std::vector<double>& xy) {
  const auto result = std::make_shared<Triangulation>();
  // Freeing the last mesh is no part of making the next.
  return {[result, points = as_points(xy)] { result->insert(points.begin(), points.end()); },
          [result] { return describe(*result, result->finite_face_handles()); },
          [result] { result->clear(); }};
}

Trial cgal_locate_trial(const std::vector<double>& xy, const std::vector<double>& queries) {
  struct State {
    Triangulation mesh;
    std::vector<Kernel::Point_2> queries;
    std::vector<Triangulation::Face_handle> faces;
  };
  const auto state = std::make_shared<State>();
  const auto points = as_points(xy);
  state->mesh.insert(points.begin(), points.end());
  return {[state] {
            CGAL::spatial_sort(state->queries.begin(), state->queries.end());
            Triangulation::Face_handle last;
            for (const auto& query : state->queries)
              state->faces.push_back(last = state->mesh.locate(query, last));
          },
          [state] { return describe(state->mesh, state->faces); },
          [state, queries] { state->queries = as_points(queries), state->faces.clear(); }};
}

}  // namespace quadriga::bench
