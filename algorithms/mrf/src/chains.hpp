// Markov chains: at one temperature to sample, at a falling one to anneal.
#pragma once

#include <quadriga/detail/call.hpp>
#include <quadriga/detail/philox.hpp>

#include "marginals.hpp"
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

inline Sweep sweep_of(const ChainOptions& options, int index, double temperature) {
  constexpr double coldest = 1e-30;  // whose inverse is still a float
  return {index,        temperature < coldest ? 0 : temperature,
          options.seed, options.chains,
          options.scan, options.segment};
}

/// Checks a View that the caller, or an earlier run, has filled.
template <class View, class... Extents>
void check_kept(const char* name, const View& view, std::int64_t least_rows, bool or_more,
                Extents... extents) {
  int axis = 0;
  const auto rows = static_cast<std::int64_t>(view.extent(0));
  if ((rows == least_rows || (or_more && rows > least_rows)) &&
      ((view.extent(++axis) == static_cast<std::size_t>(extents)) && ...))
    return;
  fail(bad_shape, "mrf: cannot start from this result: its `", name, "` should be ", least_rows,
       ((" x " + std::to_string(extents)) + ...));
}

/// Gives `view` this many rows, of which the first `old_rows` keep their values. Afterwards it is
/// the storage's, whatever it was before.
template <class Space, class View, class... Extents>
void resize(const Space& exec, ResultStorage& storage, View& view, const char* label,
            std::int64_t old_rows, std::int64_t rows, Extents... extents) {
  const View old = old_rows > 0 ? view : View();
  storage.fit(exec, view, label, rows, extents...);
  if (old_rows == 0 || old.data() == view.data()) return;
  const auto kept = as_span(view).subspan(0, (old_rows * ... * extents));
  require_disjoint(label, kept, "the View that it starts from", as_span(old).subspan(0, kept.size));
  copy(label, exec, kept, old.data());
  fence(exec, label);  // before the old memory goes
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
        const float* const costs = sites.costs(chain / chains * sites.count() + site);
        const PhiloxWords random =
            philox(seed, site % sites.width, placement.first_row + site / sites.width, ~0U,
                   placement.first_chain + chain);
        int label = integer_below(sites.labels, random.word[0]);
        if (is_hard(costs[label])) {
          int allowed = 0;
          for (int a = 0; a < sites.labels; ++a) allowed += !is_hard(costs[a]);
          int skipped = integer_below(allowed, random.word[1]);
          for (label = 0; is_hard(costs[label]) || skipped-- > 0;) ++label;
        }
        labels[i] = label;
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
      check_kept("chains", result.chains, count_, false, field.sites.height, field.sites.width);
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

  /// Calls after() once a new start, and each sweep, is measured. energy() is what to report.
  template <class Temperature, class After, class Energy>
  void run(const Temperature& temperature, const After& after, const Energy& energy) {
    const Space& exec = field_.exec;
    const bool resumed = start_ == Start::resume;
    fit_trace(resumed ? result_.sweeps + 1 : 0, options_.sweeps);
    resize(exec, result_.storage, result_.chains, "quadriga::mrf::chains",
           resumed || start_ == Start::given ? count_ : 0, count_, field_.sites.height,
           field_.sites.width);
    field_.on_start();
    if (start_ == Start::scanline)
      field_.solve_apart(field_.sites.unary, labels(), options_.chains);
    if (start_ == Start::random) start_at_random(field_, labels(), options_);

    Scratch scratch(exec, field_.workspace);
    const Span<ExactSum> sums = take_sums(exec, scratch, count_);
    const auto record = [&](int sweeps) {
      result_.sweeps = sweeps;
      measure(field_, labels(), sums, energies());
      after();
    };
    if (!resumed) record(0);
    while (result_.sweeps < options_.sweeps) {
      field_.sweep(labels(), sweep_of(options_, result_.sweeps, temperature(result_.sweeps)));
      record(result_.sweeps + 1);
      const bool reports = options_.progress && result_.sweeps % options_.progress_interval == 0;
      if (reports && !options_.progress({result_.sweeps, energy(), -HUGE_VAL})) break;
    }
    result_.stopped = result_.sweeps < options_.sweeps ? Stop::callback : Stop::sweeps;
    fit_trace(result_.sweeps + 1, result_.sweeps);
  }

 private:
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

template <class Space>
void count_visits(const Space& exec, Span<const Index> labels, int label_count,
                  Span<Index> visits) {
  for_each(
      "quadriga::mrf::count_visits", exec, labels.size,
      KOKKOS_LAMBDA(Index i) { ++visits[std::int64_t{i} * label_count + labels[i]]; });
}

template <class Space>
void Solvers<Space>::run(Field<Space>& field, Samples<Space>& samples,
                         const SampleOptions& options) {
  const Call call(field.exec, "quadriga::mrf::sample");
  const Space& exec = field.exec;
  const Sites& sites = field.sites;
  check_options(sites, field.placement, options);
  check_temperature(options.temperature);
  const bool resumed = options.start == Start::resume;
  const int burn_in = resumed ? samples.burn_in : options.burn_in.value_or(options.sweeps / 5);
  expect(burn_in >= 0, "burn_in", burn_in, "0 or more");
  expect(options.keep_every >= 0, "keep_every", options.keep_every, "0 or more");
  if (options.marginals && burn_in >= options.sweeps)
    fail(bad_argument, "mrf: sweeps is ", options.sweeps,
         ", which leaves none for the marginals after a burn_in of ", burn_in);
  ChainRun chains(field, samples, options, options.start);

  const int count = sites.models * options.chains, counted = options.marginals ? count : 0;
  const auto kept_after = [&](int sweeps) {
    return options.keep_every > 0 ? max(sweeps - burn_in, 0) / options.keep_every : 0;
  };
  const auto fit_kept = [&](int old_rows, int rows) {
    resize(exec, samples.storage, samples.kept, "quadriga::mrf::kept", old_rows, rows, count,
           sites.height, sites.width);
  };
  const int kept = resumed ? kept_after(samples.sweeps) : 0;
  if (kept > 0) check_kept("kept", samples.kept, kept, true, count, sites.height, sites.width);
  const bool keeps_visits = resumed && options.marginals;
  if (keeps_visits)
    check_kept("visits", samples.visits, count, false, sites.height, sites.width, sites.labels);
  resize(exec, samples.storage, samples.visits, "quadriga::mrf::visits", keeps_visits ? count : 0,
         counted, sites.height, sites.width, sites.labels);
  if (!keeps_visits) fill("quadriga::mrf::count_visits", exec, as_span(samples.visits), 0);
  samples.storage.fit(exec, samples.marginals, "quadriga::mrf::marginals",
                      options.marginals ? sites.models : 0, sites.height, sites.width,
                      sites.labels);
  fit_kept(kept, kept_after(options.sweeps));
  samples.burn_in = burn_in;

  const auto tally = [&] {
    if (samples.sweeps <= burn_in) return;
    const Span<Index> labels = chains.labels();
    if (options.marginals) count_visits(exec, labels, sites.labels, as_span(samples.visits));
    if (const int row = kept_after(samples.sweeps - 1); row < kept_after(samples.sweeps))
      copy("quadriga::mrf::keep", exec,
           as_span(samples.kept).subspan(row * labels.size, labels.size), labels.data);
  };
  chains.run([&](int) { return options.temperature; }, tally,
             [&] { return count > 0 ? read_back(exec, chains.energies()) : HUGE_VAL; });
  fit_kept(kept_after(samples.sweeps), kept_after(samples.sweeps));

  const int draws = max(samples.sweeps - burn_in, 0);
  std::vector<double> trace(std::int64_t{draws} * count);
  copy_to_host(exec, trace.data(),
               samples.energies.data() + (samples.energies.size() - trace.size()), trace.size());
  samples.diagnostics.assign(sites.models, {});
  for (int model = 0; model < sites.models && !trace.empty(); ++model)
    samples.diagnostics[model] = diagnose(&trace[model * options.chains], draws, options.chains,
                                          count, may_be_flat(field.scales, options));
  if (options.marginals)
    summarise_visits(exec, field.workspace, sites,
                     LocalVisits{sites, samples.visits.data(), options.chains}, options.chains,
                     samples);
  if (!field.placement.shares_chains) scout(field, samples, options);
}

template <class Space>
void Solvers<Space>::run(Field<Space>& field, Annealing<Space>& result,
                         const AnnealOptions& options) {
  const Call call(field.exec, "quadriga::mrf::anneal");
  const Space& exec = field.exec;
  const Sites& sites = field.sites;
  check_options(sites, field.placement, options);
  // About where a Potts grid orders. A hotter start forgets the rows' optima and gains nothing.
  const double hottest =
      options.temperature.value_or(min(0.95 * field.scales.typical, infinite_cost / 2));
  const double decay = options.decay.value_or(std::pow(0.995, 1000.0 / max(options.sweeps, 1)));
  check_temperature(hottest);
  expect(decay > 0 && decay <= 1, "decay", decay, "more than 0 and at most 1");
  ChainRun chains(field, result, options, options.start);

  const bool resumed = options.start == Start::resume;
  if (resumed) {
    check_kept("labels", result.labels, sites.models, false, sites.height, sites.width);
    if (result.energy.size() != result.labels.extent(0))
      fail(bad_shape, "mrf: cannot start from this result: it lacks `energy`");
  }
  resize(exec, result.storage, result.labels, "quadriga::mrf::labels", resumed ? sites.models : 0,
         sites.models, sites.height, sites.width);
  Scratch scratch(exec, field.workspace);
  const auto best = Best<Space>::borrow(exec, scratch, as_span(result.labels), sites.models);
  if (resumed) copy_from_host(exec, best.energies.data, result.energy.data(), sites.models);
  const auto lowest_energy = [&] {
    result.energy = to_host(exec, best.energies);
    return result.energy[0];
  };
  chains.run([&](int sweep) { return hottest * std::pow(decay, sweep); },
             [&] { best.offer(exec, chains.labels().data, chains.energies(), options.chains); },
             lowest_energy);
  lowest_energy();
}

}  // namespace quadriga::detail::mrf
