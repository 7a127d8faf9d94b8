// What sampling and annealing share: Markov chains, their starts and the trace of their energies.
#pragma once

#include <quadriga/detail/call.hpp>
#include <quadriga/detail/philox.hpp>

#include <quadriga/detail/interrupt.hpp>

#include "kept_views.hpp"
#include "records.hpp"

namespace quadriga::detail::mrf {

inline void check_options(const Sites& sites, const Placement& placement,
                          const ChainOptions& options) {
  sites.require_some();
  expect(options.sweeps >= 0 && options.sweeps <= max_sites, "sweeps", options.sweeps, "0 to ",
         max_sites);
  const std::int64_t most = max_sites / max(sites.models * sites.count(), 1);
  if (options.chains < (placement.shares_chains ? 0 : 1) || options.chains > most)
    fail(bad_argument, "mrf: chains is ", options.chains, "; this model takes 1 to ", most);
  expect(options.segment >= 0, "segment", options.segment, "0 or more");
  expect(options.progress_interval >= 1, "progress_interval", options.progress_interval,
         "1 or more");
}

inline void check_temperature(double temperature) {
  expect(temperature >= 0 && temperature < infinite_cost, "temperature", temperature,
         "0 or more, below 1e15");
}

/// Its inverse is still a float. Anything colder counts as 0.
inline constexpr double coldest = 1e-30;

inline Sweep sweep_of(const ChainOptions& options, int index, double temperature) {
  return {index,        temperature < coldest ? 0 : temperature,
          options.seed, options.chains,
          options.scan, options.segment};
}

template <class Space>
void sweep_with(Sampler sampler, Field<Space>& field, Span<Index> labels, const Sweep& sweep) {
  field.sweep(labels, sweep);
  if (sampler == Sampler::clusters) field.flip_clusters(labels, sweep);
}

template <class Space>
void start_at_random(Field<Space>& field, Span<Index> labels, const ChainOptions& options) {
  const Sites sites = field.sites;
  const Placement placement = field.placement;
  const std::uint64_t seed = options.seed;
  const int chains = options.chains;
  for_each(
      "quadriga::mrf::random_start", field.exec, labels.size, KOKKOS_LAMBDA(Index i) {
        const int chain = i / sites.count(), site = i % sites.count();
        const int of_model = chain / chains * sites.count() + site,
                  choices = sites.choices(of_model);
        const float* const costs = sites.costs(of_model);
        const PhiloxWords random =
            philox(seed, site % sites.width, placement.first_row + site / sites.width, ~0U,
                   placement.first_chain + chain);
        int choice = integer_below(choices, random.word[0]);
        if (is_hard(costs[choice])) {
          int allowed = 0;
          for (int a = 0; a < choices; ++a) allowed += !is_hard(costs[a]);
          int skipped = integer_below(allowed, random.word[1]);
          for (choice = 0; is_hard(costs[choice]) || skipped-- > 0;) ++choice;
        }
        labels[i] = sites.label_of(of_model, choice);
      });
}

/// Runs the chains of a Samples or an Annealing, and traces their energies.
template <class Space, class Result>
class ChainRun {
 public:
  /// Changes nothing if it throws for bad input.
  ChainRun(Field<Space>& field, Result& result, const ChainOptions& options, Start start)
      : field_(field),
        result_(result),
        options_(options),
        start_(start),
        count_(field.sites.models * options.chains) {
    if (start == Start::given || start == Start::resume) {
      check_kept("chains", result.chains, planes(), false, field.sites.height, field.sites.width);
      check_labels(field, "chains", labels());
    }
    if (start != Start::resume) return;
    if (result.sweeps < 0 || result.sweeps > options.sweeps)
      fail(bad_argument, "mrf: sweeps is ", options.sweeps, ", but the run to resume has done ",
           result.sweeps);
    check_kept("energies", result.energies, result.sweeps + 1, true, count_);
  }

  Span<Index> labels() const { return as_span(result_.chains); }
  double* energies() const {
    return result_.energies.data() + std::int64_t{result_.sweeps} * count_;
  }

  /// Sizes the result, and gives the chains their first labels.
  void start() {
    const Space& exec = field_.exec;
    const bool resumed = start_ == Start::resume;
    fit_trace(resumed ? result_.sweeps + 1 : 0, options_.sweeps);
    resize(exec, result_.storage, result_.chains, "quadriga::mrf::chains",
           resumed || start_ == Start::given ? planes() : 0, planes(), field_.sites.height,
           field_.sites.width);
    field_.on_start();
    if (start_ == Start::scanline)
      field_.solve_apart(field_.sites.unary, labels(), options_.chains);
    if (start_ == Start::random) start_at_random(field_, labels(), options_);
  }

  /// Calls step(index) for each sweep, and after() once that, or a new start, is measured.
  /// energy() is what to report.
  template <class Step, class After, class Energy>
  void run(const Step& step, const After& after, const Energy& energy) {
    const Space& exec = field_.exec;
    Scratch scratch(exec, field_.workspace);
    const Span<ExactSum> sums = take_sums(exec, scratch, count_);
    const auto record = [&](int sweeps) {
      result_.sweeps = sweeps;
      measure(field_, labels(), sums, energies());
      after();
    };
    if (start_ != Start::resume) record(0);
    while (result_.sweeps < options_.sweeps) {
      allow_interrupt();
      step(result_.sweeps);
      record(result_.sweeps + 1);
      const bool reports = options_.progress && result_.sweeps % options_.progress_interval == 0;
      if (reports && !options_.progress({result_.sweeps, energy(), -HUGE_VAL})) break;
    }
    result_.stopped = result_.sweeps < options_.sweeps ? Stop::callback : Stop::sweeps;
    fit_trace(result_.sweeps + 1, result_.sweeps);
  }

 private:
  int planes() const { return count_ * field_.sites.depth; }

  void fit_trace(int old_rows, int sweeps) {
    resize(field_.exec, result_.storage, result_.energies, "quadriga::mrf::energies", old_rows,
           sweeps + 1, count_);
  }

  Field<Space>& field_;
  Result& result_;
  const ChainOptions& options_;
  Start start_;
  int count_;
};

}  // namespace quadriga::detail::mrf
