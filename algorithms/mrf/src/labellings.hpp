// Energies of labellings and their fusion, for grids and graphs alike. `Edges` is either's terms
// with for_each_edge(model, x, y, visit), which calls visit(neighbour, weight, cost) for the edges
// that a site owns; cost(own label, neighbour's label) is before weighting. Its
// least(weight, cost) is the lowest that such an edge can cost, weighted.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/mrf/field.hpp>
#include <quadriga/detail/ordered_sums.hpp>
#include <quadriga/detail/union_find.hpp>

namespace quadriga::detail::mrf {

QUADRIGA_INLINE double widen(float cost) { return is_hard(cost) ? HUGE_VAL : cost; }

/// Counts each term of an energy as it is.
struct WholeTerms {
  template <class Edges>
  QUADRIGA_INLINE double of_site(const Edges&, const float* costs, int label) const {
    return widen(costs[label]);
  }
  template <class Edges, class Cost>
  QUADRIGA_INLINE double of_edge(const Edges&, float weight, const Cost& cost, int a, int b) const {
    return weight * widen(cost(a, b));
  }
};

struct CappedTerms : Distances {
  template <class Edges>
  QUADRIGA_INLINE double of_site(const Edges& edges, const float* costs, int label) const {
    float from = origin == zero ? 0 : costs[0];
    for (int a = 1; origin == own_minimum && a < edges.labels; ++a) from = min(from, costs[a]);
    return min(fabs(double{costs[label]} - from), cap);
  }
  template <class Edges, class Cost>
  QUADRIGA_INLINE double of_edge(const Edges& edges, float weight, const Cost& cost, int a,
                                 int b) const {
    const double from = origin == zero ? 0 : edges.least(weight, cost);
    return min(fabs(double{weight} * cost(a, b) - from), cap);
  }
};

/// Rows are summed in runs, in double; the runs exactly. No partition of the rows shows in the sum.
template <class Space, class Edges, class Terms>
struct EnergyRuns {
  static constexpr int run_length = 1024;

  Edges edges;
  Terms terms;
  const Index* labels;
  ExactSum* sums;
  int chains;  ///< For each model.
  int first_row;
  int rows;

  QUADRIGA_INLINE int runs_in_row() const { return (edges.width - 1) / run_length + 1; }

  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, int run) const {
    const int row = run / runs_in_row(), chain = row / rows, model = chain / chains;
    const int y = first_row + row % rows, first_x = run % runs_in_row() * run_length;
    const int count = min(int{run_length}, edges.width - first_x);
    const Index* const state = labels + chain * edges.count();
    const double total = sum_in_order(group, count, [&](int i) {
      const int site = y * edges.width + first_x + i;
      const Index label = state[site];
      if (i + 16 < count) prefetch(edges.costs(model * edges.count() + site + 16) + label);
      double energy = terms.of_site(edges, edges.costs(model * edges.count() + site), label);
      edges.for_each_edge(model, first_x + i, y,
                          [&](int neighbour, float weight, const auto& cost) {
                            if (weight != 0)
                              energy += terms.of_edge(edges, weight, cost, label, state[neighbour]);
                          });
      return energy;
    });
    if (group.leads()) sums[chain].template add<Space>(total);
  }
};

template <class Space, class Edges>
void add_terms_of_rows(const Space& exec, const Edges& edges, const Distances* how, int first_row,
                       int rows, Span<const Index> labels, Span<ExactSum> sums) {
  const auto add = [&](auto terms) {
    const EnergyRuns<Space, Edges, decltype(terms)> runs{
        edges,     terms, labels.data, sums.data, static_cast<int>(sums.size / edges.models),
        first_row, rows};
    for_each_group<32>("quadriga::mrf::energy", exec, sums.size * rows * runs.runs_in_row(), runs);
  };
  how ? add(CappedTerms{*how}) : add(WholeTerms{});
}

