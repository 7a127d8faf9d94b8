#include "cgal.hpp"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>

#include <CGAL/Delaunay_mesh_face_base_2.h>
#include <CGAL/Delaunay_mesher_2.h>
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
template <class Mesh, class Faces>
Counters describe(const Mesh& mesh, const Faces& faces) {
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

using Constrained = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel,
    CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_2<Kernel>,
                                         CGAL::Delaunay_mesh_face_base_2<Kernel>>,
    CGAL::Exact_predicates_tag>;

/// CGAL's own criteria bound an edge's length, not an area.
struct AngleAndArea {
  using Quality = double;  // the squared sine of the least angle, or less than 0 if it is too large
  using Face_handle = Constrained::Face_handle;

  double squared_sine, max_area;

  CGAL::Mesh_2::Face_badness operator()(Quality quality) const {
    return quality < 0              ? CGAL::Mesh_2::IMPERATIVELY_BAD
           : quality < squared_sine ? CGAL::Mesh_2::BAD
                                    : CGAL::Mesh_2::NOT_BAD;
  }
  CGAL::Mesh_2::Face_badness operator()(Face_handle face, Quality& quality) const {
    const auto &a = face->vertex(0)->point(), &b = face->vertex(1)->point(),
               &c = face->vertex(2)->point();
    const double area = CGAL::area(a, b, c);
    const double u = CGAL::squared_distance(a, b), v = CGAL::squared_distance(b, c),
                 w = CGAL::squared_distance(c, a);
    quality = area > max_area ? -area : 4 * area * area * std::min({u, v, w}) / (u * v * w);
    return (*this)(quality);
  }

  using Is_bad = AngleAndArea;
  AngleAndArea is_bad_object() const { return *this; }
};

std::function<void()> inserting(const std::shared_ptr<Constrained>& mesh,
                                const io::PlanarDomain& domain) {
  std::vector<std::pair<std::size_t, std::size_t>> segments(domain.segments.shape[0]);
  for (std::size_t s = 0; s < segments.size(); ++s)
    segments[s] = {domain.segments.values[2 * s], domain.segments.values[2 * s + 1]};
  return [=, points = as_points(domain.points.values)] {
    mesh->insert_constraints(points.begin(), points.end(), segments.begin(), segments.end());
  };
}

}  // namespace

Trial cgal_constrained_trial(const io::PlanarDomain& domain) {
  const auto mesh = std::make_shared<Constrained>();
  return {inserting(mesh, domain), [mesh] { return describe(*mesh, mesh->finite_face_handles()); },
          [mesh] { mesh->clear(); }};
}

Trial cgal_refine_trial(const io::PlanarDomain& domain, double min_angle, double max_area) {
  const auto mesh = std::make_shared<Constrained>();
  const AngleAndArea criteria{std::pow(std::sin(min_angle * M_PI / 180), 2), max_area};
  return {[=, insert = inserting(mesh, domain), holes = as_points(domain.holes.values)] {
            insert();
            CGAL::refine_Delaunay_mesh_2(*mesh, holes.begin(), holes.end(), criteria);
          },
          [=] {
            double count = 0, bad = 0, quality = 0;
            for (const auto face : mesh->finite_face_handles()) {
              if (face->is_in_domain())
                ++count, bad += criteria(face, quality) != CGAL::Mesh_2::NOT_BAD;
            }
            return Counters{{"triangles", count}, {"deviation", bad / count}, {"tolerance", 0.01}};
          },
          [mesh] { mesh->clear(); }};
}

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
