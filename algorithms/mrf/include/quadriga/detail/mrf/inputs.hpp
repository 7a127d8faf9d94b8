// The compiled functions that check a caller's arrays and copy them into a model. All block.
#pragma once

#include <array>
#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/mrf/terms.hpp>
#include <variant>

namespace quadriga::detail::mrf {

/// `View` has the rank `Own`, or `Rank`, to which leading axes are added.
template <class Space, int Rank, int Own = Rank, class View>
ArrayRef<Rank> as_reals(const View& view) {
  static_assert(is_view_of<Space, View, Own, float, double>() ||
                    is_view_of<Space, View, Rank, float, double>(),
                "quadriga::mrf: costs, tables, colours and weights must be Views of float or "
                "double, of the stated rank, that the space can reach");
  return describe(view);
}

template <class Space, int Rank, int Own = Rank, class View>
Strided<const Index, Rank> as_indices(const View& view) {
  static_assert(is_view_of<Space, View, Own, Index>() || is_view_of<Space, View, Rank, Index>(),
                "quadriga::mrf: labels, clamps, edges and a graph's colors must be Views of "
                "int32_t, of the stated rank, that the space can reach");
  return ArrayRef<Rank>(describe(view)).template as<const Index>();
}

/// A form, a table, or for a graph a table for each edge.
using PairCosts = std::variant<Pairwise, ArrayRef<3>>;

template <class Space, int MostAxes = 2, class Costs>
PairCosts as_pair_costs(const Costs& costs) {
  if constexpr (std::is_same_v<Costs, Pairwise>)
    return costs;
  else
    return ArrayRef<3>(as_reals<Space, MostAxes, 2>(costs));
}

/// Of the edges along x, y and, in a volume, z.
using AxisWeights = std::array<ArrayRef<3>, 3>;

/// The leading axis of each array counts the models of a batch, or with 3 `axes` a volume's slices.
template <class Space>
struct GridInputs {
  static void assign(const Space&, GridData&, int axes, const ArrayRef<4>& unary,
                     const PairCosts& pairwise, Periodic periodic = {});
  static void set_weights(const Space&, GridData&, const AxisWeights& weights);
};

/// The checks of the values alone also serve a caller that has only some of a model's rows.
template <class Space>
struct SiteInputs {
  static constexpr const char* weight_names[] = {"horizontal", "vertical", "deep"};

  /// Returns the least weight and the greatest. A message shows `rank` indices, or more.
  static Bounds<1> check_weights(const Space&, const PairTable&, const char* name,
                                 const ArrayRef<3>& weights, int rank = 2);
  static void check_clamps(const Space&, const Sites&, const Strided<const Index, 3>& labels);
  static void clamp(const Space&, Sites&, ResultStorage&, const Strided<const Index, 3>& labels);
};

struct ListedCosts {
  Strided<const Index, 1> starts, labels;
  ArrayRef<1> costs;
};

template <class Space>
struct GraphInputs {
  using Pairs = Strided<const Index, 2>;

  /// `colors` may be null.
  static void assign(const Space&, GraphData&, const ArrayRef<2>& unary, const Pairs& edges,
                     const PairCosts& pairwise, const Strided<const Index, 1>* colors);
  static void assign(const Space&, GraphData&, const ListedCosts& unary, const Pairs& edges,
                     const Pairwise& pairwise);
  static void set_weights(const Space&, GraphData&, const ArrayRef<1>& weights);
  /// Fills in grid.forest, or empties it.
  static void find_forest(const Space&, GridData& grid);
  /// Both ends of each edge, on the host.
  static std::vector<Index> checked_ends(const Space&, int nodes, const Pairs& edges);
};

/// The library's way into a model.
struct Access {
  template <class Space, class Model>
  static auto& data(const Space&, Model& model) {
    require_same_memory<Space, Model>();
    return model.data_;
  }
};

}  // namespace quadriga::detail::mrf
