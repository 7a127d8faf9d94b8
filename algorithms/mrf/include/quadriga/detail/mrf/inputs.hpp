// The compiled functions that check a caller's arrays and copy them into a model. All block.
#pragma once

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

using PairCosts = std::variant<Pairwise, ArrayRef<2>>;

template <class Space, class Costs>
PairCosts as_pair_costs(const Costs& costs) {
  if constexpr (std::is_same_v<Costs, Pairwise>)
    return costs;
  else
    return as_reals<Space, 2>(costs);
}

template <class Space>
struct GridInputs {
  static void assign(const Space&, GridData&, const ArrayRef<4>& unary, const PairCosts& pairwise);
  static void set_weights(const Space&, GridData&, const ArrayRef<3>& horizontal,
                          const ArrayRef<3>& vertical);
  static void clamp(const Space&, GridData&, const Strided<const Index, 3>& labels);

  // The checks of the values alone, for a caller that has only some of a model's rows.
  /// Returns the least weight and the greatest.
  static Bounds<1> check_weights(const Space&, const PairTable&, const char* name,
                                 const ArrayRef<3>& weights);
  static void check_clamps(const Space&, const Sites&, const Strided<const Index, 3>& labels);
};

template <class Space>
struct GraphInputs {
  static void assign(const Space&, GraphData&, const ArrayRef<2>& unary,
                     const Strided<const Index, 2>& edges, const ArrayRef<3>& tables,
                     const Strided<const Index, 1>& colors);
  /// Both ends of each edge, on the host.
  static std::vector<Index> checked_ends(const Space&, int nodes,
                                         const Strided<const Index, 2>& edges);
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
