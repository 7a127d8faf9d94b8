// Split R-hat, and the effective sample size by Geyer's initial monotone sequence, as in Gelman et
// al., Bayesian Data Analysis, 3rd edition, sections 11.4 and 11.5.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <quadriga/detail/mrf/field.hpp>
#include <vector>

namespace quadriga::detail::mrf {
namespace {

using Series = std::vector<double>;

double mean(const Series& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(const Series& values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

struct Spread {
  double centre;
  double within;
  double pooled;
};

Spread spread_of(const std::vector<Series>& chains) {
  Series means, variances;
  for (const Series& chain : chains) {
    means.push_back(mean(chain));
    variances.push_back(variance(chain));
  }
  const auto length = static_cast<double>(chains[0].size());
  return {mean(means), mean(variances), mean(variances) * (length - 1) / length + variance(means)};
}

/// The number of draws that are worth one independent one.
double autocorrelation_time(const std::vector<Series>& chains, double pooled_variance) {
  const std::size_t length = chains[0].size();
  const auto correlation = [&](std::size_t lag) {
    double squares = 0;
    for (const Series& chain : chains) {
      for (std::size_t i = lag; i < length; ++i)
        squares += (chain[i] - chain[i - lag]) * (chain[i] - chain[i - lag]);
    }
    return 1 -
           squares / static_cast<double>(chains.size() * (length - lag)) / (2 * pooled_variance);
  };
  double time = -1, previous = 2;
  for (std::size_t lag = 0; lag + 1 < length; lag += 2) {
    previous = std::min(previous, correlation(lag) + correlation(lag + 1));
    if (previous <= 0) break;
    time += 2 * previous;
  }
  return time;
}

std::vector<Series> block_means(const std::vector<Series>& chains, std::size_t block) {
  std::vector<Series> blocks(chains.size(), Series(chains[0].size() / block));
  for (std::size_t chain = 0; chain < chains.size(); ++chain) {
    for (std::size_t i = 0; i < blocks[chain].size() * block; ++i)
      blocks[chain][i / block] += chains[chain][i] / static_cast<double>(block);
  }
  return blocks;
}

}  // namespace

quadriga::mrf::Diagnostics diagnose(const double* trace, int draws, int chains, std::size_t stride,
                                    bool may_be_flat) {
  const std::size_t half = std::max(draws, 0) / 2;
  if (half < 2) return {};
  std::vector<Series> halves(2 * static_cast<std::size_t>(chains), Series(half));
  for (std::size_t i = 0; i < 2 * half; ++i) {
    for (int chain = 0; chain < chains; ++chain) {
      const double energy = trace[i * stride + chain];
      if (std::isinf(energy)) return {};
      halves[2 * chain + i / half][i % half] = energy - trace[0];  // so that a constant is exact
    }
  }
  const auto [centre, within, pooled] = spread_of(halves);
  quadriga::mrf::Diagnostics found;
  found.mean_energy = trace[0] + centre;
  found.energy_deviation = std::sqrt(pooled);
  if (pooled == 0 && !may_be_flat) return found;
  found.r_hat = pooled == 0 ? 1 : within == 0 ? HUGE_VAL : std::sqrt(pooled / within);
  found.effective_samples = static_cast<double>(halves.size() * half);

  // Long chains are averaged in blocks first, which bounds the quadratic cost of the lags.
  const std::size_t block = (half - 1) / 1024 + 1;
  const auto blocks = block_means(halves, block);
  const double block_variance = spread_of(blocks).pooled;
  if (block_variance == 0) return found;
  const double time = static_cast<double>(block) * block_variance / pooled *
                      autocorrelation_time(blocks, block_variance);
  found.effective_samples /= std::max(1.0, time);
  return found;
}

}  // namespace quadriga::detail::mrf
