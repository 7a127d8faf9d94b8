// Any graph: the nodes of one colour share no edge, so a kernel updates them all, one to a thread.
#include <quadriga/detail/philox.hpp>

#include "exponentials.hpp"
#include "labellings.hpp"

namespace quadriga::detail::mrf {

struct Graph : GraphTerms {
  /// The cost of an arc's edge when the arc's node has label `own`.
  QUADRIGA_INLINE float cost(Arc arc, int own, int other) const {
    const float* const table = tables + std::int64_t{arc.edge / 2} * table_stride;
    return arc.edge % 2 == 0 ? table[own * labels + other] : table[other * labels + own];
  }

  template <class Visit>
  QUADRIGA_INLINE void for_each_arc(int node, const Visit& visit) const {
    for (Index i = first_arc[node]; i < first_arc[node + 1]; ++i) visit(arcs[i]);
  }

  template <class Visit>
  QUADRIGA_INLINE void for_each_edge(int /*model*/, int node, int /*y*/, const Visit& visit) const {
    for_each_arc(node, [&](Arc arc) {
      if (arc.edge % 2 == 0)
        visit(arc.neighbour, 1.0F, [&](int a, int b) { return cost(arc, a, b); });
    });
  }

  template <class Cost>
  QUADRIGA_INLINE double least(float /*weight*/, const Cost& cost_of) const {
    float lowest = hard_cost;
    for (int a = 0; a < labels; ++a) {
      for (int b = 0; b < labels; ++b) lowest = min(lowest, cost_of(a, b));
    }
    return lowest;
  }

  template <class Cost>
  QUADRIGA_INLINE int cheapest(const Cost& cost_of) const {
    int best = 0;
    float lowest = cost_of(0);
    for (int a = 1; a < labels; ++a) {
      const float candidate = cost_of(a);
      if (candidate < lowest) best = a;
      lowest = min(lowest, candidate);
    }
    return best;
  }

  /// Costs are computed again for each use, because a thread has no room for all labels.
  QUADRIGA_INLINE int draw(int node, const Index* state, float bits_per_cost, float uniform) const {
    const auto conditional = [&](int a) {
      float sum = costs(node)[a];
      for_each_arc(node, [&](Arc arc) { sum += cost(arc, a, state[arc.neighbour]); });
      return sum;
    };
    const int best = cheapest(conditional);
    if (bits_per_cost == HUGE_VALF) return best;
    const float lowest = conditional(best);
    const auto odds = [&](int a) {
      return power_of_two((lowest - conditional(a)) * bits_per_cost);
    };
    float total = 0;
    for (int a = 0; a < labels; ++a) total += odds(a);
    int label = 0;
    for (float sum = odds(0); label + 1 < labels && sum <= uniform * total;) sum += odds(++label);
    return label;
  }
};

/// The dual problem of a graph: each node lends its unary costs to its edges, and the minima of the
/// edges add up to a lower bound. `lent` has a vector for each end of each edge.
struct StarDual {
  Graph graph;
  float* lent;
  float max_slack;

  QUADRIGA_INLINE float* loan(Index end) const { return lent + std::int64_t{end} * graph.labels; }

  /// The least that an edge costs when the arc's node has label `own`, without that node's loan.
  QUADRIGA_INLINE float edge_minimum(Arc arc, int own) const {
    const float* const theirs = loan(arc.edge ^ 1);
    float lowest = HUGE_VALF;
    for (int b = 0; b < graph.labels; ++b)
      lowest = min(lowest, graph.cost(arc, own, b) + theirs[b]);
    return lowest;
  }

  QUADRIGA_INLINE float belief(int node, int a) const {
    float sum = graph.costs(node)[a];
    graph.for_each_arc(node, [&](Arc arc) { sum += edge_minimum(arc, a); });
    return sum;
  }

  /// Makes the node's edges agree on its labels, which is the best that this node alone can do.
  QUADRIGA_INLINE void balance(int node) const {
    const auto degree = static_cast<float>(graph.first_arc[node + 1] - graph.first_arc[node]);
    for (int a = 0; a < graph.labels; ++a) {
      const float unary = graph.costs(node)[a];
      float sum = unary;
      graph.for_each_arc(
          node, [&](Arc arc) { sum += loan(arc.edge)[a] = min(edge_minimum(arc, a), max_slack); });
      graph.for_each_arc(node, [&](Arc arc) {
        float& own = loan(arc.edge)[a];
        own = is_hard(unary) ? unary : sum / degree - own;
      });
    }
  }

