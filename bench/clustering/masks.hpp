// The dense inputs of the clustering benchmarks. bench/peers/clustering.py makes the same.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

using Mask = std::vector<std::uint8_t>;

/// Each mask is two cases: NAME, with measurements, and NAME_labels.
struct MaskCase {
  std::string name;
  std::array<int, 3> shape;  ///< Depth, height and width.
  std::function<Mask()> make;
  bool is_measured = true;

  Case which() const;
};

std::vector<MaskCase> mask_cases();
std::shared_ptr<const Mask> input_of(const MaskCase& mask_case);

}  // namespace quadriga::bench
