// The box around a mesh.
#pragma once

#include <quadriga/delaunay/mesh_source.hpp>
#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/reduce.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail::delaunay {

/// In the space's memory, so that the host need not wait for it.
using MeshBounds = const Bounds<2>*;

template <class Space>
MeshBounds measure_bounds(const Space& exec, MeshSource mesh, Scratch<Space>& scratch) {
  Bounds<2>* const bounds = scratch.template take<Bounds<2>>(1).data;
  reduce_into<Bounds<2>>(
      "quadriga::delaunay::bounds", exec, mesh.hull.size,
      KOKKOS_LAMBDA(Index i, Bounds<2> & part) {
        const Point p = mesh.points[mesh.hull[i]];
        part.add({p.x, p.y});
      },
      left_at(exec, bounds));
  return bounds;
}

}  // namespace quadriga::detail::delaunay
