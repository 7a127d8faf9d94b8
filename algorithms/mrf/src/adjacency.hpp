// A graph on the host, and the orders in which its kernels take the nodes. Each order is found
// once, sequentially, so it is the same on every backend.
#pragma once

#include <quadriga/detail/mrf/terms.hpp>
#include <vector>

namespace quadriga::detail::mrf {

/// Items grouped by a key.
template <class Item>
struct Groups {
  std::vector<Index> starts;  ///< Of each key's items, and the end.
  std::vector<Item> items;

  struct Members {
    const Item *first, *last;
    const Item* begin() const { return first; }
    const Item* end() const { return last; }
  };

  Index count() const { return static_cast<Index>(starts.size()) - 1; }
  Members operator[](Index key) const {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }
};

/// The arcs of each node.
using Adjacency = Groups<Arc>;

/// As Trees.
struct HostTrees {
  Groups<TreeNode> trees;
  std::vector<Index> tree_of;
  std::vector<Index> color_starts;
};

/// `ends` has both nodes of each edge.
Adjacency adjacency_of(Index nodes, const std::vector<Index>& ends);

/// Gives each node the least colour that no earlier neighbour has.
std::vector<Index> color_greedily(const Adjacency& graph);
Groups<Index> group_by_color(const std::vector<Index>& colors);

/// Trees of up to `size` nodes, grown from the first free node, or from the last.
HostTrees grow_blocks(const Adjacency& graph, int size, bool backward);

/// The components, without the edges of weight 0; no trees if there is a cycle. `weights` may be
/// empty.
HostTrees components_if_acyclic(const Adjacency& graph, const std::vector<float>& weights);

/// Groups the labels of `lists` into moves. No node is offered two labels in one move, and no two
/// neighbours different ones, so the expansions of a move do not affect each other.
Groups<Offer> schedule_moves(const Adjacency& graph, const Groups<Index>& lists, int labels);

}  // namespace quadriga::detail::mrf
