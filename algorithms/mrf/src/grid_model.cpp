// Builds a grid model from a caller's arrays.
#include <quadriga/detail/call.hpp>

#include "magnitudes.hpp"
#include "pair_table.hpp"

namespace quadriga::detail::mrf {

/// Completes the scales once the terms have changed.
template <class Space>
void settle_scales(const Space& exec, GridData& grid) {
  const GridTerms& terms = grid.terms;
  grid.scales.coupled = terms.pair.highest > terms.pair.lowest && grid.scales.weight > 0;
  grid.scales.typical = TypicalCost<Space>::of(exec, grid, terms.weights[0] != nullptr, 0,
                                               std::int64_t{terms.models} * terms.count());
}

/// Finite costs bear any weight that leaves them finite. The limit is a float, so that a weight
/// that is rounded to one stays within it.
static float heaviest_weight(const PairTable& pair) {
  const float largest = std::max({-pair.lowest, pair.highest, 1.0F});
  return static_cast<float>(std::max(max_weight, infinite_cost / largest));
}

/// Checks that `array` is (height, width), for all models or for each.
static void check_planes(const char* name, const ArrayRef<3>& array, const Sites& sites, int height,
                         int width) {
  sites.require_some();
  const auto [models, rows, columns] = array.extent;
  if (rows != height || columns != width)
    fail(bad_shape, "mrf: ", name, " are ", rows, " x ", columns, "; expected ", height, " x ",
         width);
  if (models != 1 && models != sites.models)
    fail(bad_shape, "mrf: ", name, " are for ", models, " models; expected 1 or ", sites.models);
}

/// Gives every pixel a weight: 0 where it has no such edge.
template <class Space>
const float* copy_weights(const Space& exec, GridData& grid, const char* label,
                          const ArrayRef<3>& weights) {
  const Sites sites = grid.terms;
  const auto copy = model_array<float>(exec, grid.storage, label, sites.models * sites.count());
  for_each(
      "quadriga::mrf::copy_weights", exec, copy.size, KOKKOS_LAMBDA(Index i) {
        const int x = i % sites.width, y = i / sites.width % sites.height;
        const bool exists = y < weights.extent[1] && x < weights.extent[2];
        copy[i] = exists ? weights.real<float>(i / sites.count() % weights.extent[0], y, x) : 0;
      });
  return copy.data;
}

template <class Space>
void GridInputs<Space>::assign(const Space& exec, GridData& grid, const ArrayRef<4>& unary,
                               const PairCosts& pairwise) {
  const Call call(exec, "quadriga::mrf::model");
  grid.terms = {};
  Sites sites;
  grid.scales = {copy_unary(exec, grid.storage, unary, 3, sites)};
  const auto* const table = std::get_if<ArrayRef<2>>(&pairwise);
  set_pair_table(exec, grid, sites.labels,
                 table ? read_table(exec, grid.storage, *table, sites.labels)
                       : profile_of(std::get<Pairwise>(pairwise), sites.labels));
  static_cast<Sites&>(grid.terms) = sites;
  settle_scales(exec, grid);
}

template <class Space>
Bounds<1> GridInputs<Space>::check_weights(const Space& exec, const PairTable& pair,
                                           const char* name, const ArrayRef<3>& weights) {
  const auto height = static_cast<int>(weights.extent[1]),
             width = static_cast<int>(weights.extent[2]);
  const double most = heaviest_weight(pair), least = is_hard(pair.highest) ? 0 : -most;
  const auto survey = reduce<Survey>(
      "quadriga::mrf::check_weights", exec, weights.extent[0] * height * width,
      KOKKOS_LAMBDA(Index i, Survey & found) {
        const double weight = weights.real(i / width / height, i / width % height, i % width);
        if (!(weight >= least && weight <= most)) return found.fault.note(i);
        found.values.add({static_cast<float>(weight)});
      });
  if (!survey.fault) return survey.values;
  fail_at(exec, name, 2, weights, survey.fault.index, "; expected ", least, " to ", most,
          least == 0 ? ", as a pairwise cost is infinite" : "");
}

template <class Space>
void GridInputs<Space>::set_weights(const Space& exec, GridData& grid,
                                    const ArrayRef<3>& horizontal, const ArrayRef<3>& vertical) {
  const Call call(exec, "quadriga::mrf::weights");
  GridTerms& terms = grid.terms;
  check_planes("horizontal weights", horizontal, terms, terms.height, terms.width - 1);
  check_planes("vertical weights", vertical, terms, terms.height - 1, terms.width);
  Bounds<1> weights = check_weights(exec, terms.pair, "horizontal", horizontal);
  weights.join(check_weights(exec, terms.pair, "vertical", vertical));
  const float* const right =
      copy_weights(exec, grid, "quadriga::mrf::horizontal_weights", horizontal);
  terms.weights[1] = copy_weights(exec, grid, "quadriga::mrf::vertical_weights", vertical);
  terms.weights[0] = right;
  terms.pair.attractive = grid.table_is_attractive && weights.low[0] >= 0;
  grid.scales.weight = largest_magnitude(weights);
  settle_scales(exec, grid);
}

/// One plane of clamps may serve all models.
QUADRIGA_INLINE Index clamp_at(const Strided<const Index, 3>& labels, const Sites& sites, Index i) {
  return labels(i / sites.count() % labels.extent[0], i / sites.width % sites.height,
                i % sites.width);
}

template <class Space>
void GridInputs<Space>::check_clamps(const Space& exec, const Sites& sites,
                                     const Strided<const Index, 3>& labels) {
  check_planes("clamps", labels, sites, sites.height, sites.width);
  const FirstFault fault = find_fault(
      "quadriga::mrf::check_clamps", exec, sites.models * sites.count(), KOKKOS_LAMBDA(Index i) {
        const Index label = clamp_at(labels, sites, i);
        return label < -1 || label >= sites.labels ||
               (label >= 0 && is_hard(sites.costs(i)[label]));
      });
  if (!fault) return;
  ArrayRef<3> each = labels;
  if (each.extent[0] == 1) each.extent[0] = sites.models, each.stride[0] = 0;
  fail_at(exec, "clamps", 2, each, fault.index, "; expected -1, or a label below ", sites.labels,
          " whose cost there is finite");
}

template <class Space>
void GridInputs<Space>::clamp(const Space& exec, GridData& grid,
                              const Strided<const Index, 3>& labels) {
  const Call call(exec, "quadriga::mrf::clamp");
  const Sites sites = grid.terms;
  check_clamps(exec, sites, labels);
  const Index count = sites.models * sites.count();
  const Span<float> unary = unary_array(exec, grid.storage, std::int64_t{count} * sites.labels);
  const bool moved = unary.data != sites.unary;  // the old costs are left to the model's copies
  for_each(
      "quadriga::mrf::clamp", exec, count, KOKKOS_LAMBDA(Index i) {
        const Index label = clamp_at(labels, sites, i);
        if (label < 0 && !moved) return;
        for (int a = 0; a < sites.labels; ++a)
          unary[std::int64_t{i} * sites.labels + a] =
              label < 0 || a == label ? sites.costs(i)[a] : hard_cost;
      });
  grid.terms.unary = unary.data;
  fence(exec, "quadriga::mrf::clamp");
}

QUADRIGA_COMPILE_CLASS(struct GridInputs)

}  // namespace quadriga::detail::mrf
