#pragma once

#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

/// CGAL's Delaunay_triangulation_2 with exact predicates, from a range: its fastest way.
Trial cgal_trial(const std::vector<double>& xy);

}  // namespace quadriga::bench
