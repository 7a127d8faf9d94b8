// Delaunay triangulation in the plane, and what can be done with the mesh. See docs/delaunay.md.
#pragma once

#include <quadriga/delaunay/constrained.hpp>
#include <quadriga/delaunay/edges.hpp>
#include <quadriga/delaunay/locate.hpp>
#include <quadriga/delaunay/periodic.hpp>
#include <quadriga/delaunay/trim.hpp>
#include <quadriga/delaunay/validate.hpp>
#include <quadriga/delaunay/voronoi.hpp>
#include <quadriga/delaunay/voronoi_faces.hpp>
