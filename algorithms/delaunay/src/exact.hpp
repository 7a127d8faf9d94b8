// Exact signs of the orientation and in-circle determinants, in integers. Floating-point expansions
// would need kilobytes of stack for each GPU thread; these need a few hundred bytes.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/delaunay/point_source.hpp>

namespace quadriga::detail::delaunay {

/// Coordinates are 0 or within these powers of two, so no product of four differences leaves the
/// range of normal doubles.
inline constexpr int min_exponent = -200;
inline constexpr int max_exponent = 250;

QUADRIGA_INLINE bool is_supported(double coordinate) {
  const auto magnitude = bit_cast<std::uint64_t>(coordinate) << 1 >> 1;
  return magnitude == 0 || (magnitude >= std::uint64_t{1023 + min_exponent} << 52 &&
                            magnitude <= std::uint64_t{1023 + max_exponent} << 52);
}

QUADRIGA_INLINE bool is_supported(Point p) { return is_supported(p.x) && is_supported(p.y); }

/// For points that are computed or asked about: a coordinate below the range becomes 0.
QUADRIGA_INLINE Point flush_tiny(Point p) {
  return {fabs(p.x) < 0x1p-200 ? 0 : p.x, fabs(p.y) < 0x1p-200 ? 0 : p.y};
}

/// What a - b loses in rounding (Knuth).
QUADRIGA_INLINE double subtraction_error(double a, double b) {
  const double rounded = a - b, b_part = a - rounded;
  return (a - (rounded + b_part)) + (b_part - b);
}

namespace exact {

using Int128 = __int128_t;
using Uint128 = __uint128_t;

/// Puts differences of coordinates on a common grid of 62-bit integers. Nearly all ties in real
/// data fit, because their points are close and have few digits.
class CommonGrid {
 public:
  QUADRIGA_INLINE explicit CommonGrid(double largest_difference) {
    const auto exponent =
        max<std::uint64_t>(bit_cast<std::uint64_t>(largest_difference) >> 52, 100);
    scale_ = bit_cast<double>((2 * 1023 + 60 - exponent) << 52);
  }

  QUADRIGA_INLINE std::int64_t difference(double a, double b) {
    return whole((a - b) * scale_) + whole(subtraction_error(a, b) * scale_);
  }

  QUADRIGA_INLINE bool all_fitted() const { return all_fitted_; }

 private:
  QUADRIGA_INLINE std::int64_t whole(double value) {
    const auto integer = static_cast<std::int64_t>(value);
    all_fitted_ &= static_cast<double>(integer) == value;
    return integer;
  }

  double scale_;
  bool all_fitted_ = true;
};

/// high + low, in about twice a double's precision. A sum of products of up to four exact
/// differences is right within `precision` times the sum of their magnitudes, plus `underflow`.
struct DoubleWord {
  static constexpr double precision = 0x1p-96, underflow = 0x1p-1020;

  double high, low;

  QUADRIGA_INLINE static DoubleWord difference(double a, double b) {
    return {a - b, subtraction_error(a, b)};
  }

  QUADRIGA_INLINE DoubleWord operator-(DoubleWord other) const {
    return {high - other.high, subtraction_error(high, other.high) + (low - other.low)};
  }
  QUADRIGA_INLINE DoubleWord operator+(DoubleWord other) const {
    return *this - DoubleWord{-other.high, -other.low};
  }
  QUADRIGA_INLINE DoubleWord operator*(DoubleWord other) const {
    const double product = high * other.high;
    return {product, fma(high, other.low, fma(low, other.high, fma(high, other.high, -product)))};
  }

  /// 0 if it is in doubt.
  QUADRIGA_INLINE int sure_sign(double permanent) const {
    const double value = high + low, error = fma(precision, permanent, underflow);
    return (value > error) - (value < -error);
  }
};

/// A sum of products of 125-bit numbers: high * 2^128 + low.
struct Sum256 {
  Int128 high = 0;
  Uint128 low = 0;

