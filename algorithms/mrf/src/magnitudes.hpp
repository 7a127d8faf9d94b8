// How large a model's costs are, apart from the few that stand far above the rest. Such outliers
// tie or forbid labels; they say nothing about the temperature at which the others order.
#pragma once

#include <functional>
#include <quadriga/detail/mrf/terms.hpp>

namespace quadriga::detail::mrf {

/// A histogram of floats that are not negative, by exponent. It holds integers, so no order of
/// threads or ranks shows in it: counts combine by their sum, and the rest by their maximum.
struct Magnitudes {
  static constexpr int octaves = 256;  ///< The first holds the zeros.

  std::int64_t count[octaves];
  std::int32_t largest_bits[octaves];

  QUADRIGA_INLINE void add(float magnitude) {
    const auto bits = bit_cast<std::int32_t>(magnitude);
    const int octave = bits >> 23;
    ++count[octave];
    largest_bits[octave] = max(largest_bits[octave], bits);
  }

  std::int64_t zeros() const { return count[0]; }
  std::int64_t positives() const {
    std::int64_t total = 0;
    for (int octave = 1; octave < octaves; ++octave) total += count[octave];
    return total;
  }

  /// The largest value up to the octave above the ninth decile of the positive ones; 0 if none is.
  float largest_ordinary() const {
    const std::int64_t total = positives();
    if (total == 0) return 0;
    int octave = 1;
    for (std::int64_t seen = count[1]; seen <= (total - 1) * 9 / 10;) seen += count[++octave];
    return bit_cast<float>(max(largest_bits[octave], largest_bits[min(octave + 1, octaves - 1)]));
  }
};

/// How far a table's finite entries rise above its lowest, without those that are over 16 times
/// the median rise. An untruncated quadratic stays just within that factor.
QUADRIGA_INLINE float ordinary_range(const float* table, int size) {
  float lowest = hard_cost;
  for (int i = 0; i < size; ++i) lowest = min(lowest, table[i]);
  float range = 0;
  for (int i = 0; i < size; ++i) range = is_hard(table[i]) ? range : max(range, table[i] - lowest);
  for (;;) {
    int small_majority = 0;
    float largest_small = 0;
    for (int i = 0; i < size; ++i) {
      const float rise = table[i] - lowest;
      if (rise == 0 || is_hard(table[i])) continue;
      const bool small = 16 * rise < range;
      small_majority += small ? 1 : -1;
      if (small) largest_small = max(largest_small, rise);
    }
    if (small_majority < 0 || largest_small == 0) return range;
    range = largest_small;
  }
}

/// Replaces a histogram by that of all processes.
using PoolMagnitudes = std::function<void(Magnitudes&)>;

/// Scales::typical: the step of an ordinary edge, or the unary costs' size if there is hardly any
/// edge. Blocks.
template <class Space>
struct TypicalCost {
  /// This process counts `sites` sites from `first_site` on.
  static float of(const Space&, GridData&, bool weighted, std::int64_t first_site,
                  std::int64_t sites, const PoolMagnitudes& pool = {});
  static float of(const Space&, GraphData&);
};

}  // namespace quadriga::detail::mrf
