// With WRONG_VIEW, this must fail to compile, and say why.
#include <quadriga/delaunay.hpp>

#ifdef WRONG_VIEW
using Coordinate = int;
#else
using Coordinate = float;
#endif

auto mesh_of(const Kokkos::View<Coordinate**>& points) {
  return quadriga::triangulate(Kokkos::DefaultExecutionSpace(), points);
}
