// The arithmetic of messages, at three ranges of temperature. Each domain is a semiring:
//
//   domain      values         plus      times   serves
//   Products    probabilities  +         *       pairwise costs below 47 T
//   LogSums     costs          soft min  +       any T > 0
//   MinSums     costs          min       +       T = 0, and the dual problem
#pragma once

#include <quadriga/detail/mrf/terms.hpp>

#include "exponentials.hpp"

namespace quadriga::detail::mrf {

struct MinSums {
  static constexpr bool holds_costs = true;
  static constexpr bool weighted = true;
  static constexpr float zero = HUGE_VALF;
  static constexpr float one = 0;

  PairTable pair;

  template <class F>
  QUADRIGA_INLINE static F plus(F a, F b) {
    return lesser(a, b);
  }
  template <class F>
  QUADRIGA_INLINE static F times(F a, F b) {
    return a + b;
  }
  template <class F>
  QUADRIGA_INLINE static F times_plus(F a, F b, F sum) {
    return lesser(a + b, sum);
  }
  template <class F>
  QUADRIGA_INLINE static F inverse(F a) {
    return -a;
  }
  /// The x for which plus(x, floor) is `factor`.
  template <class F>
  QUADRIGA_INLINE static F excess(F factor, F /*floor*/) {
    return factor;
  }

  /// Of a label that costs this much more than the pixel's cheapest.
  template <class F>
  QUADRIGA_INLINE static F belief(F cost, F message) {
    return cost + message;
  }
  /// An edge's term for an entry of `pair`.
  template <class F>
  QUADRIGA_INLINE static F factor(F weight, F entry) {
    return weight * entry;
  }
};

/// Its sums are not taken pair by pair: they correct those of MinSums.
struct LogSums : MinSums {
  float bits_per_cost;  ///< log2(e) / T

  /// exp(-cost / T), for a cost of 0 or more.
  template <class F>
  QUADRIGA_INLINE F probability(F cost) const {
    return power_of_two(cost * -bits_per_cost);
  }
};

/// If r is the range of an edge's costs in bits, a message is between 2^-r and 1, so a label can
/// matter only if it is within 2r + 30 bits of the cheapest: r for the message from each side.
/// Other labels are dropped, and beliefs are scaled up so that, for r up to 68, one times an
/// edge's factor is still a normal float. Some CPUs take a hundred cycles over a smaller one.
///
/// With `Tabulated`, no edge has a weight and `pair` already holds the factors.
template <bool Tabulated>
struct Products {
  static constexpr bool holds_costs = false;
  static constexpr bool weighted = !Tabulated;
  static constexpr float zero = 0;
  static constexpr float one = 1;
  static constexpr int belief_bits = 110;
  static constexpr double max_range_bits = 68;

  PairTable pair;
  float bits_per_cost;
  float cutoff;        ///< -(2r + 30)
  float least_belief;  ///< 2^(belief_bits + cutoff)

  template <class F>
  QUADRIGA_INLINE static F plus(F a, F b) {
    return a + b;
  }
  template <class F>
  QUADRIGA_INLINE static F times(F a, F b) {
    return a * b;
  }
  template <class F>
  QUADRIGA_INLINE static F times_plus(F a, F b, F sum) {
    return fused(a, b, sum);
  }
  template <class F>
  QUADRIGA_INLINE static F inverse(F a) {
    return 1.0F / a;
  }
  template <class F>
  QUADRIGA_INLINE static F excess(F factor, F floor) {
    return factor - lesser(factor, floor);
  }

  template <class F>
  QUADRIGA_INLINE F belief(F cost, F message) const {
    const F product = power_of_two<belief_bits>(cost * -bits_per_cost, cutoff) * message;
    return product > least_belief ? product : F{};
  }

  template <class F>
  QUADRIGA_INLINE F factor([[maybe_unused]] F weight, F entry) const {
    if constexpr (Tabulated) {
      return entry;
    } else {
      const F cheapest = weight < 0.0F ? splat<F>(pair.highest) : splat<F>(pair.lowest);
      return power_of_two((cheapest - entry) * weight * bits_per_cost);
    }
  }
};

}  // namespace quadriga::detail::mrf
