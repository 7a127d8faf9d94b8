// Forward filtering and backward sampling along each row, with O(L^2) messages. The edge factors
// are tabulated once a sweep, and nothing is allocated per row.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "peers.hpp"

namespace quadriga::bench {

void textbook_sweep(const PlainModel& grid, double temperature, std::mt19937& random,
                    std::vector<int>& state) {
  const int height = grid.shape[0], width = grid.shape[1], labels = grid.labels;
  const double beta = 1 / temperature;
  std::vector<double> factor(labels * labels), beliefs(width * labels), odds(labels);
  for (int i = 0; i < labels * labels; ++i) factor[i] = std::exp(-beta * grid.tables[i]);
  std::uniform_real_distribution<double> uniform;

  const auto filter = [&](int y, int x) {
    const int pixel = y * width + x;
    double* const belief = &beliefs[x * labels];
    for (int b = 0; b < labels; ++b) {
      belief[b] = grid.unary[pixel * labels + b];
      if (y > 0) belief[b] += grid.tables[state[pixel - width] * labels + b];
      if (y + 1 < height) belief[b] += grid.tables[b * labels + state[pixel + width]];
    }
    const double lowest = *std::min_element(belief, belief + labels);
    double total = 0;
    for (int b = 0; b < labels; ++b) {
      double message = x == 0 ? 1 : 0;
      for (int a = 0; a < labels && x > 0; ++a)
        message += belief[a - labels] * factor[a * labels + b];
      total += belief[b] = message * std::exp(beta * (lowest - belief[b]));
    }
    for (int b = 0; b < labels; ++b) belief[b] /= total;
  };
  const auto draw = [&](int y, int x) {
    const int pixel = y * width + x;
    for (int a = 0; a < labels; ++a)
      odds[a] =
          beliefs[x * labels + a] * (x + 1 < width ? factor[a * labels + state[pixel + 1]] : 1);
    double rest = uniform(random) * std::accumulate(odds.begin(), odds.end(), 0.0);
    int label = 0;
    while (label + 1 < labels && (rest -= odds[label]) >= 0) ++label;
    state[pixel] = label;
  };

  for (const int parity : {1, 0}) {
    for (int y = parity; y < height; y += 2) {
      for (int x = 0; x < width; ++x) filter(y, x);
      for (int x = width; x-- > 0;) draw(y, x);
    }
  }
}

}  // namespace quadriga::bench
