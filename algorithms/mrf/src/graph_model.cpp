// Builds a graph model from a caller's arrays.
#include <quadriga/detail/call.hpp>

#include "label_lists.hpp"
#include "magnitudes.hpp"
#include "pair_table.hpp"

namespace quadriga::detail::mrf {

template <class Space>
Trees keep_trees(const Space& exec, ResultStorage& storage, const std::string& name,
                 const HostTrees& host) {
  if (host.tree_of.empty()) return {};
  const std::string label = "quadriga::mrf::" + name;
  return {keep(exec, storage, label.c_str(), host.trees.items).data,
          keep(exec, storage, (label + "::starts").c_str(), host.trees.starts).data,
          keep(exec, storage, (label + "::tree_of").c_str(), host.tree_of).data, host.color_starts};
}

template <class Space>
void keep_arcs(const Space& exec, GraphData& graph, const Adjacency& adjacency) {
  GraphTerms& terms = graph.terms;
  terms.first_arc = keep(exec, graph.storage, "quadriga::mrf::first_arc", adjacency.starts).data;
  terms.arcs = keep(exec, graph.storage, "quadriga::mrf::arcs", adjacency.items).data;
  std::vector<Index> ends(adjacency.items.size());
  for (const Arc& arc : adjacency.items) ends[arc.end ^ 1] = arc.neighbour;
  terms.ends = keep(exec, graph.storage, "quadriga::mrf::ends", ends).data;
  terms.edges = adjacency.starts.back() / 2;
  for (Index node = 0; node < adjacency.count(); ++node)
    terms.most_arcs = max(terms.most_arcs, adjacency.starts[node + 1] - adjacency.starts[node]);
}

/// Lays out the edges for each solver. `lists` has no group if each node may take every label.
template <class Space>
void connect(const Space& exec, GraphData& graph, const Adjacency& adjacency,
             const std::vector<Index>& colors, const Groups<Index>& lists) {
  keep_arcs(exec, graph, adjacency);
  const GraphTerms& terms = graph.terms;
  const Groups<Index> by_color = group_by_color(colors);
  graph.color_starts = by_color.starts;
  graph.nodes_by_color =
      keep(exec, graph.storage, "quadriga::mrf::nodes_by_color", by_color.items).data;
  graph.blocks[0] = keep_trees(exec, graph.storage, "blocks", grow_blocks(adjacency, 31, false));
  graph.blocks[1] =
      keep_trees(exec, graph.storage, "other_blocks", grow_blocks(adjacency, 23, true));
  if (terms.edges < terms.count())
    graph.forest = keep_trees(exec, graph.storage, "forest", components_if_acyclic(adjacency, {}));

  graph.message_entries = std::int64_t{2} * terms.edges * terms.labels;
  if (terms.listed) {
    std::vector<std::int64_t> starts(adjacency.items.size());
    graph.message_entries = 0;
    for (Index node = 0; node < terms.count(); ++node) {
      for (const Arc& arc : adjacency[node]) {
        starts[arc.end] = graph.message_entries;
        graph.message_entries += lists.starts[node + 1] - lists.starts[node];
      }
    }
    graph.message_starts = keep(exec, graph.storage, "quadriga::mrf::message_starts", starts).data;
    const Groups<Offer> moves = schedule_moves(adjacency, lists, terms.labels);
    graph.offers = keep(exec, graph.storage, "quadriga::mrf::offers", moves.items).data;
    graph.offer_starts = moves.starts;
  }
  graph.scales.coupled = terms.edges > 0;
  graph.scales.typical = TypicalCost<Space>::of(exec, graph);
}

template <class Space>
void copy_edge_tables(const Space& exec, GraphData& graph, const ArrayRef<3>& tables,
                      std::int64_t edges) {
  const int labels = graph.terms.labels;
  const auto [count, rows, columns] = tables.extent;
  if (count != edges || rows != labels || columns != labels) {
    fail(bad_shape, "mrf: tables are ", count, " x ", rows, " x ", columns, "; expected 1 or ",
         edges, " of ", labels, " x ", labels);
  }
  const auto copy =
      model_array<float>(exec, graph.storage, "quadriga::mrf::tables", count * labels * labels);
  const float largest = copy_costs(exec, "tables", 3, tables, true, copy);
  const FirstFault hard = find_fault(
      "quadriga::mrf::find_hard", exec, copy.size,
      KOKKOS_LAMBDA(std::int64_t i) { return is_hard(copy[i]); });
  graph.terms.pair = {
      copy.data, nullptr, nullptr, labels, 0, false, false, -largest, hard ? hard_cost : largest};
  graph.terms.table_size = labels * labels;
  graph.table = copy;
  graph.scales.pair_range = 2 * largest;
}

template <class Space>
std::vector<Index> checked_colors(const Space& exec, const Strided<const Index, 1>& given,
                                  Index nodes, const std::vector<Index>& ends) {
  if (given.extent[0] != nodes)
    fail(bad_shape, "mrf: there are ", given.extent[0], " colors for ", nodes, " nodes");
  std::vector<Index> colors = copy_to_vector<Index>(exec, given);
  for (Index i = 0; i < nodes; ++i) {
    if (colors[i] < 0 || colors[i] > nodes)
      fail(bad_value(i), "mrf: colors(", i, ") is ", colors[i], "; expected 0 to ", nodes);
  }
  for (Index i = 0; i < static_cast<Index>(ends.size()); i += 2) {
    if (colors[ends[i]] == colors[ends[i + 1]])
      fail(bad_value(i / 2), "mrf: edge ", i / 2, " joins nodes ", ends[i], " and ", ends[i + 1],
           ", which have the same color");
  }
  return colors;
}

template <class Space>
std::vector<Index> GraphInputs<Space>::checked_ends(const Space& exec, int nodes,
                                                    const Pairs& edges) {
  expect(nodes >= 1 && nodes <= max_sites, "nodes", nodes, "1 to ", max_sites);
  if (edges.extent[1] != 2 || edges.extent[0] > max_sites)
    fail(bad_shape, "mrf: edges are ", edges.extent[0], " x ", edges.extent[1],
         "; expected 2 columns and at most ", max_sites, " rows");
  std::vector<Index> ends = copy_to_vector<Index>(exec, edges);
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
                                const Pairs& edges, const PairCosts& pairwise,
                                const Strided<const Index, 1>* colors) {
  const Call call(exec, "quadriga::mrf::model");
  GraphTerms& terms = graph.terms;
  const auto* const tables = std::get_if<ArrayRef<3>>(&pairwise);
  graph.scales.unary =
      copy_unary(exec, graph.storage, unary, 2, tables ? max_labels : max_graph_labels, terms);
  const std::vector<Index> ends = checked_ends(exec, terms.count(), edges);
  if (tables && tables->extent[0] != 1) {
    copy_edge_tables(exec, graph, *tables, edges.extent[0]);
  } else {
    set_pair_table(exec, graph, terms.labels, pairwise);
  }
  const Adjacency adjacency = adjacency_of(terms.count(), ends);
  connect(exec, graph, adjacency,
          colors ? checked_colors(exec, *colors, terms.count(), ends) : color_greedily(adjacency),
          {});
}

template <class Space>
void GraphInputs<Space>::assign(const Space& exec, GraphData& graph, const ListedCosts& unary,
                                const Pairs& edges, const Pairwise& pairwise) {
  const Call call(exec, "quadriga::mrf::model");
  const Groups<Index> lists = copy_lists(exec, graph, unary);
  const Adjacency adjacency = adjacency_of(lists.count(), checked_ends(exec, lists.count(), edges));
  set_pair_table(exec, graph, graph.terms.labels, pairwise);
  connect(exec, graph, adjacency, color_greedily(adjacency), lists);
}

/// A forest has fewer edges than sites, which spares most models a closer look.
template <class Space>
std::int64_t count_nonzero(const Space& exec, Span<const float> weights) {
  using Count = Total<std::int64_t>;
  return reduce<Count>(
             "quadriga::mrf::count_edges", exec, weights.size,
             KOKKOS_LAMBDA(std::int64_t i, Count & count) { count.sum += weights[i] != 0; })
      .sum;
}

template <class Space>
void GraphInputs<Space>::set_weights(const Space& exec, GraphData& graph,
                                     const ArrayRef<1>& weights) {
  const Call call(exec, "quadriga::mrf::weights");
  GraphTerms& terms = graph.terms;
  terms.require_some();
  if (weights.extent[0] != terms.edges)
    fail(bad_shape, "mrf: there are ", weights.extent[0], " weights for ", terms.edges, " edges");
  const Bounds<1> found = SiteInputs<Space>::check_weights(exec, terms.pair, "weights", weights, 1);
  const auto copy = model_array<float>(exec, graph.storage, "quadriga::mrf::weights", terms.edges);
  for_each(
      "quadriga::mrf::copy_weights", exec, copy.size,
      KOKKOS_LAMBDA(Index i) { copy[i] = weights.real<float>(i); });
  terms.weights = copy.data;
  graph.scales.weight = largest_magnitude(found);
  graph.scales.coupled = graph.scales.weight > 0;
  graph.scales.typical = TypicalCost<Space>::of(exec, graph);

  graph.forest = {};
  if (count_nonzero<Space>(exec, copy) >= terms.count()) return;
  const Adjacency adjacency{to_host(exec, Span<const Index>{terms.first_arc, terms.count() + 1}),
                            to_host(exec, Span<const Arc>{terms.arcs, 2 * terms.edges})};
  graph.forest = keep_trees(exec, graph.storage, "forest",
                            components_if_acyclic(adjacency, to_host(exec, copy)));
  fence(exec, "quadriga::mrf::weights");
}

/// Appends an edge of a grid's site, if it has a weight.
struct ListEdge {
  Index site, first_of_model;
  Index* ends;
  float* weights;
  std::int64_t* listed;

