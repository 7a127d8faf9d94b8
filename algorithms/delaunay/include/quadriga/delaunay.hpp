// Delaunay triangulation in the plane, and what can be done with the mesh. See docs/delaunay.md.
#pragma once

#include <quadriga/delaunay/triangulate.hpp>
