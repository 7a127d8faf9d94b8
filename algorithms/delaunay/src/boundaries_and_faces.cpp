// Compiles trimming, the boundary and the Voronoi faces, for each space.
#include "boundary.hpp"
#include "trim.hpp"
#include "voronoi_faces.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_COMPILE_FUNCTION(trim)
QUADRIGA_COMPILE_FUNCTION(trace_boundary)
QUADRIGA_COMPILE_FUNCTION(list_faces)

}  // namespace quadriga::detail::delaunay
