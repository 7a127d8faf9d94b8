// A short sum of doubles, added in one order on every backend: a partial sum for each lane of a
// group, then a binary tree.
#pragma once

#include <quadriga/backends/groups.hpp>

namespace quadriga::detail {

/// Of term(i) for each i below `count`. Only the thread that leads gets the sum.
template <class Group, class Term>
QUADRIGA_INLINE double sum_in_order(const Group& group, int count, const Term& term) {
  typename Group::template PerLane<double> partial;
  group.template each<4>(count, [&](int i) { partial[i] += term(i); });
  QUADRIGA_UNROLL
  for (int half = Group::width / 2; half > 0; half /= 2) {
    if constexpr (sizeof(partial) == Group::width * sizeof(double)) {  // one thread has all lanes
      for (int lane = 0; lane < half; ++lane) partial[lane] += partial[lane + half];
    } else {
      auto opposite = group.shuffle(partial, half);
      group.each_lane([&](int lane) { partial[lane] += opposite[lane]; });
    }
  }
  return partial[0];
}

}  // namespace quadriga::detail
