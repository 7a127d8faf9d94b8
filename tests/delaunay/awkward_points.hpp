// Seeded point sets that are full of ties, near ties and duplicates.
#pragma once

#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace quadriga::test {

inline constexpr int awkward_kinds = 12;

inline std::vector<double> awkward_points(int kind, int count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](int limit) { return static_cast<double>(random() % limit); };
  const auto unit = [&] { return std::uniform_real_distribution<double>()(random); };
  const int side = 1 + static_cast<int>(std::sqrt(count));
  const double tiny_angle = std::ldexp(1, -20 - static_cast<int>(below(35)));
  std::vector<double> xy;
  for (int i = 0; i < count; ++i) {
    const double u = below(side), v = below(side), t = unit(), along = below(4 * count);
    const double line = below(3), scale = std::ldexp(1, static_cast<int>(below(390)) - 140);
    const std::array<double, 2> kinds[awkward_kinds] = {
        {u, v},                                        // ties and duplicates
        {u - tiny_angle * v, v + tiny_angle * u},      // a grid, turned a little
        {along + line, line == 2 ? -along : along},    // long collinear runs
        {t, t * 0.7 + 0.1},                            // nearly collinear
        {1e9 + 0.1 * u, -1e9 + 0.1 * v},               // a large offset
        {(t - 0.5) * scale, (unit() - 0.5) * scale},   // mixed magnitudes
        {below(3), line},                              // mostly duplicates
        {0.8 * u - 0.6 * line, 0.6 * u + 0.8 * line},  // a slanted ladder, whose rungs tie
        {1e15 + 3 * along - line, 1e15 + along},  // slanted lines, closer than an ulp along them
        {along, -3 * along},                      // one line
        {i == 0 ? 1 : 0.0, along},                // one line and a point beside it
        {std::cos(t * 6.3) * (1 + line), std::sin(t * 6.3) * (1 + line)}};  // three circles
    xy.insert(xy.end(), kinds[kind].begin(), kinds[kind].end());
  }
  return xy;
}

}  // namespace quadriga::test
