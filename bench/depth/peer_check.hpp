// A peer projects in floats, so a point at a pixel's edge may fall next door. Its image is
// therefore compared with ours pixel by pixel, and a few may differ.
#pragma once

#include <cmath>

#include "inputs.hpp"

namespace quadriga::bench {

/// Our image of (n, 3) points, rendered on the host.
std::vector<float> our_depths(const std::vector<float>& points, const DepthCase& scene);

/// The deviation is the pixels that differ by more than rounding, over those that we fill.
inline Counters compare_depths(const float* theirs, const std::vector<float>& ours) {
  double different = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    different += !(std::abs(theirs[i] - ours[i]) <= 1e-4F * ours[i]);
  return {{"filled", count_filled(theirs, ours.size())},
          {"deviation", different / count_filled(ours.data(), ours.size())},
          {"tolerance", 0.002}};
}

}  // namespace quadriga::bench
