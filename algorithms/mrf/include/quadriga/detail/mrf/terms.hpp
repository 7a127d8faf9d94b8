// A model as its kernels see it.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/mrf/options.hpp>
#include <quadriga/result.hpp>

namespace quadriga::detail::mrf {

using namespace quadriga::mrf;
using quadriga::mrf::Scan;  // or depth's detail::Scan would hide it

/// Stands for an infinite cost. It dwarfs every finite one, yet can be weighted, added and
/// subtracted without a NaN, so that a chain can leave a forbidden state.
inline constexpr float hard_cost = 0x1p90F;
/// The weight that any table can bear, hard costs included.
inline constexpr double max_weight = 1e9;
/// In all models or chains of a call. Twice this still fits an Index.
inline constexpr std::int64_t max_sites = (std::int64_t{1} << 30) - 1;

QUADRIGA_INLINE bool is_hard(float cost) { return cost >= hard_cost; }

/// A forbidden label stays so at every temperature.
QUADRIGA_INLINE float scaled_cost(float cost, float factor) {
  return is_hard(cost) ? cost : cost * factor;
}

/// Throws unless `holds`, for an option or a size.
template <class Value, class... Parts>
void expect(bool holds, const char* name, const Value& value, const Parts&... expected) {
  if (!holds) fail(bad_argument, "mrf: ", name, " is ", value, "; expected ", expected...);
}

/// Where a site lies. A graph's nodes form one row.
struct Place {
  int model;
  int site;   ///< Within the model.
  int at[3];  ///< x, y and z.

  /// The place that many sites further along the row.
  QUADRIGA_INLINE Place after(int steps) const {
    return {model, site + steps, {at[0] + steps, at[1], at[2]}};
  }
};

/// What grids and graphs share. A site's choices are the labels that it may take, in ascending
/// order: all of them, unless there are lists.
struct Sites {
  const float* unary = nullptr;  ///< An entry for each choice of each site of each model.
  int models = 0;
  int height = 0;
  int width = 0;
  int labels = 0;
  int depth = 1;
  int axes = 2;                        ///< 3 for a volume.
  const Index* list_starts = nullptr;  ///< Of each site, and the end.
  const Index* listed = nullptr;
  int longest_list = 0;
  Index list_entries = 0;

  QUADRIGA_INLINE int rows() const { return depth * height; }
  QUADRIGA_INLINE int count() const { return rows() * width; }
  QUADRIGA_INLINE int extent(int axis) const {
    return axis == 0 ? width : axis == 1 ? height : depth;
  }
  QUADRIGA_INLINE int stride(int axis) const {
    return axis == 0 ? 1 : axis == 1 ? width : height * width;
  }
  /// The rows of a grid, or the slices of a volume.
  int layers() const { return extent(axes - 1); }
  int rows_in_layer() const { return axes == 3 ? height : 1; }
  QUADRIGA_INLINE Place start_of_row(int model, int row) const {
    const int z = depth == 1 ? 0 : row / height;
    return {model, row * width, {0, row - z * height, z}};
  }

  /// `i` counts through all models.
  QUADRIGA_INLINE Place place_of(Index i) const {
    return start_of_row(i / count(), i / width % rows()).after(i % width);
  }

  /// Of one model.
  QUADRIGA_INLINE std::int64_t entries() const {
    return listed ? list_entries : std::int64_t{count()} * labels;
  }
  QUADRIGA_INLINE int most_choices() const { return listed ? longest_list : labels; }

  // From here on, `site` counts through all models.
  QUADRIGA_INLINE std::int64_t first_entry(std::int64_t site) const {
    return listed ? list_starts[site] : site * labels;
  }
  QUADRIGA_INLINE const float* costs(std::int64_t site) const { return unary + first_entry(site); }
  QUADRIGA_INLINE int choices(std::int64_t site) const {
    return listed ? list_starts[site + 1] - list_starts[site] : labels;
  }
  QUADRIGA_INLINE int label_of(std::int64_t site, int choice) const {
    return listed ? listed[list_starts[site] + choice] : choice;
  }
  /// -1 if the site's list lacks the label.
  QUADRIGA_INLINE int choice_of(std::int64_t site, int label) const {
    if (!listed) return label;
    const Index begin = list_starts[site], end = list_starts[site + 1];
    const Index at = partition_point(begin, end, [&](Index i) { return listed[i] < label; });
    return at < end && listed[at] == label ? at - begin : -1;
  }
  QUADRIGA_INLINE float cost(std::int64_t site, int label) const {
    if (!listed) return unary[site * labels + label];
    const int choice = choice_of(site, label);
    return choice < 0 ? hard_cost : costs(site)[choice];
  }
  /// The first of the site's cheapest labels, by `values`, which has an entry for each choice.
  QUADRIGA_INLINE int cheapest(std::int64_t site, const float* values) const {
    int best = 0;
    for (int choice = 1; choice < choices(site); ++choice)
      best = values[choice] < values[best] ? choice : best;
    return label_of(site, best);
  }

  void require_some() const {
    if (models == 0) fail(bad_argument, "mrf: the model is empty");
  }
};

/// The sizes of a model's finite costs.
struct Scales {
  float unary = 0;       ///< The largest magnitude.
  float pair_step = 0;   ///< Typical of a change to the next label, at weight 1.
  float pair_range = 0;  ///< Highest less lowest, at weight 1.
  float weight = 1;      ///< The largest magnitude.
  float typical = 0;     ///< Of a change to one label. Outliers have no say in it.
  bool coupled = false;  ///< Whether any site's label can depend on another's.

