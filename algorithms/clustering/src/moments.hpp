// The sums behind a measurement. They are exact, so their order is free: every backend, and both
// gathering and scattering, get the same bits. For that, weights are rounded to steps of about
// 2^-35 of the cluster's largest, which changes none within a factor 2^11 of it.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/backends/math.hpp>
#include <quadriga/detail/span.hpp>

namespace quadriga::detail::clustering {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// Up to this size a cluster is at most as wide, and its sums fit the 53 bits of a double.
constexpr Index small_cluster = 64;
/// And up to this size they fit an integer of 64 bits.
constexpr Index middling_cluster = 256;

/// Orders floats by absolute value.
QUADRIGA_INLINE std::uint32_t magnitude(float value) {
  return bit_cast<std::uint32_t>(value) & 0x7fffffffU;
}

class WeightGrid {
 public:
  QUADRIGA_INLINE explicit WeightGrid(std::uint32_t largest_magnitude)
      : exponent_(static_cast<int>(largest_magnitude >> 23) - 126 - bits) {}

  /// Whether all floats between two magnitudes lie on the grid of the larger.
  QUADRIGA_INLINE static bool holds(std::uint32_t smallest, std::uint32_t largest) {
    return (largest >> 23) - (smallest >> 23) <= bits - 24;
  }

  QUADRIGA_INLINE double steps(float weight) const {
    return to_integer(weight * power_of_two(-exponent_));
  }
  QUADRIGA_INLINE double step() const { return power_of_two(exponent_); }

  /// Adding this to a weight, and taking it away, leaves that on the grid.
  QUADRIGA_INLINE double rounder() const { return 0x1.8p52 * step(); }

  /// The grid on which a weight of 1 is taken.
  QUADRIGA_INLINE static WeightGrid unit() { return WeightGrid(magnitude(1.0F)); }

  /// Squared weights have a coarser grid of their own.
  QUADRIGA_INLINE static double square_steps(double steps) {
    return to_integer(steps * steps * power_of_two(-square_shift));
  }
  QUADRIGA_INLINE double square_step() const { return power_of_two(2 * exponent_ + square_shift); }

 private:
  static constexpr int bits = 35;
  static constexpr int square_shift = 25;

  QUADRIGA_INLINE static double power_of_two(int exponent) {
    return bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
  }
  QUADRIGA_INLINE static double to_integer(double value) { return value + 0x1.8p52 - 0x1.8p52; }

  int exponent_;
};

QUADRIGA_INLINE double product(double a, double b) { return a * b; }
QUADRIGA_INLINE std::int64_t product(std::int64_t a, std::int32_t b) { return a * b; }
QUADRIGA_INLINE Uint128 product(std::int64_t a, std::int64_t b) {
  return static_cast<Uint128>(Int128{a} * b);
}

/// Sums of weights w, and of their products with positions x, y, ... and with times.
template <class T, int Rank>
struct Sums {
  static constexpr int w = 0, ww = 1, wt = 2, terms = 3 + Rank + Rank * (Rank + 1) / 2;
  QUADRIGA_INLINE static constexpr int wx(int axis) { return 3 + axis; }
  /// For a <= b.
  QUADRIGA_INLINE static constexpr int wxy(int a, int b) {
    return 3 + Rank + (a == b ? a : Rank + a + b - 1);
  }

  T term[terms] = {};

  QUADRIGA_INLINE T& operator[](int k) { return term[k]; }
  QUADRIGA_INLINE T operator[](int k) const { return term[k]; }

  /// Leaves out ww and wt.
  template <class Weight, class Position>
  QUADRIGA_INLINE void add(Weight weight, const Position (&x)[Rank]) {
    term[w] += weight;
    QUADRIGA_UNROLL
    for (int b = 0; b < Rank; ++b) {
      term[wx(b)] += product(weight, x[b]);
      QUADRIGA_UNROLL
      for (int a = 0; a <= b; ++a) term[wxy(a, b)] += product(weight, x[a] * x[b]);
    }
  }

  /// As if `shift` had been added to every position.
  QUADRIGA_INLINE void move(const std::int64_t (&shift)[Rank]) {
    QUADRIGA_UNROLL
    for (int b = 0; b < Rank; ++b) {
      const T unmoved = term[wx(b)];
      term[wx(b)] += term[w] * shift[b];
      QUADRIGA_UNROLL
      for (int a = 0; a <= b; ++a) term[wxy(a, b)] += term[wx(a)] * shift[b] + unmoved * shift[a];
    }
  }
};

template <int Rank>
using Moments = Sums<double, Rank>;

/// In steps of a WeightGrid, as two's complement. Sums about a distant origin may wrap around: they
/// are right again once moved to the cluster.
template <int Rank>
using WideSums = Sums<Uint128, Rank>;

QUADRIGA_INLINE double to_double(Uint128 sum) {
  const bool is_negative = sum >> 127 != 0;
  const Uint128 size = is_negative ? -sum : sum;
  const double value = fma(static_cast<double>(static_cast<std::uint64_t>(size >> 64)), 0x1p64,
                           static_cast<double>(static_cast<std::uint64_t>(size)));
  return is_negative ? -value : value;
}

template <int Rank>
QUADRIGA_INLINE Moments<Rank> rounded(const WideSums<Rank>& sums, WeightGrid grid) {
  Moments<Rank> moments;
  QUADRIGA_UNROLL
  for (int k = 0; k < sums.terms; ++k)
    moments[k] = to_double(sums[k]) * (k == sums.ww ? grid.square_step() : grid.step());
  return moments;
}

/// WideSums that many threads add to, with 64-bit atomics and a carry.
template <int Rank>
struct SharedSums {
  static constexpr int terms = WideSums<Rank>::terms;
  std::uint64_t low[terms] = {};
  std::uint64_t high[terms] = {};

  /// No addition waits for the answer to another, except its carry.
  template <class Space>
  QUADRIGA_INLINE void add(const WideSums<Rank>& part) {
    std::uint64_t found[terms] = {};
    QUADRIGA_UNROLL
    for (int k = 0; k < terms; ++k) {
      if (const auto lower = static_cast<std::uint64_t>(part[k]))
        found[k] = Atomic<Space>::add(&low[k], lower);
    }
    QUADRIGA_UNROLL
    for (int k = 0; k < terms; ++k) {
      if (const auto upper = static_cast<std::uint64_t>((part[k] + found[k]) >> 64))
        Atomic<Space>::add(&high[k], upper);
    }
  }

  QUADRIGA_INLINE void add_to(WideSums<Rank>& total) const {
    QUADRIGA_UNROLL
    for (int k = 0; k < terms; ++k) total[k] += Uint128{high[k]} << 64 | low[k];
  }
};

}  // namespace quadriga::detail::clustering
