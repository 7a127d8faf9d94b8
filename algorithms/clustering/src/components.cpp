// Connected components of a graph: the same union-find, fed by its edges.
#include <quadriga/components.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/detail/union_find.hpp>

#include "tuning.hpp"

namespace quadriga::detail {
namespace clustering {

template <class Space>
void check_graph(const Space& exec, const ArrayRef<1>& row_map, const ArrayRef<1>& entries) {
  const std::int64_t vertices = row_map.extent[0] - 1, edges = entries.extent[0];
  const FirstFault bad = find_fault(
      "quadriga::clustering::check_graph", exec, vertices + 1 + edges,
      KOKKOS_LAMBDA(std::int64_t i) {
        const bool is_offset = i <= vertices;  // the entries follow
        const std::int64_t value =
            is_offset ? row_map.integer(i) : entries.integer(i - vertices - 1);
        const std::int64_t low = !is_offset || i == 0 ? 0
                                 : i == vertices      ? edges
                                                      : row_map.integer(i - 1);
        const std::int64_t high = !is_offset ? vertices - 1 : i == 0 ? 0 : edges;
        return value < low || value > high;
      });
  if (!bad) return;
  if (bad.index <= vertices) {
    fail(bad_value(bad.index), "find_components: row_map(", bad.index, ") is ",
         read_element<std::int64_t>(exec, row_map, bad.index),
         ", but the row map must rise from 0 to the number of entries, ", edges);
  }
  const std::int64_t entry = bad.index - vertices - 1;
  fail(bad_value(entry), "find_components: entries(", entry, ") is ",
       read_element<std::int64_t>(exec, entries, entry), ", but the graph has ", vertices,
       " vertices");
}

/// Threads share out the edges, not the vertices, so that a hub holds none of them up.
template <class Space>
void unite_edges(const Space& exec, const ArrayRef<1>& row_map, const ArrayRef<1>& entries,
                 UnionFind<Space> sets, std::int64_t strip) {
  const auto vertices = static_cast<Index>(sets.parent.size);
  for_each<std::int64_t>(
      "quadriga::clustering::unite_edges", exec, divide_up(entries.extent[0], strip),
      KOKKOS_LAMBDA(std::int64_t item) {
        const std::int64_t first = item * strip, end = min(first + strip, entries.extent[0]);
        Index vertex =
            partition_point(0, vertices, [&](Index v) { return row_map.integer(v + 1) <= first; });
        for (std::int64_t edge = first; edge < end; ++edge) {
          while (row_map.integer(vertex + 1) <= edge) ++vertex;
          sets.unite(vertex, static_cast<Index>(entries.integer(edge)));
        }
      });
}

}  // namespace clustering

template <class Space>
void label_graph(const Space& exec, const ArrayRef<1>& row_map, const ArrayRef<1>& entries,
                 Components<Space>& result, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::graph");
  const std::int64_t vertices = max<std::int64_t>(row_map.extent[0] - 1, 0);
  if (vertices >= max_index)
    fail(past_limit, "find_components: ", vertices, " vertices are more than the limit of ",
         max_index - 1);
  if (vertices == 0 && entries.extent[0] > 0)
    fail(bad_shape, "find_components: the graph has ", entries.extent[0],
         " entries but no vertices");
  result.storage.require_apart_from("the graph", row_map, entries);
  Scratch scratch(exec, workspace);
  if (vertices > 0) clustering::check_graph(exec, row_map, entries);
  result.storage.fit(exec, result.labels, "quadriga::clustering::labels", vertices);

  const Span<Index> labels = as_span(result.labels);
  const UnionFind<Space> sets{labels};

  for_each(
      "quadriga::clustering::make_sets", exec, vertices, KOKKOS_LAMBDA(Index v) { labels[v] = v; });
  clustering::unite_edges(exec, row_map, entries, sets,
                          clustering::ShapeOf<Space>::edges_per_thread);
  const BitSet roots = select(
      "quadriga::clustering::find_roots", exec, vertices,
      KOKKOS_LAMBDA(Index v) { return sets.flatten(v) == v; }, scratch);
  for_each(
      "quadriga::clustering::label", exec, vertices,
      KOKKOS_LAMBDA(Index v) { labels[v] = roots.count_below(labels[v]); });
  result.count = read_back(exec, roots.size());
}

QUADRIGA_COMPILE_FUNCTION(label_graph)

}  // namespace quadriga::detail
