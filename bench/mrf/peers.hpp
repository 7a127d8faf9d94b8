// Sequential MRF solvers to compare with.
#pragma once

#include <random>
#include <vector>

namespace quadriga::bench {

struct PlainGrid {
  int height, width, labels;
  std::vector<float> unary;        ///< (height, width, labels)
  std::vector<float> table;        ///< (labels, labels)
  std::vector<float> right, down;  ///< Edge weights, (height, width) each.

  double energy(const std::vector<int>& state) const {
    double sum = 0;
    for (int i = 0; i < height * width; ++i) {
      sum += unary[i * labels + state[i]];
      if ((i + 1) % width != 0) sum += right[i] * table[state[i] * labels + state[i + 1]];
      if (i + width < height * width) sum += down[i] * table[state[i] * labels + state[i + width]];
    }
    return sum;
  }
};

/// One sweep of the scanline block Gibbs sampler, for a grid whose weights are all 1.
void textbook_sweep(const PlainGrid& grid, double temperature, std::mt19937& random,
                    std::vector<int>& state);

/// Alpha-expansion (Boykov, Veksler and Zabih, 2001) to convergence, for integer metric costs.
std::vector<int> alpha_expansion(const PlainGrid& grid);

}  // namespace quadriga::bench