/// Adds each model's `terms_each` consecutive terms to its sum.
template <class Space>
void add_terms(const Space& exec, Span<const double> terms, Span<ExactSum> sums) {
  const auto terms_each = static_cast<Index>(terms.size / sums.size);
  for_each(
      "quadriga::mrf::bound", exec, terms.size,
      KOKKOS_LAMBDA(Index i) { sums[i / terms_each].add<Space>(terms[i]); });
}

/// Regions in which two labellings differ share no edge, so each can go to the better on its own.
template <class Space, class Edges>
struct Fusion {
  Edges edges;
  Span<Index> candidate;
  Span<const Index> rival;
  UnionFind<Space> regions;
  Span<std::uint64_t> gains;  ///< Of the candidate, at each root, in two's complement.
  double units_per_cost;      ///< Gains are integers so that their order does not matter.

  QUADRIGA_INLINE bool differs(Index i) const { return candidate[i] != rival[i]; }

  template <class Visit>
  QUADRIGA_INLINE void for_each_edge(Index i, const Visit& visit) const {
    const int model = i / edges.count(), site = i % edges.count();
    edges.for_each_edge(model, site % edges.width, site / edges.width,
                        [&](int neighbour, float weight, const auto& cost) {
                          visit(i - site + neighbour, weight, cost);
                        });
  }

  QUADRIGA_INLINE void link(Index i) const {
    if (!differs(i)) return;
    for_each_edge(i, [&](Index j, float, const auto&) {
      if (differs(j)) regions.unite(i, j);
    });
  }

  QUADRIGA_INLINE void credit(Index i, double gain) const {
    const auto units = static_cast<std::int64_t>(clamp(gain * units_per_cost, -0x1p44, 0x1p44));
    if (units != 0) Atomic<Space>::add(&gains[regions.find(i)], static_cast<std::uint64_t>(units));
  }

  QUADRIGA_INLINE void weigh(Index i) const {
    const bool own = differs(i);
    double gain = own ? double{edges.costs(i)[rival[i]]} - edges.costs(i)[candidate[i]] : 0;
    for_each_edge(i, [&](Index j, float weight, const auto& cost) {
      if (!own && !differs(j)) return;
      const double change =
          weight * (double{cost(rival[i], rival[j])} - cost(candidate[i], candidate[j]));
      if (own) {
        gain += change;
      } else {
        credit(j, change);
      }
    });
    if (own) credit(i, gain);
  }

  /// A tie goes to the candidate, so that the search moves across plateaus.
  QUADRIGA_INLINE void choose(Index i) const {
    if (differs(i) && static_cast<std::int64_t>(gains[regions.find(i)]) < 0)
      candidate[i] = rival[i];
  }
};

template <class Space, class Edges>
void fuse_labellings(Field<Space>& field, const Edges& edges, Span<Index> candidate,
                     Span<const Index> rival) {
  const std::int64_t count = candidate.size;
  Scratch scratch(field.exec, field.workspace);
  const double typical = field.scales.typical;
  const Fusion<Space, Edges> fusion{edges,
                                    candidate,
                                    rival,
                                    {take<Index>(scratch, count)},
                                    take<std::uint64_t>(scratch, count),
                                    typical > 0 ? 0x1p20 / typical : 1};
  for_each(
      "quadriga::mrf::fuse::reset", field.exec, count, KOKKOS_LAMBDA(Index i) {
        fusion.regions.parent[i] = i;
        fusion.gains[i] = 0;
      });
  for_each(
      "quadriga::mrf::fuse::link", field.exec, count, KOKKOS_LAMBDA(Index i) { fusion.link(i); });
  for_each(
      "quadriga::mrf::fuse::weigh", field.exec, count, KOKKOS_LAMBDA(Index i) { fusion.weigh(i); });
  for_each(
      "quadriga::mrf::fuse::choose", field.exec, count,
      KOKKOS_LAMBDA(Index i) { fusion.choose(i); });
}

}  // namespace quadriga::detail::mrf
