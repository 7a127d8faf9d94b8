// What the gap between an energy and its bound means. A share of the energy says little, since any
// constant can be added to that. The excess of a labelling has no such freedom: it sums how far
// each term lies above the least that the term alone could cost.
#pragma once

#include <quadriga/detail/mrf/field.hpp>

namespace quadriga::detail::mrf {

struct Gap {
  double energy, bound;
  Scales scales;
  int sites;

  /// The most that one term counts for, so that a heavy edge that has to be cut does not hide
  /// the rest of the model. It is a quadratic's cost of 32 steps.
  static double term_cap(const Scales& scales) {
    return scales.typical > 0 ? 1024.0 * scales.typical : infinite_cost;
  }

  /// 0 if the options are content with the gap. sum_from(origin) adds up the labelling's Distances,
  /// and is called only if that matters.
  template <class Sum>
  double open_width(const MinimizeOptions& options, const Sum& sum_from) const {
    if (energy == HUGE_VAL) return bound == HUGE_VAL ? 0 : HUGE_VAL;
    const auto beyond = [&](double width, double size) {
      return width > options.absolute_gap + options.gap * size + rounding() ? width : 0;
    };
    if (const double width = beyond(energy - bound, size()); width > 0) return width;
    const double excess = sum_from(Distances::own_minimum);
    if (excess == 0) return 0;
    if (is_swamped(excess)) return beyond(energy - bound + swamping_error(), excess);
    if (scales.largest_term() <= term_cap(scales)) return 0;
    return beyond(energy - bound, sum_from(Distances::zero) + (energy - bound));
  }

  double doubt(double excess) const {
    if (energy == HUGE_VAL) return bound == HUGE_VAL ? 0 : 1;
    if (excess == 0) return 0;
    const double width = energy - bound + (is_swamped(excess) ? swamping_error() : 0);
    return clamp((width - rounding()) / excess, 0.0, 1.0);
  }

 private:
  double size() const { return max(fabs(energy), fabs(bound)); }

  /// Whether the default share of the energy would be more than max_doubt of the excess.
  bool is_swamped(double excess) const {
    return MinimizeOptions().gap * size() > max_doubt * excess;
  }

  /// A float that holds a huge term has lost the small ones, so a bound may be this much high.
  double swamping_error() const { return 0x1p-24 * min(size(), double{scales.largest_term()}); }

  /// Without this allowance, rounding alone would keep a gap open at an energy of 0. Edges that
  /// dwarf all unary costs only tie labels together, and add no rounding of their size.
  double rounding() const {
    const float cost = scales.unary > 0 ? min(scales.typical, 1024 * scales.unary) : scales.typical;
    return 0x1p-20 * cost * std::sqrt(sites);
  }
};

}  // namespace quadriga::detail::mrf
