// What a run notes about its labellings, all on the device: their energies, and the best so far.
#pragma once

#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/mrf/field.hpp>

#include "for_each_site.hpp"

namespace quadriga::detail::mrf {

/// Throws unless each label is one of the model's.
template <class Space>
void check_labels(Field<Space>& field, const char* name, Span<const Index> labels) {
  const Sites sites = field.sites;
  const std::int64_t i =
      find_fault(
          "quadriga::mrf::check_labels", field.exec, labels.size,
          KOKKOS_LAMBDA(std::int64_t k) {
            return labels[k] < 0 || labels[k] >= sites.labels ||
                   (sites.listed && sites.choice_of(k % sites.count(), labels[k]) < 0);
          })
          .index;
  if (i >= labels.size) return;
  fail(bad_value(i), "mrf: ", name, "(", i / sites.stride(2), ", ", i / sites.width % sites.height,
       ", ", i % sites.width, ") is ", read_back(field.exec, labels.data + i), "; expected ",
       sites.listed ? "a label of that node's list" : "0 to " + std::to_string(sites.labels - 1));
}

template <class Space>
Span<ExactSum> take_sums(const Space& exec, Scratch<Space>& scratch, std::int64_t count) {
  const auto sums = take<ExactSum>(scratch, count);
  fill("quadriga::mrf::energy::reset", exec, sums, ExactSum{});
  return sums;
}

/// Writes the value of each sum, and makes the sum zero.
template <class Space>
void round_sums(const Space& exec, Span<ExactSum> sums, double* values) {
  for_each_grained(
      "quadriga::mrf::energy::round", exec, sums.size, grain_for<Space>(4), KOKKOS_LAMBDA(Index i) {
        values[i] = sums[i].value();
        sums[i] = {};
      });
}

/// As round_sums, and returns the values. Blocks.
template <class Space>
std::vector<double> read_sums(const Space& exec, Span<ExactSum> sums, Span<double> values) {
  round_sums(exec, sums, values.data);
  return to_host(exec, values);
}

/// Writes each chain's energy. `sums` are zero before and after.
template <class Space>
void measure(Field<Space>& field, Span<const Index> labels, Span<ExactSum> sums, double* energies) {
  field.add_energies(labels, sums, nullptr);
  round_sums(field.exec, sums, energies);
}

/// The lowest labelling of each model; of equals, the earliest, then that of the first chain.
template <class Space>
struct Best {
  /// Until the first offer, which wins even if its energy is infinite.
  static constexpr double none = -HUGE_VAL;

  Span<Index> labels;
  Span<double> energies;
  Span<Index> winners;

  static Best borrow(const Space& exec, Scratch<Space>& scratch, Span<Index> labels, int models) {
    const Best best{labels, take<double>(scratch, models), take<Index>(scratch, models)};
    fill("quadriga::mrf::keep_best", exec, best.energies, none);
    return best;
  }

  void offer(const Space& exec, const Index* states, const double* state_energies,
             int chains) const {
    const Best best = *this;
    for_each_grained(
        "quadriga::mrf::keep_best::compare", exec, energies.size, grain_for<Space>(chains),
        KOKKOS_LAMBDA(Index model) {
          best.winners[model] = -1;
          for (int chain = model * chains; chain < (model + 1) * chains; ++chain) {
            const double lowest = best.energies[model];
            if (lowest != none && state_energies[chain] >= lowest) continue;
            best.energies[model] = state_energies[chain];
            best.winners[model] = chain;
          }
        });
    constexpr Index run = ShapeOf<Space>::copy_run;  // most offers lose, which a long run sees once
    const auto count = static_cast<Index>(labels.size / energies.size);
    const Index runs = divide_up(count, run);
    for_each_grained(
        "quadriga::mrf::keep_best::copy", exec, energies.size * runs, 1, KOKKOS_LAMBDA(Index i) {
          const Index model = i / runs, winner = best.winners[model], begin = i % runs * run;
          if (winner < 0) return;
          for (Index site = begin; site < min(begin + run, count); ++site)
            best.labels[model * count + site] = states[winner * count + site];
        });
  }
};

}  // namespace quadriga::detail::mrf
