// Sequential MRF solvers to compare with.
#pragma once

#include <random>
#include <vector>

namespace quadriga::bench {

struct PlainEdge {
  int first, second;
  float weight;
};

struct PlainModel {
  std::vector<int> shape;  ///< Of a grid or volume; a graph has one extent.
  int labels;
  std::vector<float> unary;   ///< (sites, labels)
  std::vector<float> tables;  ///< (labels, labels), for all edges or for each.
  std::vector<PlainEdge> edges;

  int sites() const { return static_cast<int>(unary.size() / labels); }
  const float* costs(std::size_t site) const { return &unary[site * labels]; }
  std::size_t table_stride() const {
    const std::size_t size = labels * labels;
    return tables.size() == size ? 0 : size;
  }

  double energy(const std::vector<int>& state) const {
    double sum = 0;
    for (int i = 0; i < sites(); ++i) sum += costs(i)[state[i]];
    for (std::size_t e = 0; e < edges.size(); ++e)
      sum += edges[e].weight *
             tables[e * table_stride() + state[edges[e].first] * labels + state[edges[e].second]];
    return sum;
  }
};

/// One sweep of the scanline block Gibbs sampler, for a grid whose weights are all 1.
void textbook_sweep(const PlainModel& grid, double temperature, std::mt19937& random,
                    std::vector<int>& state);

/// Runs Swendsen and Wang's algorithm on a square, periodic Ising model, whose unequal neighbours
/// cost `coupling`. Returns the energy after each sweep.
std::vector<double> swendsen_wang(int side, double coupling, int sweeps);

/// Alpha-expansion (Boykov, Veksler and Zabih, 2001) to convergence, for integer metric costs.
std::vector<int> alpha_expansion(const PlainModel& model);

/// The optimum of two labels with integer Potts costs.
std::vector<int> minimum_cut(const PlainModel& model);

}  // namespace quadriga::bench
