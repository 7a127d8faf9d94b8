// Compiles what follows from a finished mesh alone, for each space.
#include "edges.hpp"
#include "matrix.hpp"
#include "validate.hpp"
#include "voronoi.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_COMPILE_FUNCTION(list_edges)
QUADRIGA_COMPILE_FUNCTION(fill_matrix)
QUADRIGA_COMPILE_FUNCTION(clip_cells)
QUADRIGA_COMPILE_FUNCTION(validate)

}  // namespace quadriga::detail::delaunay