  float largest_term() const { return max(unary, pair_range * weight); }
};

/// The table V(a, b) of the labels on the left or upper end of an edge and on the other end.
struct PairTable {
  /// V(a, b) is rows[a * stride + b] and columns[b * stride + a]. A table of |a - b| alone is
  /// stored as a single row, with a stride of -1.
  const float* rows = nullptr;
  const float* columns = nullptr;
  const float* zeros = nullptr;  ///< A row for an edge that is not there.
  int stride = 0;
  int reach = 0;  ///< V is a function of min(|a - b|, reach); 0 if there is no such number.
  bool attractive = false;  ///< No weighted cost exceeds the one at `reach`.
  /// The reach is long and V convex within it, so the best source of a message never falls as its
  /// label rises.
  bool monotone = false;
  float lowest = 0;
  float highest = 0;

  QUADRIGA_INLINE double least(float weight) const {
    return double{weight} * (weight < 0 ? highest : lowest);
  }
};

/// An edge, as its first site sees it.
struct Edge {
  std::int64_t id;  ///< Among those of all models.
  int neighbour;    ///< Within the model.
  float weight;
  const float* table;
  int stride;

  /// Before weighting.
  QUADRIGA_INLINE float cost(int own, int other) const { return table[own * stride + other]; }
};

// The terms of grids and graphs both have for_each_edge(place, visit), for the edges whose first
// site is there, and least(edge): the lowest that it can cost, weighted.

struct GridTerms : Sites {
  /// Of the edge from each site to the next on each axis; null if all are 1.
  const float* weights[3] = {};
  PairTable pair;
  bool periodic[3] = {};

  template <class Visit>
  QUADRIGA_INLINE void for_each_edge(const Place& place, const Visit& visit) const {
    const std::int64_t site = place.model * count() + place.site;
    QUADRIGA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool last = place.at[axis] + 1 == extent(axis);
      if (last && !periodic[axis]) continue;
      visit(Edge{site * axes + axis, place.site + (last ? -place.at[axis] : 1) * stride(axis),
                 weights[axis] ? weights[axis][site] : 1, pair.rows, pair.stride});
    }
  }

  QUADRIGA_INLINE double least(const Edge& edge) const { return pair.least(edge.weight); }
  std::int64_t edge_ids() const { return std::int64_t{models} * count() * axes; }
  int largest_degree() const { return 2 * axes; }
  bool is_one_row() const { return rows() == 1 && !periodic[0]; }
};

/// One end of an edge of a graph.
struct Arc {
  Index neighbour;
  Index end;  ///< Twice the edge's index, plus 1 at its second node.
};

struct GraphTerms : Sites {
  const Index* first_arc = nullptr;  ///< Of each node, and the end.
  const Arc* arcs = nullptr;
  const Index* ends = nullptr;     ///< Both nodes of each edge.
  const float* weights = nullptr;  ///< Of each edge; null if all are 1.
  PairTable pair;                  ///< With a table for each edge: the first, by rows alone.
  int table_size = 0;              ///< 0 if all edges share one table.
  int edges = 0;
  int most_arcs = 0;

  QUADRIGA_INLINE float weight(Arc arc) const { return weights ? weights[arc.end / 2] : 1; }
  QUADRIGA_INLINE const float* table(Arc arc) const {
    return pair.rows + std::int64_t{arc.end / 2} * table_size;
  }

  template <class Visit>
  QUADRIGA_INLINE void for_each_edge(const Place& place, const Visit& visit) const {
    for (Index i = first_arc[place.site]; i < first_arc[place.site + 1]; ++i) {
      const Arc arc = arcs[i];
      if (arc.end % 2 == 0)
        visit(Edge{arc.end / 2, arc.neighbour, weight(arc), table(arc), pair.stride});
    }
  }

  QUADRIGA_INLINE double least(const Edge& edge) const {
    if (table_size == 0) return pair.least(edge.weight);
    double lowest = HUGE_VAL;
    for (int i = 0; i < table_size; ++i) lowest = min(lowest, double{edge.weight} * edge.table[i]);
    return lowest;
  }
  std::int64_t edge_ids() const { return edges; }
  int largest_degree() const { return most_arcs; }
};

/// A node of a tree. It follows its parent.
struct TreeNode {
  Index node;
  Index arc_to_parent;  ///< -1 at the root.
};

/// A division of a graph's nodes into trees that have no other edge within them. Trees of one
/// colour have none between them either.
struct Trees {
  const TreeNode* nodes = nullptr;
  const Index* starts = nullptr;   ///< Of each tree in `nodes`, and the end.
  const Index* tree_of = nullptr;  ///< Each node.
  std::vector<Index> color_starts;
};

/// A label that an expansion move proposes to a node.
struct Offer {
  Index node;
  Index label;
};

struct GraphData {
  GraphTerms terms;
  Scales scales;
  Span<const float> table;  ///< All that `terms.pair` points into.
  const Index* nodes_by_color = nullptr;
  std::vector<Index> color_starts;
  Trees blocks[2];  ///< Sweeps take turns, so that their borders move.
  Trees forest;     ///< The components, if the edges that have a weight form no cycle.
  /// Where the message of each Arc::end starts. It has an entry for each choice of its node.
  /// Null without lists.
  const std::int64_t* message_starts = nullptr;
  std::int64_t message_entries = 0;
  const Offer* offers = nullptr;  ///< With lists, those of each move in turn.
  std::vector<Index> offer_starts;
  ResultStorage storage;
};

struct GridData {
  GridTerms terms;
  Scales scales;
  Span<const float> table;  ///< All that `terms.pair` points into.
  bool table_is_attractive = false;
  GraphData forest;  ///< The edges that have a weight, if they form no cycle.
  ResultStorage storage;
};

}  // namespace quadriga::detail::mrf
