// Connected sets of sites that change at once. A set is known by its least site, and what it gains
// is summed in integers, so no order of the threads shows.
#pragma once

#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/union_find.hpp>

#include "for_each_site.hpp"

namespace quadriga::detail::mrf {

template <class Space>
struct Regions {
  UnionFind<Space> sets;
  Span<std::uint64_t> gains;  ///< At each root, in two's complement.

  static Regions apart(const Space& exec, Scratch<Space>& scratch, std::int64_t count) {
    const Regions regions{{take<Index>(scratch, count)}, take<std::uint64_t>(scratch, count)};
    for_each_grained(
        "quadriga::mrf::regions", exec, count, 8 * ShapeOf<Space>::grain, KOKKOS_LAMBDA(Index i) {
          regions.sets.parent[i] = i;
          regions.gains[i] = 0;
        });
    return regions;
  }

  QUADRIGA_INLINE void credit(Index i, std::int64_t units) const {
    if (units != 0) Atomic<Space>::add(&gains[sets.find(i)], static_cast<std::uint64_t>(units));
  }
  QUADRIGA_INLINE std::int64_t gain_at(Index root) const {
    return static_cast<std::int64_t>(gains[root]);
  }
};

}  // namespace quadriga::detail::mrf
