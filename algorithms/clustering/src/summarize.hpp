// The sums of one cluster: gathered from its members, or taken from its crowd.
#pragma once

#include "aggregate.hpp"

namespace quadriga::detail::clustering {

/// All that a measurement needs to know of a cluster.
struct Summary {
  Outline outline;
  Key pivot;
  Moments moments;
  double charge;
};

template <class Space>
QUADRIGA_INLINE Moments gather_moments(const Patch& patch, Index root, const Summary& summary,
                                       bool is_weighted) {
  const WeightGrid grid = is_weighted ? summary.outline.grid() : unit_grid();
  if (is_crowd(patch, root)) {
    const Crowd& crowd = crowd_of(patch, root);
    return (is_weighted ? crowd.weighted : crowd.unweighted).total().rounded(grid);
  }
  WideMoments moments;
  const auto add = [&](Index cell) {
    extend(moments, grid.steps(is_weighted ? patch.values[cell] : 1.0F), summary.pivot,
           patch.keys[cell]);
  };
  add(root);
  visit_members<Space>(patch, root, summary.outline.size, add);
  return moments.rounded(grid);
}

/// Serves every cluster and every option.
template <class Space>
QUADRIGA_INLINE Summary summarize_any(const Patch& patch, Index root) {
  Summary summary{};
  if (is_crowd(patch, root)) {
    summary.outline = crowd_of(patch, root).outline;
  } else {
    extend(summary.outline, patch, root);
    visit_members<Space>(patch, root, patch.sizes[root],
                         [&](Index cell) { extend(summary.outline, patch, cell); });
  }
  summary.pivot = patch.keys[summary.outline.pivot(root)];
  for (bool is_weighted = true;; is_weighted = false) {
    summary.moments = gather_moments<Space>(patch, root, summary, is_weighted);
    if (is_weighted) summary.charge = summary.moments.w;
    if (!is_weighted || !(patch.rules.binary_weights || summary.charge == 0)) return summary;
  }
}

/// The largest cluster that summarize_small may be asked for under these options.
QUADRIGA_INLINE Index small_limit(const Patch& patch) {
  const Rules& rules = patch.rules;
  const bool is_plain = !rules.binary_weights && rules.variance == VarianceModel::spread;
  return is_plain ? min(small_cluster, rules.gather_limit) : 0;
}

/// The usual cluster, in one walk with plain doubles. Returns false if they may not have been
/// exact, or if the weights cancel.
template <class Space>
QUADRIGA_INLINE bool summarize_small(const Patch& patch, Index root, Index size, Summary& summary) {
  const Key pivot = patch.keys[root];
  Moments moments{patch.values[root]};
  IntPair low = {}, high = {};
  std::uint32_t lightest = magnitude(patch.values[root]), heaviest = lightest;
  visit_members<Space>(patch, root, size, [&](Index cell) {
    const float value = patch.values[cell];
    const IntPair offset = offset_between(pivot, patch.keys[cell]);
    moments.add(value, to_doubles(offset));
    low = min_each(low, offset);
    high = max_each(high, offset);
    lightest = min(lightest, magnitude(value));
    heaviest = max(heaviest, magnitude(value));
  });
  summary = {{}, pivot, moments, moments.w};
  Outline& outline = summary.outline;
  outline.size = size;
  outline.first_column = column_of(pivot) + low[0];
  outline.last_column = column_of(pivot) + high[0];
  outline.last_row = row_of(pivot) + high[1];
  if (QUADRIGA_UNLIKELY(patch.input.arrays.has_times)) {
    outline.time = patch.input.time(patch.sources[root]);
    visit_members<Space>(patch, root, size, [&](Index cell) {
      outline.time = min(outline.time, patch.input.time(patch.sources[cell]));
    });
  }
  return WeightGrid::holds(lightest, heaviest) && moments.w != 0;
}

}  // namespace quadriga::detail::clustering
