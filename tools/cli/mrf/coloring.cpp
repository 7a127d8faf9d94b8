#include "coloring.hpp"

#include <quadriga/error.hpp>

#ifdef QUADRIGA_HAS_KERNELS

#include <quadriga/sparse/mrf.hpp>

#include "transfer.hpp"

std::vector<std::int32_t> quadriga::cli::color_nodes(int nodes,
                                                     const io::Array<std::int32_t>& edges) {
  const Kokkos::DefaultHostExecutionSpace exec;
  return support::download(
      exec, mrf::color_graph(exec, nodes, support::upload(exec, edges.values, edges.shape[0], 2)));
}

#else

std::vector<std::int32_t> quadriga::cli::color_nodes(int, const io::Array<std::int32_t>&) {
  detail::fail(
      "this model is not a grid with one pairwise table, and this build has no Kokkos Kernels to "
      "colour other graphs");
}

#endif
