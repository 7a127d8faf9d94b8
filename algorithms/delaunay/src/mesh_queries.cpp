// Compiles what can be done with a finished mesh, for each space.
#include "edges.hpp"
#include "interpolate.hpp"
#include "validate.hpp"
#include "voronoi.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_COMPILE_FUNCTION(list_edges)
QUADRIGA_COMPILE_FUNCTION(fill_matrix)
QUADRIGA_COMPILE_FUNCTION(clip_cells)
QUADRIGA_COMPILE_FUNCTION(locate)
QUADRIGA_COMPILE_FUNCTION(interpolate)
QUADRIGA_COMPILE_FUNCTION(rasterize)
QUADRIGA_COMPILE_FUNCTION(validate)

}  // namespace quadriga::detail::delaunay
