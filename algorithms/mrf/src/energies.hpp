// Energies of labellings, for the terms of grids and graphs alike.
#pragma once

#include <quadriga/backends/hints.hpp>
#include <quadriga/detail/mrf/field.hpp>
#include <quadriga/detail/ordered_sums.hpp>

#include "for_each_site.hpp"

namespace quadriga::detail::mrf {

QUADRIGA_INLINE double widen(float cost) { return is_hard(cost) ? HUGE_VAL : cost; }

/// Counts each term of an energy as it is.
struct WholeTerms {
  QUADRIGA_INLINE double of_site(const Sites& sites, int site, int label) const {
    return widen(sites.cost(site, label));
  }
  template <class Terms>
  QUADRIGA_INLINE double of_edge(const Terms&, const Edge& edge, int a, int b) const {
    return edge.weight * widen(edge.cost(a, b));
  }
};

struct CappedTerms : Distances {
  QUADRIGA_INLINE double of_site(const Sites& sites, int site, int label) const {
    const float* const costs = sites.costs(site);
    float from = origin == zero ? 0 : costs[0];
    for (int a = 1; origin == own_minimum && a < sites.choices(site); ++a)
      from = min(from, costs[a]);
    return min(fabs(double{sites.cost(site, label)} - from), cap);
  }
  template <class Terms>
  QUADRIGA_INLINE double of_edge(const Terms& terms, const Edge& edge, int a, int b) const {
    const double from = origin == zero ? 0 : terms.least(edge);
    return min(fabs(double{edge.weight} * edge.cost(a, b) - from), cap);
  }
};

/// Rows are summed in runs, in double; the runs exactly. No partition of the rows shows in the sum.
template <class Space, class Terms, class Count>
struct EnergyRuns {
  static constexpr int run_length = 1024;

  Terms terms;
  Count counted;
  const Index* labels;
  ExactSum* sums;
  int chains;  ///< For each model.
  int first_row;
  int rows;

  QUADRIGA_INLINE int runs_in_row() const { return (terms.width - 1) / run_length + 1; }

  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, int run) const {
    const int row = run / runs_in_row(), chain = row / rows,
              first_x = run % runs_in_row() * run_length;
    const Place start = terms.start_of_row(chain / chains, first_row + row % rows).after(first_x);
    const int count = min(int{run_length}, terms.width - first_x);
    const Index* const state = labels + chain * terms.count();
    const double total = sum_in_order(group, count, [&](int i) {
      const Place place = start.after(i);
      const Index label = state[place.site], site = start.model * terms.count() + place.site;
      if (constexpr int ahead = ShapeOf<Space>::sites_ahead; i + ahead < count && !terms.listed) {
        prefetch(terms.costs(site + ahead) + label);
        expect_load(terms.costs(site + ahead) + label);
        expect_load(state + place.site + ahead);
      }
      double energy = counted.of_site(terms, site, label);
      terms.for_each_edge(place, [&](const Edge& edge) {
        if (edge.weight != 0) energy += counted.of_edge(terms, edge, label, state[edge.neighbour]);
      });
      return energy;
    });
    if (group.leads()) sums[chain].template add<Space>(total);
  }
};

template <class Space, class Terms>
void add_terms_of_rows(const Space& exec, const Terms& terms, const Distances* how, int first_row,
                       int rows, Span<const Index> labels, Span<ExactSum> sums) {
  const auto add = [&](auto counted) {
    const EnergyRuns<Space, Terms, decltype(counted)> runs{
        terms,     counted, labels.data, sums.data, static_cast<int>(sums.size / terms.models),
        first_row, rows};
    for_each_group_grained<32>("quadriga::mrf::energy", exec, sums.size * rows * runs.runs_in_row(),
                               grain_for<Space>(terms.width / runs.runs_in_row()), runs);
  };
  how ? add(CappedTerms{*how}) : add(WholeTerms{});
}

template <class Space>
struct TermRuns {
  Span<const double> terms;
  Span<ExactSum> sums;
  Index each, run;

  QUADRIGA_INLINE void operator()(Index i) const {
    const Index runs = divide_up(each, run), model = i / runs, begin = i % runs * run;
    double sum = 0;
    for (Index k = begin; k < min(begin + run, each); ++k) sum += terms[model * each + k];
    sums[model].template add<Space>(sum);
  }
};

/// Adds each model's equal share of `terms` to its sum, in runs that are first summed in order.
template <class Space>
void add_terms(const Space& exec, Span<const double> terms, int run, Span<ExactSum> sums) {
  const auto each = static_cast<Index>(terms.size / sums.size);
  for_each_grained("quadriga::mrf::bound", exec, sums.size * divide_up(each, run),
                   grain_for<Space>(run), TermRuns<Space>{terms, sums, each, run});
}

}  // namespace quadriga::detail::mrf
