#include "cgal.hpp"

#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <memory>

namespace quadriga::bench {

Trial cgal_trial(const std::vector<double>& xy) {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Triangulation = CGAL::Delaunay_triangulation_2<Kernel>;
  std::vector<Kernel::Point_2> points;
  for (std::size_t i = 0; i < xy.size(); i += 2) points.emplace_back(xy[i], xy[i + 1]);
  const auto result = std::make_shared<Triangulation>();
  const bool is_long = points.size() >= 500000;
  return {[result, points = std::move(points)] {
            result->clear();
            result->insert(points.begin(), points.end());
          },
          [result] {
            return Counters{{"check", result->number_of_faces()}};
          },
          !is_long};
}

}  // namespace quadriga::bench
