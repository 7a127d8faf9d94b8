// Checks the labels that each node may take, and puts them in order.
#pragma once

#include <numeric>

#include "adjacency.hpp"
#include "checked_copy.hpp"

namespace quadriga::detail::mrf {

template <class T, class Space>
std::vector<T> copy_to_vector(const Space& exec, const ArrayRef<2>& array) {
  ResultStorage storage;
  const std::int64_t width = array.extent[1];
  const auto packed =
      model_array<T>(exec, storage, "quadriga::mrf::input", array.extent[0] * width);
  for_each(
      "quadriga::mrf::copy_input", exec, packed.size, KOKKOS_LAMBDA(Index i) {
        packed[i] = array.holds<T>() ? array.as<T>()(i / width, i % width)
                                     : array.real<T>(i / width, i % width);
      });
  return to_host(exec, packed);
}

template <class Space>
std::vector<Index> checked_starts(const Space& exec, const ListedCosts& given) {
  const std::int64_t nodes = given.starts.extent[0] - 1, entries = given.labels.extent[0];
  expect(nodes >= 1 && nodes <= max_sites, "the number of lists", nodes, "1 to ", max_sites);
  if (entries != given.costs.extent[0] || entries > max_index)
    fail(bad_shape, "mrf: the lists have ", entries, " labels and ", given.costs.extent[0],
         " costs; expected one number, up to ", max_index);
  std::vector<Index> starts = copy_to_vector<Index>(exec, given.starts);
  if (starts.front() != 0 || starts.back() != entries)
    fail(bad_shape, "mrf: starts run from ", starts.front(), " to ", starts.back(),
         "; expected 0 to ", entries);
  for (Index node = 0; node < nodes; ++node) {
    if (starts[node + 1] <= starts[node])
      fail(bad_value(node), "mrf: starts(", node + 1, ") is ", starts[node + 1],
           "; expected more than ", starts[node], ", as each node needs a label");
  }
  return starts;
}

/// Sets the graph's sites and scales.unary. Returns each node's labels.
template <class Space>
Groups<Index> copy_lists(const Space& exec, GraphData& graph, const ListedCosts& given) {
  Groups<Index> lists{checked_starts(exec, given), {}};
  const auto labels = copy_to_vector<Index>(exec, given.labels);
  const auto costs = copy_to_vector<double>(exec, given.costs);
  Sites sites{nullptr, 1, 1, lists.count(), 2};
  std::vector<float> unary;
  std::vector<Index> order;
  for (Index node = 0; node < lists.count(); ++node) {
    order.resize(lists.starts[node + 1] - lists.starts[node]);
    std::iota(order.begin(), order.end(), lists.starts[node]);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return labels[a] < labels[b]; });
    bool has_finite = false;
    for (const Index i : order) {
      if (labels[i] < 0 || labels[i] >= max_graph_labels)
        fail(bad_value(i), "mrf: labels(", i, ") is ", labels[i], "; expected 0 to ",
             max_graph_labels - 1);
      if (i != order[0] && labels[i] == lists.items.back())
        fail(bad_value(i), "mrf: labels(", i, ") is ", labels[i], ", which node ", node,
             " has already");
      if (!is_valid_cost(costs[i]))
        fail(bad_value(i), "mrf: costs(", i, ") is ", costs[i], valid_costs);
      lists.items.push_back(labels[i]);
      unary.push_back(stored_cost(costs[i]));
      if (is_hard(unary.back())) continue;
      has_finite = true;
      graph.scales.unary = max(graph.scales.unary, fabs(unary.back()));
    }
    if (!has_finite) fail(bad_value(node), "mrf: no label of node ", node, " has a finite cost");
    sites.labels = max(sites.labels, lists.items.back() + 1);
    sites.longest_list = max(sites.longest_list, static_cast<int>(order.size()));
  }
  sites.list_entries = lists.starts.back();
  const Span<float> copy = unary_array(exec, graph.storage, sites.list_entries);
  copy_from_host(exec, copy.data, unary.data(), sites.list_entries);
  sites.unary = copy.data;
  sites.list_starts = keep(exec, graph.storage, "quadriga::mrf::list_starts", lists.starts).data;
  sites.listed = keep(exec, graph.storage, "quadriga::mrf::lists", lists.items).data;
  static_cast<Sites&>(graph.terms) = sites;
  return lists;
}

}  // namespace quadriga::detail::mrf
