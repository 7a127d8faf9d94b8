// Builds a grid or a volume from a caller's arrays.
#include <quadriga/detail/call.hpp>

#include "magnitudes.hpp"
#include "pair_table.hpp"

namespace quadriga::detail::mrf {

/// Completes what follows from the terms, once they have changed.
template <class Space>
void settle(const Space& exec, GridData& grid) {
  const GridTerms& terms = grid.terms;
  grid.scales.coupled = terms.pair.highest > terms.pair.lowest && grid.scales.weight > 0;
  grid.scales.typical = TypicalCost<Space>::of(exec, grid, terms.weights[0] != nullptr, 0,
                                               std::int64_t{terms.models} * terms.count());
  GraphInputs<Space>::find_forest(exec, grid);
}

/// Gives every site a weight: 0 where it has no such edge.
template <class Space>
const float* copy_weights(const Space& exec, GridData& grid, const std::string& name,
                          const ArrayRef<3>& weights) {
  const Sites sites = grid.terms;
  const auto copy = model_array<float>(exec, grid.storage, ("quadriga::mrf::" + name).c_str(),
                                       sites.models * sites.count());
  const bool serves_all = sites.axes == 2 && weights.extent[0] == 1;
  for_each(
      "quadriga::mrf::copy_weights", exec, copy.size, KOKKOS_LAMBDA(Index i) {
        const int x = i % sites.width, y = i / sites.width % sites.height;
        const int plane = serves_all ? 0 : i / sites.stride(2);
        const bool exists =
            plane < weights.extent[0] && y < weights.extent[1] && x < weights.extent[2];
        copy[i] = exists ? weights.real<float>(plane, y, x) : 0;
      });
  return copy.data;
}

template <class Space>
void GridInputs<Space>::assign(const Space& exec, GridData& grid, int axes,
                               const ArrayRef<4>& unary, const PairCosts& pairwise,
                               Periodic periodic) {
  const Call call(exec, "quadriga::mrf::model");
  GridTerms& terms = grid.terms = {};
  Sites sites;
  grid.scales = {copy_unary(exec, grid.storage, unary, axes + 1, max_labels, sites)};
  check_periodic(sites, periodic);
  set_pair_table(exec, grid, sites.labels, pairwise);
  grid.table_is_attractive = terms.pair.attractive;
  terms = {sites, {}, terms.pair, {periodic.x, periodic.y, periodic.z}};
  settle(exec, grid);
}

template <class Space>
void GridInputs<Space>::set_weights(const Space& exec, GridData& grid, const AxisWeights& weights) {
  const Call call(exec, "quadriga::mrf::weights");
  GridTerms& terms = grid.terms;
  const auto& names = SiteInputs<Space>::weight_names;
  Bounds<1> found;
  for (int axis = 0; axis < terms.axes; ++axis) {
    std::array<int, 3> edges{terms.width, terms.height, terms.depth};
    edges[axis] -= terms.periodic[axis] ? 0 : 1;
    check_planes(std::string(names[axis]) + " weights", weights[axis], terms, edges);
    found.join(
        SiteInputs<Space>::check_weights(exec, terms.pair, names[axis], weights[axis], terms.axes));
  }
  const float* copies[3] = {};
  for (int axis = 0; axis < terms.axes; ++axis)
    copies[axis] = copy_weights(exec, grid, names[axis], weights[axis]);
  std::copy_n(copies, 3, terms.weights);
  terms.pair.attractive = grid.table_is_attractive && found.low[0] >= 0;
  grid.scales.weight = largest_magnitude(found);
  settle(exec, grid);
}

QUADRIGA_COMPILE_CLASS(struct GridInputs)

}  // namespace quadriga::detail::mrf
