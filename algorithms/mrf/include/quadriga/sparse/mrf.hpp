// Colours a graph for a GraphModel. Needs Kokkos Kernels: link to quadriga::sparse.
#pragma once

#include <KokkosGraph_Distance1Color.hpp>
#include <KokkosKernels_Handle.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/mrf/graph_model.hpp>

namespace quadriga::detail::mrf {

/// The default algorithm differs between backends, and some race. The greedy one does neither.
inline Kokkos::View<int*, Kokkos::HostSpace> greedy_colors(int nodes,
                                                           const std::vector<Index>& ends) {
  using HostArray = Kokkos::View<int*, Kokkos::HostSpace>;
  const HostArray starts("quadriga::mrf::color::starts", nodes + 1);
  const HostArray neighbours("quadriga::mrf::color::neighbours", ends.size());
  for (const Index node : ends) ++starts(node);
  for (int node = 0; node < nodes; ++node) starts(node + 1) += starts(node);
  for (std::size_t i = ends.size(); i-- > 0;) neighbours(--starts(ends[i])) = ends[i ^ 1];

  KokkosKernels::Experimental::KokkosKernelsHandle<
      int, int, float, Kokkos::DefaultHostExecutionSpace, Kokkos::HostSpace, Kokkos::HostSpace>
      handle;
  handle.create_graph_coloring_handle(KokkosGraph::COLORING_SERIAL);
  KokkosGraph::Experimental::graph_color(&handle, nodes, nodes, starts, neighbours);
  return handle.get_graph_coloring_handle()->get_vertex_colors();
}

}  // namespace quadriga::detail::mrf

namespace quadriga::mrf {

/// Gives the ends of each of `edges`, (edges, 2), different colours: the same ones on every
/// backend. Runs on the host, and blocks.
template <class Space, class Edges>
ResultView<std::int32_t*, Space> color_graph(const Space& exec, int nodes, const Edges& edges) {
  const auto ends = detail::mrf::GraphInputs<Space>::checked_ends(
      exec, nodes, detail::mrf::as_indices<Space, 2>(edges));
  ResultView<std::int32_t*, Space> colors(
      Kokkos::view_alloc(exec, std::string("quadriga::mrf::colors")), nodes);
  if (ends.empty()) return colors;
  const auto found = detail::mrf::greedy_colors(nodes, ends);
  detail::copy_from_host(exec, colors.data(), found.data(), nodes);
  detail::fence(exec, "quadriga::mrf::color_graph");
  return colors;
}

}  // namespace quadriga::mrf
