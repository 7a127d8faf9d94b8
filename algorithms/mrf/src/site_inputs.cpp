// Checks the weights of any model, and clamps its sites.
#include <quadriga/detail/call.hpp>

#include "checked_copy.hpp"

namespace quadriga::detail::mrf {

/// Finite costs bear any weight that leaves them finite. The limit is a float, so that a weight
/// that is rounded to one stays within it.
static float heaviest_weight(const PairTable& pair) {
  const float largest = std::max({-pair.lowest, pair.highest, 1.0F});
  return static_cast<float>(std::max(max_weight, infinite_cost / largest));
}

template <class Space>
Bounds<1> SiteInputs<Space>::check_weights(const Space& exec, const PairTable& pair,
                                           const char* name, const ArrayRef<3>& weights, int rank) {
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
  fail_at(exec, name, rank, weights, survey.fault.index, "; expected ", least, " to ", most,
          least == 0 ? ", as a pairwise cost is infinite" : "");
}

/// One plane of clamps may serve all models.
QUADRIGA_INLINE Index clamp_at(const Strided<const Index, 3>& labels, const Sites& sites, Index i) {
  return labels(i / sites.stride(2) % labels.extent[0], i / sites.width % sites.height,
                i % sites.width);
}

template <class Space>
void SiteInputs<Space>::check_clamps(const Space& exec, const Sites& sites,
                                     const Strided<const Index, 3>& labels) {
  check_planes("clamps", labels, sites, {sites.width, sites.height, sites.depth});
  const FirstFault fault = find_fault(
      "quadriga::mrf::check_clamps", exec, sites.models * sites.count(), KOKKOS_LAMBDA(Index i) {
        const Index label = clamp_at(labels, sites, i);
        return label < -1 || label >= sites.labels || (label >= 0 && is_hard(sites.cost(i, label)));
      });
  if (!fault) return;
  ArrayRef<3> each = labels;
  if (each.extent[0] == 1) each.extent[0] = sites.models, each.stride[0] = 0;
  fail_at(exec, "clamps", sites.axes, each, fault.index, "; expected -1, or a label below ",
          sites.labels,
          sites.listed ? " that is in its list, at a finite cost" : " whose cost there is finite");
}

template <class Space>
void SiteInputs<Space>::clamp(const Space& exec, Sites& model, ResultStorage& storage,
                              const Strided<const Index, 3>& labels) {
  const Call call(exec, "quadriga::mrf::clamp");
  const Sites sites = model;
  check_clamps(exec, sites, labels);
  const Span<float> unary = unary_array(exec, storage, sites.models * sites.entries());
  const bool moved = unary.data != sites.unary;  // the old costs are left to the model's copies
  for_each(
      "quadriga::mrf::clamp", exec, sites.models * sites.count(), KOKKOS_LAMBDA(Index i) {
        const Index label = clamp_at(labels, sites, i);
        if (label < 0 && !moved) return;
        for (int a = 0; a < sites.choices(i); ++a)
          unary[sites.first_entry(i) + a] =
              label < 0 || sites.label_of(i, a) == label ? sites.costs(i)[a] : hard_cost;
      });
  model.unary = unary.data;
  fence(exec, "quadriga::mrf::clamp");
}

QUADRIGA_COMPILE_CLASS(struct SiteInputs)

}  // namespace quadriga::detail::mrf
