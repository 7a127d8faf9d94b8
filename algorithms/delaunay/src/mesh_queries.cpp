// Compiles what can be done with a finished mesh, for each space.
#include "edges.hpp"
#include "interpolate.hpp"
#include "validate.hpp"
#include "voronoi.hpp"

namespace quadriga::detail::delaunay {

#define QUADRIGA_INSTANTIATE(Space)                                                                \
  template void list_edges(const Space&, MeshSource, MeshEdges<Space>&, Workspace<Space>&);        \
  template void fill_matrix(const Space&, MeshSource, MatrixKind, Span<Index>, Span<Index>,        \
                            Span<double>, Workspace<Space>&);                                      \
  template void clip_cells(const Space&, MeshSource, Rectangle, VoronoiCells<Space>&,              \
                           Workspace<Space>&);                                                     \
  template void locate(const Space&, MeshSource, PointSource, Locations<Space>&,                   \
                       Workspace<Space>&);                                                         \
  template void interpolate(const Space&, MeshSource, ArrayRef<1>, PointSource,                    \
                            Strided<double, 1>, double, Workspace<Space>&);                        \
  template void interpolate(const Space&, MeshSource, ArrayRef<1>, RasterGrid, Strided<double, 2>, \
                            double, Workspace<Space>&);                                            \
  template Validation validate(const Space&, MeshSource, Workspace<Space>&);
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail::delaunay