  QUADRIGA_INLINE void add_product(Uint128 a, Int128 b) {
    const auto a0 = static_cast<std::uint64_t>(a), b0 = static_cast<std::uint64_t>(b);
    const auto a1 = static_cast<std::int64_t>(a >> 64), b1 = static_cast<std::int64_t>(b >> 64);
    const Int128 middle = Int128{a1} * b0 + Int128{b1} * a0;
    high += Int128{a1} * b1 + (middle >> 64);
    add_low(Uint128{a0} * b0);
    add_low(static_cast<Uint128>(middle) << 64);
  }
  QUADRIGA_INLINE void add_low(Uint128 term) {
    low += term;
    high += low < term;
  }
  QUADRIGA_INLINE int sign() const { return high < 0 ? -1 : high > 0 || low > 0; }
};

/// A sum of products of `Degree` supported coordinates, in fixed point over their whole range.
template <int Degree>
class WideSum {
 public:
  KOKKOS_FUNCTION void add_product(const double (&factors)[Degree], bool negative) {
    std::uint64_t product[Degree + 1] = {1};
    int position = 0;
    for (const double factor : factors) {
      if (factor == 0) return;
      const auto bits = bit_cast<std::uint64_t>(factor);
      negative ^= factor < 0;
      position += static_cast<int>(bits >> 52 & 0x7FF) - (1023 + min_exponent);
      multiply(product, (bits << 12 >> 12) | std::uint64_t{1} << 52);
    }
    multiply(product, std::uint64_t{1} << position % 64);
    Int128 carry = 0;
    for (int i = position / 64, k = 0; i < limb_count && (k <= Degree || carry != 0); ++i, ++k) {
      const Int128 term = k <= Degree ? product[k] : 0;
      carry += limbs_[i] + (negative ? -term : term);
      limbs_[i] = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
  }

  KOKKOS_FUNCTION int sign() const {
    if (limbs_[limb_count - 1] >> 63) return -1;
    for (const std::uint64_t limb : limbs_) {
      if (limb != 0) return 1;
    }
    return 0;
  }

 private:
  static constexpr int limb_count = Degree * (max_exponent - min_exponent + 53) / 64 + 2;

  QUADRIGA_INLINE static void multiply(std::uint64_t (&number)[Degree + 1], std::uint64_t factor) {
    Uint128 carry = 0;
    for (std::uint64_t& limb : number) {
      carry += Uint128{limb} * factor;
      limb = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
  }

  std::uint64_t limbs_[limb_count] = {};
};

QUADRIGA_INLINE double reach(Point a, Point b) { return max(fabs(a.x - b.x), fabs(a.y - b.y)); }

QUADRIGA_COLD int wide_orientation(Point a, Point b, Point c) {
  const DoubleWord left = DoubleWord::difference(a.x, c.x) * DoubleWord::difference(b.y, c.y);
  const DoubleWord right = DoubleWord::difference(a.y, c.y) * DoubleWord::difference(b.x, c.x);
  if (const int sign = (left - right).sure_sign(fabs(left.high) + fabs(right.high)); sign != 0)
    return sign;

  const Point p[3] = {a, b, c};
  WideSum<2> sum;
  QUADRIGA_NO_UNROLL
  for (int term = 0; term < 6; ++term)
    sum.add_product({p[term / 2].x, p[(term / 2 + 1 + term % 2) % 3].y}, term % 2 == 1);
  return sum.sign();
}

/// 0 if it is in doubt.
QUADRIGA_COLD int sure_in_circle(Point a, Point b, Point c, Point d) {
  const DoubleWord x[3] = {DoubleWord::difference(a.x, d.x), DoubleWord::difference(b.x, d.x),
                           DoubleWord::difference(c.x, d.x)};
  const DoubleWord y[3] = {DoubleWord::difference(a.y, d.y), DoubleWord::difference(b.y, d.y),
                           DoubleWord::difference(c.y, d.y)};
  DoubleWord sum{0, 0};
  double permanent = 0;
  QUADRIGA_UNROLL
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    const DoubleWord height = x[i] * x[i] + y[i] * y[i], left = x[j] * y[k], right = y[j] * x[k];
    sum = sum + height * (left - right);
    permanent += height.high * (fabs(left.high) + fabs(right.high));
  }
  return sum.sure_sign(permanent);
}

/// Expands the 4 x 4 determinant along its column of squared lengths.
QUADRIGA_COLD int wide_in_circle(Point a, Point b, Point c, Point d) {
  const Point p[4] = {a, b, c, d};
  WideSum<4> sum;
  QUADRIGA_NO_UNROLL
  for (int term = 0; term < 48; ++term) {
    const int lifted = term / 12, first = term / 4 % 3, swapped = term / 2 % 2;
    const double squared = term % 2 ? p[lifted].x : p[lifted].y;
    const Point u = p[(lifted + 1 + first) % 4],
                v = p[(lifted + 1 + (first + 1 + swapped) % 3) % 4];
    sum.add_product({squared, squared, u.x, v.y}, lifted % 2 != swapped);
  }
  return sum.sign();
}

QUADRIGA_COLD int orientation(const Point& a, const Point& b, const Point& c) {
  CommonGrid grid(max(reach(a, c), reach(b, c)));
  const Int128 left = Int128{grid.difference(a.x, c.x)} * grid.difference(b.y, c.y);
  const Int128 right = Int128{grid.difference(a.y, c.y)} * grid.difference(b.x, c.x);
  return grid.all_fitted() ? (left > right) - (left < right) : wide_orientation(a, b, c);
}

QUADRIGA_INLINE int in_circle(Point a, Point b, Point c, Point d) {
  CommonGrid grid(max(max(reach(a, d), reach(b, d)), reach(c, d)));
  const std::int64_t x[3] = {grid.difference(a.x, d.x), grid.difference(b.x, d.x),
                             grid.difference(c.x, d.x)};
  const std::int64_t y[3] = {grid.difference(a.y, d.y), grid.difference(b.y, d.y),
                             grid.difference(c.y, d.y)};
  if (!grid.all_fitted()) {
    const int sign = sure_in_circle(a, b, c, d);
    return sign != 0 ? sign : wide_in_circle(a, b, c, d);
  }
  Sum256 sum;
  QUADRIGA_UNROLL
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    sum.add_product(Int128{x[i]} * x[i] + Int128{y[i]} * y[i],
                    Int128{x[j]} * y[k] - Int128{y[j]} * x[k]);
  }
  return sum.sign();
}

}  // namespace exact
}  // namespace quadriga::detail::delaunay
