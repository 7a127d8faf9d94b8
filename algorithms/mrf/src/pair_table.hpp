// Lays out the pairwise costs that all edges share, and notes what structure the messages can use.
#pragma once

#include "checked_copy.hpp"
#include "magnitudes.hpp"

namespace quadriga::detail::mrf {

/// V(0, d) for each distance d.
inline std::vector<float> profile_of(const Pairwise& pairwise, int labels) {
  if (!is_valid_cost(pairwise.lambda))
    fail(bad_argument, "mrf: lambda is ", pairwise.lambda, valid_costs);
  expect(pairwise.truncate > 0, "truncate", pairwise.truncate, "a positive number");
  std::vector<float> profile(labels, 0);
  for (int d = 1; d < labels; ++d) {
    const double distance = pairwise.distance == Pairwise::potts    ? 1
                            : pairwise.distance == Pairwise::linear ? d
                                                                    : 1.0 * d * d;
    const double cost = pairwise.lambda * std::min(distance, pairwise.truncate);
    if (!is_valid_cost(cost)) fail(bad_argument, "mrf: lambda gives a cost of ", cost, valid_costs);
    profile[d] = stored_cost(cost);
  }
  return profile;
}

/// As a function of a - b, up to the rounding of its floats.
inline bool is_convex(const std::vector<float>& profile, int reach) {
  for (int d = 0; d + 1 < reach; ++d) {
    const double bend = double{profile[d + 1]} + profile[std::abs(d - 1)] - 2.0 * profile[d];
    if (is_hard(profile[d + 1]) || bend < -0x1p-22 * std::abs(profile[d])) return false;
  }
  return true;
}

/// The table's entries, or only its first row if they depend on distance alone.
template <class Space>
std::vector<float> read_table(const Space& exec, ResultStorage& storage, const ArrayRef<3>& table,
                              int labels) {
  if (table.extent[1] != labels || table.extent[2] != labels)
    fail(bad_shape, "mrf: the table is ", table.extent[1], " x ", table.extent[2], "; expected ",
         labels, " x ", labels);
  const auto copy =
      model_array<float>(exec, storage, "quadriga::mrf::given_table", labels * labels);
  copy_costs(exec, "table", 2, table, true, copy);
  std::vector<float> costs = to_host(exec, copy);
  for (int i = 0; i < labels * labels; ++i) {
    if (costs[i] != costs[std::abs(i / labels - i % labels)]) return costs;
  }
  costs.resize(labels);
  return costs;
}

/// For a grid's data or a graph's.
template <class Space, class Data>
void set_pair_table(const Space& exec, Data& model, int labels, const PairCosts& pairwise) {
  const auto* const given = std::get_if<ArrayRef<3>>(&pairwise);
  const std::vector<float> costs = given ? read_table(exec, model.storage, *given, labels)
                                         : profile_of(std::get<Pairwise>(pairwise), labels);
  PairTable pair;
  pair.lowest = *std::min_element(costs.begin(), costs.end());
  pair.highest = *std::max_element(costs.begin(), costs.end());
  std::vector<float> stored;
  int rows_at = 0, columns_at = 0;
  if (costs.size() == static_cast<std::size_t>(labels)) {
    stored.assign(costs.rbegin(), costs.rend() - 1);
    rows_at = columns_at = labels - 1;
    pair.stride = -1;
    for (pair.reach = labels - 1; pair.reach > 1 && costs[pair.reach - 1] == costs.back();)
      --pair.reach;
    pair.attractive = costs.back() == pair.highest;
    constexpr int long_reach = 24;  // up to here, a whole band is quicker than a search
    pair.monotone = pair.reach > long_reach && is_convex(costs, pair.reach);
  } else {
    for (int i = 0; i < labels * labels; ++i)
      stored.push_back(costs[i % labels * labels + i / labels]);
    rows_at = labels * labels;
    pair.stride = labels;
  }
  stored.insert(stored.end(), costs.begin(), costs.end());
  const auto size = static_cast<std::int64_t>(stored.size());
  stored.insert(stored.end(), labels + lane_overreach, 0);

  for (const float cost : costs) {
    if (!is_hard(cost))
      model.scales.pair_range = std::max(model.scales.pair_range, cost - pair.lowest);
  }
  const auto cost = [&](int a, int b) { return stored[rows_at + a * pair.stride + b]; };
  const float range = ordinary_range(costs.data(), static_cast<int>(costs.size()));
  double steps = 0;
  for (int a = 0; a + 1 < labels; ++a) {
    const float mixing = cost(a, a + 1) + cost(a + 1, a) - cost(a, a) - cost(a + 1, a + 1);
    steps += std::min(std::abs(mixing) / 2, range);
  }
  model.scales.pair_step = steps > 0 ? static_cast<float>(steps / (labels - 1)) : range;

  const Span<const float> table = keep(exec, model.storage, "quadriga::mrf::table", stored);
  pair.rows = table.data + rows_at;
  pair.columns = table.data + columns_at;
  pair.zeros = table.data + size;
  model.table = table.subspan(0, size + lane_overreach);

  model.terms.pair = pair;
}

}  // namespace quadriga::detail::mrf
