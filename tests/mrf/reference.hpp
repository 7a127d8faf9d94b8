// Small energies, and their exact answers by plain enumeration in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <quadriga/mrf.hpp>
#include <random>

#include "spaces.hpp"

namespace quadriga::test {

using Labels = std::vector<std::int32_t>;
inline constexpr double infinity = HUGE_VAL;

enum class Form { potts, linear, quadratic, repulsive, asymmetric, hard_steps };
enum class Weights { none, positive, any_sign };
inline constexpr Form all_forms[] = {Form::potts,     Form::linear,     Form::quadratic,
                                     Form::repulsive, Form::asymmetric, Form::hard_steps};

/// value(x) for every labelling, read as a number whose lowest digit is site 0.
template <class Value>
std::vector<double> for_all_labellings(int sites, int labels, const Value& value) {
  std::vector<double> values;
  for (Labels x(sites + 1, 0); x.back() == 0;) {
    values.push_back(value(x));
    for (int i = 0; ++x[i] == labels && i < sites; ++i) x[i] = 0;
  }
  return values;
}

struct Grid {
  int height, width, labels;
  std::vector<double> unary, table, horizontal, vertical;
  bool weighted = false;

  int sites() const { return height * width; }

  double edge(double weight, int a, int b) const {
    return weight == 0 ? 0 : weight * table[a * labels + b];
  }

  double energy(const std::int32_t* x) const {
    double sum = 0;
    for (int i = 0; i < sites(); ++i) {
      sum += unary[i * labels + x[i]];
      if ((i + 1) % width != 0) sum += edge(horizontal[i - i / width], x[i], x[i + 1]);
      if (i + width < sites()) sum += edge(vertical[i], x[i], x[i + width]);
    }
    return sum;
  }

  std::vector<double> all_energies() const {
    return for_all_labellings(sites(), labels, [&](const Labels& x) { return energy(x.data()); });
  }

  template <class Space>
  mrf::GridModel<Space> model(const Space& exec) const {
    mrf::GridModel model(exec, upload(exec, unary, height, width, labels),
                         upload(exec, table, labels, labels));
    if (weighted)
      model.set_weights(exec, upload(exec, horizontal, height, width - 1),
                        upload(exec, vertical, height - 1, width));
    return model;
  }

  /// The same energy as a graph, coloured like a chessboard.
  template <class Space>
  mrf::GraphModel<Space> graph(const Space& exec) const {
    Labels edges, colors;
    std::vector<double> tables;
    const auto add = [&](int from, int to, double weight) {
      const bool reversed = from % 3 == 0;
      edges.insert(edges.end(), {reversed ? to : from, reversed ? from : to});
      for (int i = 0; i < labels * labels; ++i)
        tables.push_back(reversed ? edge(weight, i % labels, i / labels)
                                  : edge(weight, i / labels, i % labels));
    };
    for (int i = 0; i < sites(); ++i) {
      colors.push_back((i / width + i % width) % 2);
      if ((i + 1) % width != 0) add(i, i + 1, horizontal[i - i / width]);
      if (i + width < sites()) add(i, i + width, vertical[i]);
    }
    return {exec, upload(exec, unary, sites(), labels), upload(exec, edges, edges.size() / 2, 2),
            upload(exec, tables, edges.size() / 2, labels, labels), upload(exec, colors)};
  }
};

/// Costs are near 1, and multiples of 1/64 so that float holds them exactly.
inline Grid random_grid(int height, int width, int labels, Form form, Weights weights,
                        unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&](int count, int low, int high) {
    std::vector<double> values(count);
    for (double& value : values)
      value = low + static_cast<double>(random() % (64 * (high - low) + 1)) / 64;
    return values;
  };
  const int low = weights == Weights::none                                   ? 1
                  : weights == Weights::positive || form == Form::hard_steps ? 0
                                                                             : -1;
  Grid grid{height,
            width,
            labels,
            draw(height * width * labels, -1, 1),
            draw(labels * labels, -1, 1),
            draw(height * (width - 1), low, 1),
            draw((height - 1) * width, low, 1),
            weights != Weights::none};
  for (int i = 0; i < labels * labels && form != Form::asymmetric; ++i) {
    const int d = std::abs(i / labels - i % labels);
    const double costs[] = {d == 0 ? 0.25 : 1.25,
                            0.5 * std::min(d, 3),
                            0.125 * std::min(d * d, 30),
                            -0.5 * std::min(d, 2),
                            0,
                            d > 1 ? infinity : 0.5 * d};
    grid.table[i] = costs[static_cast<int>(form)];
  }
  return grid;
}

inline std::vector<double> boltzmann(std::vector<double> energies, double temperature) {
  const double lowest = *std::min_element(energies.begin(), energies.end());
  double total = 0;
  for (double& value : energies) total += value = std::exp((lowest - value) / temperature);
  for (double& value : energies) value /= total;
  return energies;
}

/// Pearson's statistic as a standard normal deviate (Wilson and Hilferty); rare outcomes are
/// pooled. Infinite if an impossible outcome occurred.
inline double surprise(const std::vector<int>& outcomes, const std::vector<double>& probabilities) {
  std::vector<double> counts(probabilities.size());
  for (const int outcome : outcomes) ++counts[outcome];
  double statistic = 0, bins = 0, expected = 0, observed = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (probabilities[i] == 0 && counts[i] > 0) return infinity;
    expected += probabilities[i] * static_cast<double>(outcomes.size());
    observed += counts[i];
    if (expected < 10 && i + 1 < counts.size()) continue;
    statistic += (observed - expected) * (observed - expected) / std::max(expected, 10.0);
    ++bins;
    expected = observed = 0;
  }
  return (std::cbrt(statistic / bins) - 1 + 2 / (9 * bins)) / std::sqrt(2 / (9 * bins));
}

inline constexpr double too_surprising = 4.5;

/// How far the labellings that were `drawn` are from the joint distribution of a model.
template <class Model>
double joint_surprise(const Labels& drawn, const Model& model, double temperature = 1) {
  std::vector<int> outcomes(drawn.size() / model.sites());
  for (std::size_t i = drawn.size(); i-- > 0;)
    outcomes[i / model.sites()] = outcomes[i / model.sites()] * model.labels + drawn[i];
  return surprise(outcomes, boltzmann(model.all_energies(), temperature));
}

/// (sites, labels)
template <class Model>
std::vector<double> exact_marginals(const Model& model) {
  const auto joint = boltzmann(model.all_energies(), 1);
  std::vector<double> marginals(model.unary.size());
  for (std::size_t state = 0; state < joint.size(); ++state) {
    std::size_t rest = state;
    for (int site = 0; site < model.sites(); ++site, rest /= model.labels)
      marginals[site * model.labels + rest % model.labels] += joint[state];
  }
  return marginals;
}

inline mrf::SampleOptions chains_of(int chains, int sweeps, double temperature = 1,
                                    int segment = 31) {
  mrf::SampleOptions options;
  options.chains = chains;
  options.sweeps = sweeps;
  options.temperature = temperature;
  options.segment = segment;
  return options;
}

template <class T, class Space, class... Views>
std::vector<T> joined(const Space& exec, const Views&... views) {
  std::vector<T> all;
  const auto append = [&](const auto& values) {
    all.insert(all.end(), values.begin(), values.end());
  };
  (append(download(exec, views)), ...);
  return all;
}

}  // namespace quadriga::test
