// What the device knows and the host learns only at the end.
#pragma once

#include <quadriga/detail/first_fault.hpp>

#include "predicates.hpp"

namespace quadriga::detail::delaunay {

enum Setback : Index {
  no_setback,
  long_ties,   ///< The quick sort cannot order the points.
  over_budget  ///< Incremental insertion is the faster way.
};

struct Status {
  FirstFault first_bad_point;
  Index setback = no_setback;
  Index borders = 0;
  Index zones = 0;
  Index subsets = 0;
  Index distinct_points = 0;
  Index triangles = 0;
  std::int64_t insertion_overdraft = 0, merge_overdraft = 0;  ///< See Account.

  /// The kernels that are already launched then do nothing.
  QUADRIGA_INLINE bool is_stopped() const { return first_bad_point || setback != no_setback; }

  template <class Space>
  QUADRIGA_INLINE void stop(Setback cause) {
    Atomic<Space>::store(&setback, cause);
  }
};

/// Reads the input. A bad point becomes the origin, so that the sort ends and the host can throw.
template <class Space>
struct CheckedPoints {
  PointSource source;
  Status* status;

  QUADRIGA_INLINE Point operator[](Index i) const {
    const Point p = source[i];
    if (QUADRIGA_LIKELY(is_supported(p))) return p;
    status->first_bad_point.report<Space>(i);
    return {0, 0};
  }
};

}  // namespace quadriga::detail::delaunay
