#include "cgal.hpp"

#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <memory>

#include "triangle_digest.hpp"

namespace quadriga::bench {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Triangulation = CGAL::Delaunay_triangulation_2<Kernel>;

/// Four points on a circle have two Delaunay meshes. CGAL counts the lexicographically greatest as
/// outside the circle of the others, which is our rule too, so even a grid must give our triangles.
Counters describe(const Triangulation& mesh) {
  TriangleDigest digest;
  for (const auto face : mesh.finite_face_handles()) {
    const auto corner = [&](int k) {
      const Kernel::Point_2& point = face->vertex(k)->point();
      return TriangleDigest::Point{point.x(), point.y()};
    };
    digest.add(corner(0), corner(1), corner(2));
  }
  return {{"check", mesh.number_of_faces()}, {"digest", digest.value()}};
}

}  // namespace

Trial cgal_trial(const std::vector<double>& xy) {
  std::vector<Kernel::Point_2> points;
  for (std::size_t i = 0; i < xy.size(); i += 2) points.emplace_back(xy[i], xy[i + 1]);
  const auto result = std::make_shared<Triangulation>();
  // Freeing the last mesh is no part of making the next.
  return {[result, points = std::move(points)] { result->insert(points.begin(), points.end()); },
          [result] { return describe(*result); }, [result] { result->clear(); }};
}

}  // namespace quadriga::bench