  QUADRIGA_INLINE void operator()(const Edge& edge) const {
    if (edge.weight == 0) return;
    ends[2 * *listed] = site;
    ends[2 * *listed + 1] = first_of_model + edge.neighbour;
    weights[(*listed)++] = edge.weight;
  }
};

template <class Space>
void GraphInputs<Space>::find_forest(const Space& exec, GridData& grid) {
  GraphData& graph = grid.forest;
  graph.forest = {};
  GridTerms terms = grid.terms;
  if (terms.is_one_row()) return;
  const Index sites = terms.models * terms.count();
  std::int64_t edges = 0;
  for (int axis = 0; axis < terms.axes; ++axis) {
    edges += terms.weights[axis] ? count_nonzero(exec, {terms.weights[axis], sites})
                                 : sites - (terms.periodic[axis] ? 0 : sites / terms.extent(axis));
  }
  if (edges > sites - terms.models) return;

  std::vector<float> on_host[3], weights;
  for (int axis = 0; axis < terms.axes && terms.weights[axis]; ++axis) {
    on_host[axis] = to_host(exec, Span<const float>{terms.weights[axis], sites});
    terms.weights[axis] = on_host[axis].data();
  }
  std::vector<Index> ends(2 * edges);
  weights.resize(edges);
  std::int64_t listed = 0;
  for (Index i = 0; i < sites; ++i) {
    const Place place = terms.place_of(i);
    terms.for_each_edge(place, ListEdge{i, i - place.site, ends.data(), weights.data(), &listed});
  }
  const Adjacency adjacency = adjacency_of(sites, ends);
  graph.forest = keep_trees(exec, graph.storage, "forest", components_if_acyclic(adjacency, {}));
  if (!graph.forest.nodes) return;
  graph.terms = {{nullptr, 1, 1, sites, terms.labels},
                 nullptr,
                 nullptr,
                 nullptr,
                 keep(exec, graph.storage, "quadriga::mrf::weights", weights).data,
                 terms.pair};
  graph.terms.pair.attractive = grid.table_is_attractive;
  keep_arcs(exec, graph, adjacency);
  fence(exec, "quadriga::mrf::forest");
}

QUADRIGA_COMPILE_CLASS(struct GraphInputs)

}  // namespace quadriga::detail::mrf
