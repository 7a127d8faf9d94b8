#include "adjacency.hpp"

#include <algorithm>
#include <numeric>
#include <quadriga/detail/philox.hpp>

namespace quadriga::detail::mrf {
namespace {

/// A counting sort of item(i) by keys[i].
template <class Item, class Make>
Groups<Item> group_by(const std::vector<Index>& keys, Index key_count, const Make& item) {
  Groups<Item> groups{std::vector<Index>(key_count + 1, 0), std::vector<Item>(keys.size())};
  for (const Index key : keys) ++groups.starts[key + 1];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  std::vector<Index> next = groups.starts;
  for (std::size_t i = 0; i < keys.size(); ++i)
    groups.items[next[keys[i]]++] = item(static_cast<Index>(i));
  return groups;
}

/// for_each_neighbour(i, visit) names those of item i, and may name i itself.
template <class ForEachNeighbour>
std::vector<Index> color_in_order(Index count, const ForEachNeighbour& for_each_neighbour) {
  std::vector<Index> colors(count), barred_for(count, -1);
  for (Index i = 0; i < count; ++i) {
    for_each_neighbour(i, [&](Index other) {
      if (other < i) barred_for[colors[other]] = i;
    });
    while (barred_for[colors[i]] == i) ++colors[i];
  }
  return colors;
}

/// Grows trees breadth first, along the arcs that `counts`. A node joins while it has just one arc
/// into the tree.
template <class Counts>
HostTrees grow_trees(const Adjacency& graph, Index size, bool backward, const Counts& counts) {
  struct Contact {
    Index tree = -1, arcs = 0;
  };
  const Index nodes = graph.count();
  HostTrees grown{{{0}, {}}, std::vector<Index>(nodes, -1), {}};
  std::vector<TreeNode>& members = grown.trees.items;
  members.reserve(nodes);
  std::vector<Contact> contacts(nodes);
  std::vector<Index> queue;
  for (Index i = 0; i < nodes; ++i) {
    const Index root = backward ? nodes - 1 - i : i, tree = grown.trees.count();
    if (grown.tree_of[root] >= 0) continue;
    queue.assign(1, root);
    Index room = size;
    for (std::size_t next = 0; next < queue.size() && room > 0; ++next) {
      TreeNode member{queue[next], -1};
      if (next > 0 && contacts[member.node].arcs > 1) continue;
      grown.tree_of[member.node] = tree;
      for (const Arc& arc : graph[member.node]) {
        if (!counts(arc)) continue;
        const Index theirs = grown.tree_of[arc.neighbour];
        if (theirs == tree) member.arc_to_parent = static_cast<Index>(&arc - graph.items.data());
        if (theirs >= 0) continue;
        Contact& contact = contacts[arc.neighbour];
        if (contact.tree != tree) contact = {tree, 0}, queue.push_back(arc.neighbour);
        ++contact.arcs;
      }
      members.push_back(member);
      --room;
    }
    grown.trees.starts.push_back(static_cast<Index>(members.size()));
  }
  return grown;
}

}  // namespace

Adjacency adjacency_of(Index nodes, const std::vector<Index>& ends) {
  return group_by<Arc>(ends, nodes, [&](Index end) { return Arc{ends[end ^ 1], end}; });
}

std::vector<Index> color_greedily(const Adjacency& graph) {
  return color_in_order(graph.count(), [&](Index node, const auto& visit) {
    for (const Arc& arc : graph[node]) visit(arc.neighbour);
  });
}

Groups<Index> group_by_color(const std::vector<Index>& colors) {
  return group_by<Index>(colors, *std::max_element(colors.begin(), colors.end()) + 1,
                         [](Index i) { return i; });
}

HostTrees grow_blocks(const Adjacency& graph, int size, bool backward) {
  HostTrees grown = grow_trees(graph, size, backward, [](Arc) { return true; });
  const Groups<Index> by_color =
      group_by_color(color_in_order(grown.trees.count(), [&](Index tree, const auto& visit) {
        for (const TreeNode& member : grown.trees[tree]) {
          for (const Arc& arc : graph[member.node]) visit(grown.tree_of[arc.neighbour]);
        }
      }));
  Groups<TreeNode> sorted{{0}, {}};
  sorted.items.reserve(graph.count());
  for (const Index tree : by_color.items) {
    for (const TreeNode& member : grown.trees[tree]) {
      grown.tree_of[member.node] = sorted.count();
      sorted.items.push_back(member);
    }
    sorted.starts.push_back(static_cast<Index>(sorted.items.size()));
  }
  return {std::move(sorted), std::move(grown.tree_of), by_color.starts};
}

HostTrees components_if_acyclic(const Adjacency& graph, const std::vector<float>& weights) {
  const auto counts = [&](Arc arc) { return weights.empty() || weights[arc.end / 2] != 0; };
  HostTrees grown = grow_trees(graph, graph.count(), false, counts);
  const std::int64_t edges = std::count_if(graph.items.begin(), graph.items.end(), counts) / 2;
  if (edges + grown.trees.count() != graph.count()) return {};
  grown.color_starts = {0, grown.trees.count()};
  return grown;
}

Groups<Offer> schedule_moves(const Adjacency& graph, const Groups<Index>& lists, int labels) {
  std::vector<Index> node_of(lists.items.size());
  for (Index node = 0; node < lists.count(); ++node)
    std::fill(node_of.begin() + lists.starts[node], node_of.begin() + lists.starts[node + 1], node);
  const auto holders =
      group_by<Index>(lists.items, labels, [&](Index entry) { return node_of[entry]; });

  // A label comes after all that it meets. In a random order, chains of such labels stay short.
  std::vector<std::pair<std::uint32_t, Index>> order(labels);
  for (Index label = 0; label < labels; ++label)
    order[label] = {philox(0, label, 0, 0, 0).word[0], label};
  std::sort(order.begin(), order.end());
  std::vector<Index> free_from(graph.count(), 0), move_of_label(labels, 0);
  for (const auto& [key, label] : order) {
    Index& move = move_of_label[label];
    for (const Index node : holders[label]) {
      move = std::max(move, free_from[node]);
      for (const Arc& arc : graph[node]) move = std::max(move, free_from[arc.neighbour]);
    }
    for (const Index node : holders[label]) free_from[node] = move + 1;
  }
  std::vector<Index> moves(lists.items.size());
  std::transform(lists.items.begin(), lists.items.end(), moves.begin(),
                 [&](Index label) { return move_of_label[label]; });
  return group_by<Offer>(moves, *std::max_element(free_from.begin(), free_from.end()),
                         [&](Index entry) {
                           return Offer{node_of[entry], lists.items[entry]};
                         });
}

}  // namespace quadriga::detail::mrf
