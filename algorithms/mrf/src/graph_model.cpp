// Builds a graph model from a caller's arrays.
#include <numeric>
#include <quadriga/detail/call.hpp>

#include "checked_copy.hpp"
#include "magnitudes.hpp"

namespace quadriga::detail::mrf {

/// Counting sort: returns where each key's items start, and the end.
template <class Item>
std::vector<Index> group_by(const std::vector<Index>& keys, Index key_count,
                            std::vector<Item>& items) {
  std::vector<Index> starts(key_count + 1, 0);
  for (const Index key : keys) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> next = starts;
  const std::vector<Item> unsorted = items;
  for (std::size_t i = 0; i < keys.size(); ++i) items[next[keys[i]]++] = unsorted[i];
  return starts;
}

template <class Space>
std::vector<Index> copy_indices(const Space& exec, const Strided<const Index, 2>& array) {
  ResultStorage storage;
  const std::int64_t width = array.extent[1];
  const auto packed =
      model_array<Index>(exec, storage, "quadriga::mrf::indices", array.extent[0] * width);
  for_each(
      "quadriga::mrf::copy_indices", exec, packed.size,
      KOKKOS_LAMBDA(Index i) { packed[i] = array(i / width, i % width); });
  return to_host(exec, packed);
}

template <class Space>
std::vector<Index> GraphInputs<Space>::checked_ends(const Space& exec, int nodes,
                                                    const Strided<const Index, 2>& edges) {
  expect(nodes >= 1 && nodes <= max_sites, "nodes", nodes, "1 to ", max_sites);
  if (edges.extent[1] != 2 || edges.extent[0] > max_sites)
    fail(bad_shape, "mrf: edges are ", edges.extent[0], " x ", edges.extent[1],
         "; expected 2 columns and at most ", max_sites, " rows");
  std::vector<Index> ends = copy_indices(exec, edges);
  for (Index i = 0; i < 2 * edges.extent[0]; ++i) {
    if (ends[i] < 0 || ends[i] >= nodes)
      fail(bad_value(i / 2), "mrf: edges(", i / 2, ", ", i % 2, ") is ", ends[i],
           "; expected 0 to ", nodes - 1);
    if (ends[i] == ends[i ^ 1])
      fail(bad_value(i / 2), "mrf: edge ", i / 2, " joins node ", ends[i], " to itself");
  }
  return ends;
}

template <class Space>
void GraphInputs<Space>::assign(const Space& exec, GraphData& graph, const ArrayRef<2>& unary,
                                const Strided<const Index, 2>& edges, const ArrayRef<3>& tables,
                                const Strided<const Index, 1>& colors) {
  const Call call(exec, "quadriga::mrf::model");
  GraphTerms& terms = graph.terms;
  graph.scales.unary = copy_unary(exec, graph.storage, unary, 2, terms);
  const Index nodes = terms.width, labels = terms.labels;
  const std::int64_t edge_count = edges.extent[0];
  const std::vector<Index> ends = checked_ends(exec, nodes, edges);
  if (colors.extent[0] != nodes)
    fail(bad_shape, "mrf: there are ", colors.extent[0], " colors for ", nodes, " nodes");
  const auto [table_count, rows, columns] = tables.extent;
  if ((table_count != 1 && table_count != edge_count) || rows != labels || columns != labels) {
    fail(bad_shape, "mrf: tables are ", table_count, " x ", rows, " x ", columns,
         "; expected 1 or ", edge_count, " of ", labels, " x ", labels);
  }
  const auto copy = model_array<float>(exec, graph.storage, "quadriga::mrf::tables",
                                       table_count * labels * labels);
  graph.scales.pair_range = 2 * copy_costs(exec, "tables", 2, tables, true, copy);

  const auto color = copy_indices(exec, {colors.data, {nodes, 1}, {colors.stride[0], 0}});
  for (Index i = 0; i < nodes; ++i) {
    if (color[i] < 0 || color[i] > nodes)
      fail(bad_value(i), "mrf: colors(", i, ") is ", color[i], "; expected 0 to ", nodes);
  }
  std::vector<Arc> arcs(ends.size());
  for (Index i = 0; i < 2 * edge_count; ++i) {
    if (color[ends[i]] == color[ends[i ^ 1]])
      fail(bad_value(i / 2), "mrf: edge ", i / 2, " joins nodes ", ends[i], " and ", ends[i ^ 1],
           ", which have the same color");
    arcs[i] = {ends[i ^ 1], i};
  }
  std::vector<Index> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  graph.color_starts = group_by(color, *std::max_element(color.begin(), color.end()) + 1, order);
  graph.nodes_by_color = keep(exec, graph.storage, "quadriga::mrf::nodes_by_color", order).data;
  terms.first_arc =
      keep(exec, graph.storage, "quadriga::mrf::first_arc", group_by(ends, nodes, arcs)).data;
  terms.arcs = keep(exec, graph.storage, "quadriga::mrf::arcs", arcs).data;
  terms.tables = copy.data;
  terms.table_stride = table_count == 1 ? 0 : labels * labels;
  terms.edges = static_cast<int>(edge_count);
  graph.scales.coupled = edge_count > 0;
  graph.scales.typical = TypicalCost<Space>::of(exec, graph);
}

QUADRIGA_COMPILE_CLASS(struct GraphInputs)

}  // namespace quadriga::detail::mrf
