// A model as its kernels see it.
#pragma once

#include <quadriga/backends/math.hpp>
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

/// Throws unless `holds`, for an option or a size.
template <class Value, class... Parts>
void expect(bool holds, const char* name, const Value& value, const Parts&... expected) {
  if (!holds) fail(bad_argument, "mrf: ", name, " is ", value, "; expected ", expected...);
}

/// What grids and graphs share.
struct Sites {
  const float* unary = nullptr;  ///< (models, height, width, labels)
  int models = 0;
  int height = 0;
  int width = 0;
  int labels = 0;

  QUADRIGA_INLINE int count() const { return height * width; }
  QUADRIGA_INLINE const float* costs(std::int64_t site) const { return unary + site * labels; }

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
  float lowest = 0;
  float highest = 0;
};

struct GridTerms : Sites {
  /// Of the edges from each pixel to the right and down, (models, height, width); null if all 1.
  const float* weights[2] = {};
  PairTable pair;
};

struct GridData {
  GridTerms terms;
  Scales scales;
  Span<const float> table;  ///< All that `terms.pair` points into.
  bool table_is_attractive = false;
  ResultStorage storage;
};

/// One end of an edge of a graph.
struct Arc {
  Index neighbour;
  Index edge;  ///< Twice the edge's index, plus 1 at its second node.
};

struct GraphTerms : Sites {
  const Index* first_arc = nullptr;  ///< Of each node, and the end.
  const Arc* arcs = nullptr;
  const float* tables = nullptr;
  int table_stride = 0;  ///< 0 if all edges share one table.
  int edges = 0;
};

struct GraphData {
  GraphTerms terms;
  Scales scales;
  const Index* nodes_by_color = nullptr;
  std::vector<Index> color_starts;
  ResultStorage storage;
};

}  // namespace quadriga::detail::mrf
