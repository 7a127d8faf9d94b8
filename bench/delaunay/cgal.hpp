#pragma once

#include <quadriga/io/triangle_files.hpp>
#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

/// CGAL's Delaunay_triangulation_2 with exact predicates, from a range: its fastest way.
Trial cgal_trial(const std::vector<double>& xy);

/// Its `locate`, of queries that it first sorts in space, each from the face of the one before.
Trial cgal_locate_trial(const std::vector<double>& xy, const std::vector<double>& queries);

/// Its Constrained_Delaunay_triangulation_2, from ranges of points and index pairs.
Trial cgal_constrained_trial(const io::PlanarDomain& domain);

/// Likewise, and then its Mesh_2 on what the segments enclose, with bounds on angle and area.
Trial cgal_refine_trial(const io::PlanarDomain& domain, double min_angle, double max_area);

}  // namespace quadriga::bench
