// Bringing points into a periodic box. They are put on a lattice so fine that they move by about
// their rounding, and so coarse that a shift by a period or two is exact. The predicates then give
// every copy of a triangle the same answer.
#pragma once

#include <cmath>
#include <quadriga/delaunay/shapes.hpp>

#include "../predicates.hpp"

namespace quadriga::detail::delaunay {

class PeriodicAxis {
 public:
  /// A period of 0 is none.
  PeriodicAxis(double low, double period)
      : low_(low), period_(period), spacing_(spacing_for(low, low + period)) {}

  /// Rounds the ends of an axis to their lattice.
  static void round_ends(double& low, double& high) {
    for (double spacing = 0; spacing != spacing_for(low, high);) {
      spacing = spacing_for(low, high);
      low = std::round(low / spacing) * spacing, high = std::round(high / spacing) * spacing;
    }
  }

  /// Beyond this, a coordinate has too few digits to say where in the box it is.
  QUADRIGA_INLINE bool is_in_reach(double value) const {
    return period_ == 0 || fabs(value - low_) < 0x1p40 * period_;
  }

  QUADRIGA_INLINE double wrap(double value) const {
    if (period_ == 0) return value;
    if (QUADRIGA_UNLIKELY(!(value >= low_ && value < low_ + period_)))
      value = fma(-floor((value - low_) / period_), period_, value);
    const double steps = value / spacing_, whole = floor(steps);
    value = (whole + (steps - whole >= 0.5)) * spacing_;
    return value + (value < low_ ? period_ : value >= low_ + period_ ? -period_ : 0);
  }

 private:
  static double spacing_for(double low, double high) {
    const double reach = max(fabs(low), fabs(high)) + 2 * (high - low);
    return std::ldexp(1, max(std::ilogb(max(reach, 0x1p-1000)) - 52, min_exponent));
  }

  double low_, period_, spacing_;
};

struct Wrap {
  PeriodicAxis x, y;

  Wrap(Point box_corner, Point periods) : x(box_corner.x, periods.x), y(box_corner.y, periods.y) {}

  QUADRIGA_INLINE bool is_in_reach(Point p) const {
    return x.is_in_reach(p.x) && y.is_in_reach(p.y);
  }
  QUADRIGA_INLINE Point operator()(Point p) const { return {x.wrap(p.x), y.wrap(p.y)}; }
};

}  // namespace quadriga::detail::delaunay
