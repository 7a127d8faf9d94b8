// The kinds of number that a lens's formula is written once for. Each has +, *, mul_add and ratio.
#pragma once

#include <quadriga/backends/hints.hpp>

#include "geometry.hpp"

namespace quadriga::detail::depth {

QUADRIGA_INLINE double mul_add(double a, double b, double c) { return fma(a, b, c); }
QUADRIGA_INLINE double ratio(double a, double b) { return a / b; }

QUADRIGA_INLINE float mul_add(float a, float b, float c) { return fma(a, b, c); }
QUADRIGA_INLINE float ratio(float a, float b) { return a * estimate_inverse(b); }

/// GCC 12 drops the rounding of a plain cast there and back, if it can take two in one vector.
QUADRIGA_INLINE double as_float(double value) {
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

/// Holds all results for arguments in intervals, but for the rounding of its own ends.
struct Interval {
  double low, high;

  QUADRIGA_INLINE Interval(double value = 0) : low(value), high(value) {}
  QUADRIGA_INLINE Interval(double from, double to) : low(from), high(to) {}

  QUADRIGA_INLINE double least_size() const { return max(0.0, max(low, -high)); }
  QUADRIGA_INLINE double greatest_size() const { return max(high, -low); }
  QUADRIGA_INLINE Interval sizes() const { return {least_size(), greatest_size()}; }
  QUADRIGA_INLINE Interval square() const {
    return {least_size() * least_size(), greatest_size() * greatest_size()};
  }
  QUADRIGA_INLINE Interval root() const { return {sqrt(low), sqrt(high)}; }
  QUADRIGA_INLINE Interval within(double size) const {
    return {clamp(low, -size, size), clamp(high, -size, size)};
  }

  QUADRIGA_INLINE Interval operator+(Interval b) const { return {low + b.low, high + b.high}; }
  QUADRIGA_INLINE Interval operator*(Interval b) const {
    const double p = low * b.low, q = low * b.high, r = high * b.low, s = high * b.high;
    return {min(min(p, q), min(r, s)), max(max(p, q), max(r, s))};
  }
};

/// Stands for no bound. A few products of it stay finite, so that none is NaN.
constexpr double vast = 1e40;

QUADRIGA_INLINE Interval mul_add(Interval a, Interval b, Interval c) { return a * b + c; }
QUADRIGA_INLINE Interval ratio(Interval a, Interval b) {
  return b.least_size() > 1 / vast ? a * Interval(1 / b.high, 1 / b.low) : Interval(-vast, vast);
}

/// A value with its derivatives by two variables.
struct Dual {
  double value, by_x, by_y;

  QUADRIGA_INLINE Dual operator+(Dual b) const {
    return {value + b.value, by_x + b.by_x, by_y + b.by_y};
  }
  QUADRIGA_INLINE Dual operator*(Dual b) const {
    return {value * b.value, fma(by_x, b.value, value * b.by_x),
            fma(by_y, b.value, value * b.by_y)};
  }
  QUADRIGA_INLINE Dual operator+(double b) const { return {value + b, by_x, by_y}; }
  QUADRIGA_INLINE Dual operator*(double b) const { return {value * b, by_x * b, by_y * b}; }
};

template <class Factor, class Term>
QUADRIGA_INLINE Dual mul_add(Dual a, Factor b, Term c) {
  return a * b + c;
}
QUADRIGA_INLINE Dual ratio(Dual a, Dual b) {
  const double inverse = 1 / b.value, value = a.value * inverse;
  return {value, fma(-value, b.by_x, a.by_x) * inverse, fma(-value, b.by_y, a.by_y) * inverse};
}

}  // namespace quadriga::detail::depth
