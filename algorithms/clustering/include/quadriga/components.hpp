// Connected components of a graph in compressed row storage.
#pragma once

#include <quadriga/detail/clustering_inputs.hpp>
#include <quadriga/detail/result_storage.hpp>
#include <quadriga/error.hpp>
#include <quadriga/workspace.hpp>

namespace quadriga {

/// The neighbours of vertex v are entries[row_map[v] .. row_map[v + 1]). An edge links both its
/// ends, so it may be listed once or twice.
template <class RowMap, class Entries>
struct CrsGraph {
  RowMap row_map;
  Entries entries;
};

template <class RowMap, class Entries>
CrsGraph(RowMap, Entries) -> CrsGraph<RowMap, Entries>;

/// Components are numbered by their smallest vertex.
template <class Space>
struct Components {
  detail::ResultView<std::int32_t*, Space> labels;  ///< For each vertex.
  std::int32_t count = 0;
  detail::ResultStorage storage;
};

namespace detail {
template <class Space>
void label_graph(const Space& exec, const IntegerArray& row_map, const IntegerArray& entries,
                 Components<Space>& result, Workspace<Space>& workspace);

template <class Graph>
auto pattern_of(const Graph& graph) -> decltype(static_cast<void>(graph.row_map), graph) {
  return graph;
}

template <class Matrix>
auto pattern_of(const Matrix& matrix) -> decltype((matrix.graph)) {
  return matrix.graph;
}
}  // namespace detail

/// `graph` is a CrsGraph, a StaticCrsGraph or a square Kokkos Kernels CrsMatrix, whose stored
/// entries are the edges. Waits for the checks of the graph and for the number of components.
template <class Space, class Graph>
void find_components(const Space& exec, const Graph& graph, Components<Space>& result,
                     Workspace<Space>& workspace) {
  const auto& pattern = detail::pattern_of(graph);
  detail::label_graph(exec, detail::IntegerArray::from<Space>(pattern.row_map),
                      detail::IntegerArray::from<Space>(pattern.entries), result, workspace);
}

template <class Space, class Graph>
Components<Space> find_components(const Space& exec, const Graph& graph) {
  Components<Space> result;
  Workspace<Space> workspace;
  find_components(exec, graph, result, workspace);
  return result;
}

}  // namespace quadriga
