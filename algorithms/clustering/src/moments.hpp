// The sums behind a measurement. They are exact, so their order is free: every backend, and both
// gathering and scattering, get the same bits. For that, weights are rounded to steps of about
// 2^-35 of the cluster's largest, which changes none within a factor 2^11 of it.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/backends/pair.hpp>
#include <quadriga/detail/span.hpp>

namespace quadriga::detail::clustering {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

/// Up to this size a cluster is at most as wide, and its sums fit the 53 bits of a double.
constexpr Index small_cluster = 64;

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

/// Sums of weights w times offsets (x, y) from a cell of the cluster.
struct Moments {
  double w = 0;
  DoublePair linear = {};  ///< w x and w y.
  DoublePair square = {};  ///< w x x and w y y.
  double wxy = 0;
  double ww = 0;

  /// Leaves out ww.
  QUADRIGA_INLINE void add(double weight, DoublePair offset) {
    const DoublePair weighted = twice(weight) * offset;
    w += weight;
    linear = linear + weighted;
    square = square + weighted * offset;
    wxy = fma(weighted[1], offset[0], wxy);
  }
};

/// Moments in steps of a WeightGrid, for clusters of any size.
struct WideMoments {
  static constexpr int terms = 7;
  Uint128 sums[terms] = {};  // in the order of Moments, as two's complement

  QUADRIGA_INLINE void add(double steps, std::int64_t x, std::int64_t y) {
    const auto weight = static_cast<std::int64_t>(steps);
    const std::int64_t factors[] = {1, x, y, x * x, y * y, x * y};
    QUADRIGA_UNROLL
    for (int k = 0; k < terms - 1; ++k)
      sums[k] += static_cast<Uint128>(Int128{weight} * factors[k]);
    sums[terms - 1] +=
        static_cast<Uint128>(static_cast<std::int64_t>(WeightGrid::square_steps(steps)));
  }

  QUADRIGA_INLINE Moments rounded(WeightGrid grid) const {
    const double step = grid.step();
    return {term(0) * step, DoublePair{term(1), term(2)} * twice(step),
            DoublePair{term(3), term(4)} * twice(step), term(5) * step,
            term(6) * grid.square_step()};
  }

 private:
  QUADRIGA_INLINE double term(int k) const {
    const bool is_negative = sums[k] >> 127 != 0;
    const Uint128 size = is_negative ? -sums[k] : sums[k];
    const double value = fma(static_cast<double>(static_cast<std::uint64_t>(size >> 64)), 0x1p64,
                             static_cast<double>(static_cast<std::uint64_t>(size)));
    return is_negative ? -value : value;
  }
};

/// WideMoments that many threads add to, with 64-bit atomics and a carry.
struct SharedMoments {
  std::uint64_t low[WideMoments::terms] = {};
  std::uint64_t high[WideMoments::terms] = {};

  template <class Space>
  QUADRIGA_INLINE void add(const WideMoments& part) {
    QUADRIGA_UNROLL
    for (int k = 0; k < WideMoments::terms; ++k) {
      const auto lower = static_cast<std::uint64_t>(part.sums[k]);
      auto upper = static_cast<std::uint64_t>(part.sums[k] >> 64);
      if (lower != 0) upper += Atomic<Space>::add(&low[k], lower) + lower < lower;
      if (upper != 0) Atomic<Space>::add(&high[k], upper);
    }
  }

  QUADRIGA_INLINE WideMoments total() const {
    WideMoments moments;
    QUADRIGA_UNROLL
    for (int k = 0; k < WideMoments::terms; ++k) moments.sums[k] = Uint128{high[k]} << 64 | low[k];
    return moments;
  }
};

/// What must be known of a cluster before its moments are taken. Its first row is its root's.
struct Outline {
  std::uint64_t heaviest = 0;  ///< The largest magnitude, above the complement of its first cell.
  std::int64_t time = INT64_MAX;
  std::uint32_t first_column = UINT32_MAX;
  std::uint32_t last_column = 0;
  std::uint32_t last_row = 0;
  Index size = 0;
  Index has_negative = 0;

  QUADRIGA_INLINE WeightGrid grid() const {
    return WeightGrid(static_cast<std::uint32_t>(heaviest >> 32));
  }
  QUADRIGA_INLINE bool may_weigh_nothing() const { return has_negative || heaviest >> 32 == 0; }

  /// The cell that offsets count from. Taking the heaviest bounds the cancellation in the variance
  /// of a large cluster; a small one has nothing to lose.
  QUADRIGA_INLINE Index pivot(Index root) const {
    return size <= small_cluster ? root : static_cast<Index>(~static_cast<std::uint32_t>(heaviest));
  }

  template <class Space>
  QUADRIGA_INLINE void add(const Outline& part) {
    using Shared = Atomic<Space>;
    Shared::add(&size, part.size);
    Shared::raise(&heaviest, part.heaviest);
    Shared::lower(&time, part.time);
    Shared::lower(&first_column, part.first_column);
    Shared::raise(&last_column, part.last_column);
    Shared::raise(&last_row, part.last_row);
    if (part.has_negative) Shared::store(&has_negative, 1);
  }
};

/// Where the cells of a cluster that is too large to gather add themselves up.
struct Crowd {
  Outline outline;
  SharedMoments weighted;
  SharedMoments unweighted;  ///< Filled only if it may be needed.
};

}  // namespace quadriga::detail::clustering
