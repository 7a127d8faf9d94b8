// Compiles location and interpolation, for each space.
#include "raster.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_COMPILE_FUNCTION(locate)
QUADRIGA_COMPILE_FUNCTION(interpolate)
QUADRIGA_COMPILE_FUNCTION(rasterize)

}  // namespace quadriga::detail::delaunay
