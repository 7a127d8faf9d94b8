// Each move is one Boykov-Kolmogorov cut on Kolmogorov and Zabih's graph, without auxiliary nodes.
// As in gco, pixels that already have the label stay out of the graph, and a label is not tried
// again until another has changed something.
#include <maxflow.h>

#include "peers.hpp"

namespace quadriga::bench {
namespace {

using Graph = maxflow::Graph_III;

/// Pixels on the sink's side take `alpha`. Returns whether the energy fell.
bool expand(const PlainGrid& grid, int alpha, Graph& graph, std::vector<int>& node,
            std::vector<int>& state) {
  const int count = grid.height * grid.width, labels = grid.labels;
  graph.reset();
  int before = 0;
  for (int i = 0; i < count; ++i) {
    node[i] = state[i] == alpha ? -1 : graph.add_node();
    if (node[i] < 0) continue;
    const auto keep = static_cast<int>(grid.unary[i * labels + state[i]]);
    graph.add_tweights(node[i], static_cast<int>(grid.unary[i * labels + alpha]), keep);
    before += keep;
  }
  const auto add_pair = [&](int i, int j, float weight) {
    const auto cost = [&](int a, int b) {
      return static_cast<int>(weight * grid.table[a * labels + b]);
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
  for (int y = 0, i = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x, ++i) {
      if (x + 1 < grid.width) add_pair(i, i + 1, grid.right[i]);
      if (y + 1 < grid.height) add_pair(i, i + grid.width, grid.down[i]);
    }
  }
  if (graph.get_node_num() == 0 || graph.maxflow() >= before) return false;
  for (int i = 0; i < count; ++i) {
    if (node[i] >= 0 && graph.what_segment(node[i]) == Graph::SINK) state[i] = alpha;
  }
  return true;
}

}  // namespace

std::vector<int> alpha_expansion(const PlainGrid& grid) {
  const int count = grid.height * grid.width;
  Graph graph(count, 2 * count);
  std::vector<int> node(count), state(count, 0);
  for (int alpha = 1, settled = 1; settled < grid.labels; alpha = (alpha + 1) % grid.labels)
    settled = expand(grid, alpha, graph, node, state) ? 1 : settled + 1;
  return state;
}

}  // namespace quadriga::bench
