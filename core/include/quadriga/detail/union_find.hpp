// Disjoint sets in an array of parents, safe to update from many threads without locks.
#pragma once

#include <quadriga/backends/hints.hpp>
#include <quadriga/backends/math.hpp>
#include <quadriga/detail/span.hpp>
#include <quadriga/detail/tuning.hpp>

namespace quadriga::detail {

/// A parent is never greater than its child, so the root of a set is its smallest element in
/// whatever order the threads ran.
template <class Space>
struct UnionFind {
  Span<Index> parent;

  /// Halves the path on its way. Parents only fall, so a slow thread cannot undo a flatten().
  QUADRIGA_INLINE Index find(Index element) const {
    // An old parent is still an ancestor.
    for (int step = 0; step < CoreTuning<processor_of<Space>>::cached_steps; ++step) {
      const Index above = cached_load<Space>(&parent[element]);
      if (above == element) return element;
      element = above;
    }
    while (true) {
      const Index above = Atomic<Space>::load(&parent[element]);
      if (above == element) return element;
      const Index beyond = Atomic<Space>::load(&parent[above]);
      if (beyond == above) return above;
      Atomic<Space>::min(&parent[element], beyond);
      element = beyond;
    }
  }

  QUADRIGA_INLINE void unite(Index a, Index b) const {
    while (true) {
      a = find(a);
      b = find(b);
      if (a == b) return;
      if (a < b) exchange_values(a, b);
      const Index found = Atomic<Space>::compare_exchange(&parent[a], a, b);
      if (found == a) return;
      a = found;
    }
  }

  /// Points `element` at its root and returns that. All unions must be done; a single thread must
  /// also go through the elements in order.
  QUADRIGA_INLINE Index flatten(Index element) const {
    const Index above = cached_load<Space>(&parent[element]);
    const Index root = is_concurrent<Space> ? find(above) : parent[above];
    if (!is_concurrent<Space> || root != above) Atomic<Space>::store(&parent[element], root);
    return root;
  }
};

}  // namespace quadriga::detail