  /// The minima of the node's own edges, and of what rounding has left of its unary costs.
  QUADRIGA_INLINE double bound(int node) const {
    double unlent = HUGE_VAL, edges = 0;
    for (int a = 0; a < graph.labels; ++a) {
      double rest = graph.costs(node)[a];
      if (!is_hard(graph.costs(node)[a]))
        graph.for_each_arc(node, [&](Arc arc) { rest -= loan(arc.edge)[a]; });
      unlent = min(unlent, rest);
    }
    graph.for_each_arc(node, [&](Arc arc) {
      if (arc.edge % 2 == 1) return;
      float lowest = HUGE_VALF;
      for (int a = 0; a < graph.labels; ++a)
        lowest = min(lowest, edge_minimum(arc, a) + loan(arc.edge)[a]);
      edges += lowest;
    });
    return unlent + edges;
  }
};

/// Calls body(node, chain) for each chain, one colour after another.
template <class Space, class Body>
void for_each_node_by_color(const char* label, const Space& exec, const GraphData& graph,
                            int chains, const Body& body) {
  for (std::size_t color = 0; color + 1 < graph.color_starts.size(); ++color) {
    const Index* const nodes = graph.nodes_by_color + graph.color_starts[color];
    const Index count = graph.color_starts[color + 1] - graph.color_starts[color];
    for_each(
        label, exec, count * chains, KOKKOS_LAMBDA(Index i) { body(nodes[i % count], i / count); });
  }
}

template <class Space>
void GraphField<Space>::solve_apart(const float* unary, Span<Index> labels, int /*chains*/) {
  const Graph graph{graph_.terms};
  for_each(
      "quadriga::mrf::solve_nodes", this->exec, labels.size, KOKKOS_LAMBDA(Index i) {
        const float* const costs = unary + std::int64_t{i % graph.count()} * graph.labels;
        labels[i] = graph.cheapest([&](int a) { return costs[a]; });
      });
}

template <class Space>
void GraphField<Space>::sweep(Span<Index> labels, const Sweep& sweep) {
  const Graph graph{graph_.terms};
  const float bits_per_cost =
      sweep.temperature > 0 ? static_cast<float>(log2_of_e / sweep.temperature) : HUGE_VALF;
  const int first_chain = this->placement.first_chain;
  for_each_node_by_color(
      "quadriga::mrf::sweep::nodes", this->exec, graph_, sweep.chains,
      KOKKOS_LAMBDA(int node, int chain) {
        Index* const state = labels.data + chain * graph.count();
        const PhiloxWords random = philox(sweep.seed, node, 0, sweep.index, first_chain + chain);
        state[node] = graph.draw(node, state, bits_per_cost, unit_float(random.word[0]));
      });
}

template <class Space>
void GraphField<Space>::add_energies(Span<const Index> labels, Span<ExactSum> sums,
                                     const Distances* how) {
  add_terms_of_rows(this->exec, Graph{graph_.terms}, how, 0, 1, labels, sums);
}

template <class Space>
std::int64_t GraphField<Space>::dual_size() const {
  return std::int64_t{2} * graph_.terms.edges * graph_.terms.labels;
}

template <class Space>
void GraphField<Space>::tighten(Span<float> dual, int iteration, Span<ExactSum> bounds) {
  const Space& exec = this->exec;
  const StarDual stars{
      {graph_.terms}, dual.data, 64 * (graph_.scales.unary + graph_.scales.pair_range)};
  if (iteration == 0) fill("quadriga::mrf::tighten::reset", exec, dual, 0);
  for_each_node_by_color(
      "quadriga::mrf::tighten", exec, graph_, 1,
      KOKKOS_LAMBDA(int node, int) { stars.balance(node); });
  Scratch scratch(exec, this->workspace);
  const Span<double> terms = take<double>(scratch, graph_.terms.count());
  for_each(
      "quadriga::mrf::tighten::minima", exec, terms.size,
      KOKKOS_LAMBDA(Index node) { terms[node] = stars.bound(node); });
  add_terms(exec, terms, bounds);
}

template <class Space>
void GraphField<Space>::decode(Span<float> dual, Span<Index> labels) {
  const StarDual stars{{graph_.terms}, dual.data, 0};
  for_each(
      "quadriga::mrf::decode", this->exec, labels.size, KOKKOS_LAMBDA(Index node) {
        labels[node] = stars.graph.cheapest([&](int a) { return stars.belief(node, a); });
      });
}

template <class Space>
void GraphField<Space>::fuse(Span<Index> candidate, Span<const Index> rival) {
  fuse_labellings(*this, Graph{graph_.terms}, candidate, rival);
}

QUADRIGA_COMPILE_CLASS(class GraphField)

}  // namespace quadriga::detail::mrf
