#pragma once

#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

/// CGAL's Delaunay_triangulation_2 with exact predicates, from a range: its fastest way.
Trial cgal_trial(const std::vector<double>& xy);

/// Its `locate`, of queries that it first sorts in space, each from the face of the one before.
Trial cgal_locate_trial(const std::vector<double>& xy, const std::vector<double>& queries);

}  // namespace quadriga::bench
