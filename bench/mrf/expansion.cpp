// Each move is one Boykov-Kolmogorov cut on Kolmogorov and Zabih's graph, without auxiliary nodes.
// As in gco, pixels that already have the label stay out of the graph, and a label is not tried
// again until another has changed something.
#include <maxflow.h>

#include <utility>

#include "peers.hpp"

namespace quadriga::bench {
namespace {

using Graph = maxflow::Graph_III;

/// Pixels on the sink's side take `alpha`. Returns whether the energy fell.
bool expand(const PlainModel& model, int alpha, Graph& graph, std::vector<int>& node,
            std::vector<int>& state) {
  const int count = model.sites(), labels = model.labels;
  graph.reset();
  int before = 0;
  for (int i = 0; i < count; ++i) {
    node[i] = state[i] == alpha ? -1 : graph.add_node();
    if (node[i] < 0) continue;
    const auto keep = static_cast<int>(model.costs(i)[state[i]]);
    graph.add_tweights(node[i], static_cast<int>(model.costs(i)[alpha]), keep);
    before += keep;
  }
  const auto add_pair = [&](int i, int j, float weight, const float* table) {
    const auto cost = [&](int a, int b) {
      return static_cast<int>(weight * table[a * labels + b]);
    };
    const int neither = cost(state[i], state[j]);
    before += neither;
    if (node[i] >= 0 && node[j] >= 0) {
      graph.add_tweights(node[i], 0, neither);
      const int only_j = cost(state[i], alpha) - neither, only_i = cost(alpha, state[j]);
      if (only_j >= 0) return graph.add_edge(node[i], node[j], only_j, only_i);
      graph.add_tweights(node[i], 0, only_j);
      graph.add_tweights(node[j], 0, -only_j);
      graph.add_edge(node[i], node[j], 0, only_i + only_j);
    } else if (node[i] >= 0 || node[j] >= 0) {
      graph.add_tweights(std::max(node[i], node[j]), 0, neither);
    }
  };
  const float* table = model.tables.data();
  const std::size_t stride = model.table_stride();
  for (const auto [first, second, weight] : model.edges)
    add_pair(first, second, weight, std::exchange(table, table + stride));
  if (graph.get_node_num() == 0 || graph.maxflow() >= before) return false;
  for (int i = 0; i < count; ++i) {
    if (node[i] >= 0 && graph.what_segment(node[i]) == Graph::SINK) state[i] = alpha;
  }
  return true;
}

}  // namespace

std::vector<int> alpha_expansion(const PlainModel& model) {
  const int count = model.sites();
  Graph graph(count, static_cast<int>(model.edges.size()));
  std::vector<int> node(count), state(count, 0);
  for (int alpha = 1, settled = 1; settled < model.labels; alpha = (alpha + 1) % model.labels)
    settled = expand(model, alpha, graph, node, state) ? 1 : settled + 1;
  return state;
}

std::vector<int> minimum_cut(const PlainModel& model) {
  Graph graph(model.sites(), static_cast<int>(model.edges.size()));
  graph.add_node(model.sites());
  for (int i = 0; i < model.sites(); ++i)
    graph.add_tweights(i, static_cast<int>(model.costs(i)[1]), static_cast<int>(model.costs(i)[0]));
  for (const auto [first, second, weight] : model.edges) {
    const auto capacity = static_cast<int>(weight * model.tables[1]);
    graph.add_edge(first, second, capacity, capacity);
  }
  graph.maxflow();
  std::vector<int> state(model.sites());
  for (int i = 0; i < model.sites(); ++i) state[i] = graph.what_segment(i) == Graph::SINK ? 1 : 0;
  return state;
}

}  // namespace quadriga::bench
