// Launches the kernels of a graph. Nodes or trees of one colour share no edge, so one launch
// updates them all, one to a thread.
#include "energies.hpp"
#include "star_dual.hpp"
#include "tree_sampler.hpp"

namespace quadriga::detail::mrf {

template <class Body>
struct TasksWithRoom {
  EvenSplit split;
  float* rooms;
  int room_size;
  Body body;

  QUADRIGA_INLINE void operator()(Index worker) const {
    const Body own = body;  // no store can then change it
    float* const room = rooms + std::int64_t{worker} * room_size;
    const auto end = static_cast<Index>(split.end(worker));
    for (auto task = static_cast<Index>(split.begin(worker)); task < end; ++task) own(task, room);
  }
};

/// Calls body(task, room) for each task, of about `nodes_each` nodes, with `room_size` floats.
template <class Space, class Body>
void for_each_with_room(const char* label, Field<Space>& field, std::int64_t tasks, int nodes_each,
                        int room_size, const Body& body) {
  constexpr int cache_line = 16;
  const std::int64_t grain = ShapeOf<Space>::threads_interleave
                                 ? 1
                                 : grain_for<Space>(std::int64_t{nodes_each} * (16 + room_size));
  const EvenSplit split = split_among_threads(field.exec, tasks, grain);
  room_size = divide_up(room_size, cache_line) * cache_line;
  Scratch scratch(field.exec, field.workspace);
  for_each_grained(label, field.exec, split.count, 1,
                   TasksWithRoom<Body>{split, take<float>(scratch, split.count * room_size).data,
                                       room_size, body});
}

template <class Space>
void draw_trees(const char* label, Field<Space>& field, const GraphTerms& graph, const Trees& trees,
                Span<Index> labels, const Sweep& sweep) {
  Scratch scratch(field.exec, field.workspace);
  const TreeSampler sampler{
      graph,        trees.nodes,
      trees.starts, trees.tree_of,
      sweep,        field.placement.first_chain,
      labels.data,  take<float>(scratch, sweep.chains * graph.entries()).data};
  const int nodes_each = graph.count() / trees.color_starts.back();
  for (std::size_t color = 0; color + 1 < trees.color_starts.size(); ++color) {
    const Index first = trees.color_starts[color], count = trees.color_starts[color + 1] - first;
    for_each_with_room(
        label, field, count * sweep.chains, nodes_each, sampler.room_needed(),
        KOKKOS_LAMBDA(Index task, float* room) {
          sampler(first + task % count, task / count, room);
        });
  }
}

template <class Space>
void GraphField<Space>::solve_apart(const float* unary, Span<Index> labels, int /*chains*/) {
  const Sites sites = this->sites;
  for_each(
      "quadriga::mrf::solve_nodes", this->exec, labels.size, KOKKOS_LAMBDA(Index i) {
        const Index node = i % sites.count();
        labels[i] = sites.cheapest(node, unary + sites.first_entry(node));
      });
}

template <class Space>
void GraphField<Space>::sweep(Span<Index> labels, const Sweep& sweep) {
  draw_trees("quadriga::mrf::sweep::trees", *this, this->data_.terms,
             this->data_.blocks[sweep.index % 2], labels, sweep);
}

template <class Space>
bool GraphField<Space>::solve_forest(Span<Index> labels) {
  if (!this->data_.forest.nodes) return false;
  fill("quadriga::mrf::solve_forest", this->exec, labels, 0);  // read across edges of weight 0
  draw_trees("quadriga::mrf::solve_forest", *this, this->data_.terms, this->data_.forest, labels,
             {});
  return true;
}

template <class Space>
void GraphField<Space>::add_energies(Span<const Index> labels, Span<ExactSum> sums,
                                     const Distances* how) {
  add_terms_of_rows(this->exec, this->data_.terms, how, 0, 1, labels, sums);
}

template <class Space>
std::int64_t GraphField<Space>::dual_size() const {
  return this->data_.message_entries;
}

template <class Space>
bool GraphField<Space>::tighten(Span<float> dual, int iteration, Span<ExactSum> bounds,
                                bool needs_bound) {
  const GraphData& graph = this->data_;
  const Scales& scales = graph.scales;
  const StarDual stars{graph.terms, graph.message_starts, dual.data,
                       64 * (scales.unary + scales.pair_range * scales.weight)};
  if (iteration == 0) fill("quadriga::mrf::tighten::reset", this->exec, dual, 0);
  for (std::size_t color = 0; color + 1 < graph.color_starts.size(); ++color) {
    const Index* const nodes = graph.nodes_by_color + graph.color_starts[color];
    for_each_with_room(
        "quadriga::mrf::tighten", *this, graph.color_starts[color + 1] - graph.color_starts[color],
        1, stars.room_needed(),
        KOKKOS_LAMBDA(Index i, float* room) { stars.balance(nodes[i], room); });
  }
  if (!needs_bound) return false;
  Scratch scratch(this->exec, this->workspace);
  const Span<double> terms = take<double>(scratch, graph.terms.count());
  for_each_with_room(
      "quadriga::mrf::tighten::minima", *this, terms.size, 1, stars.room_needed(),
      KOKKOS_LAMBDA(Index node, float* room) { terms[node] = stars.bound(node, room); });
  add_terms(this->exec, terms, 64, bounds);
  return true;
}

template <class Space>
void GraphField<Space>::decode(Span<float> dual, Span<Index> labels) {
  const StarDual stars{this->data_.terms, this->data_.message_starts, dual.data, 0};
  for_each_with_room(
      "quadriga::mrf::decode", *this, labels.size, 1, stars.room_needed(),
      KOKKOS_LAMBDA(Index node, float* room) { labels[node] = stars.decode(node, room); });
}

template <class Space>
std::unique_ptr<Moves> GraphField<Space>::moves() {
  return EdgeMoves<Space, GraphTerms>::make(*this, this->data_.terms,
                                            this->sites.listed ? &this->data_ : nullptr);
}

QUADRIGA_COMPILE_CLASS(class GraphField)

}  // namespace quadriga::detail::mrf
