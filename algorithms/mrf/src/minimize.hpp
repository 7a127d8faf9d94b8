// Rounds of dual ascent. After each, the labelling that the dual suggests is polished by scanline
// descent and fused with the best so far. Once the gap stalls, so is the best after warm sweeps.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <quadriga/detail/call.hpp>

#include "gaps.hpp"
#include "records.hpp"

namespace quadriga::detail::mrf {

template <class Space>
class Minimizer {
 public:
  static constexpr int sweeps_in_round = 5;

  Minimizer(Field<Space>& field, Minimum<Space>& result, const MinimizeOptions& options)
      : field_(field),
        result_(result),
        options_(options),
        models_(field.sites.models),
        last_sweep_(options.sweeps),
        scratch_(field.exec, field.workspace),
        dual_(take<float>(scratch_, field.dual_size())),
        candidate_(take<Index>(scratch_, result.labels.size())),
        energies_(take<double>(scratch_, models_)),
        energy_sums_(take_sums(field.exec, scratch_, models_)),
        bound_sums_(take<ExactSum>(scratch_, sweeps_in_round * models_)),
        best_(Best<Space>::borrow(field.exec, scratch_, as_span(result.labels), models_)) {}

  void run() {
    result_.sweeps = 0;
    result_.lower_bound.assign(models_, -HUGE_VAL);
    for (bool first = true;; first = false) {
      const double gap_before = first ? HUGE_VAL : open_gap();
      const int sweeps = ascend();
      field_.decode(dual_, candidate_);
      polish_and_offer(!first);
      result_.energy = to_host(field_.exec, best_.energies);
      read_bounds(sweeps);
      if (const double gap = open_gap(); gap > 0 && gap >= 0.9 * gap_before) explore(gap);
      const Progress progress{result_.sweeps, result_.energy[0], result_.lower_bound[0]};
      const bool cancelled = options_.progress && !options_.progress(progress);
      if (const std::optional<Stop> stop = reason_to_stop(cancelled)) {
        result_.stopped = *stop;
        return note_doubts();
      }
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Stop> reason_to_stop(bool cancelled) {
    if (open_gap() == 0) return Stop::gap;
    if (cancelled) return Stop::callback;
    if (result_.sweeps == options_.sweeps && options_.extra_sweeps > 0) extend_if_in_doubt();
    if (result_.sweeps == last_sweep_) return Stop::sweeps;
    if (is_late()) return Stop::time;
    if (has_stalled()) return Stop::stalled;
    return std::nullopt;
  }

  void extend_if_in_doubt() {
    // Stereo pairs and photographs end below this; a model whose labels must spread far does not.
    constexpr double slight = max_doubt / 4;
    note_doubts();
    if (*std::max_element(result_.doubt.begin(), result_.doubt.end()) <= slight) return;
    last_sweep_ += min(options_.extra_sweeps, INT32_MAX - last_sweep_);
    checkpoint_ = result_.sweeps;
    checkpoint_gap_ = open_gap();
  }

  /// Each doubling of the sweeps has to take a tenth off the gap. Along a path the bound rests for
  /// several sweeps a node before it moves, so a small model gets that long.
  bool has_stalled() {
    constexpr std::int64_t little = std::int64_t{1} << 19;  // updates of the dual state's floats
    if (checkpoint_ == 0 || result_.sweeps / 2 < checkpoint_) return false;
    checkpoint_ = result_.sweeps;
    const double before = std::exchange(checkpoint_gap_, open_gap());
    const bool may_rest =
        result_.sweeps / 8 < field_.sites.count() && dual_.size < little / result_.sweeps;
    return checkpoint_gap_ >= 0.9 * before && !may_rest;
  }

  bool is_late() const {
    if (options_.seconds == HUGE_VAL) return false;
    fence(field_.exec, "quadriga::mrf::time_limit");
    return std::chrono::duration<double>(Clock::now() - started_).count() >= options_.seconds;
  }

  int ascend() {
    fill("quadriga::mrf::bound::reset", field_.exec, bound_sums_, ExactSum{});
    int done = 0;
    do {
      field_.tighten(dual_, result_.sweeps++, bound_sums_.subspan(done++ * models_, models_));
    } while (done < sweeps_in_round && result_.sweeps < last_sweep_ && !is_late());
    return done;
  }

  void sweep(double temperature) {
    field_.sweep(candidate_, {primal_sweeps_++, temperature, options_.seed, 1,
                              Scan::rows_and_columns, ChainOptions().segment});
  }

  void polish_and_offer(bool has_rival) {
    for (int i = 0; i < 4; ++i) sweep(0);
    if (has_rival) field_.fuse(candidate_, best_.labels);
    measure(field_, candidate_, energy_sums_, energies_.data);
    best_.offer(field_.exec, candidate_.data, energies_.data, 1);
    distances_ = {};
  }

  /// A small gap calls for a few cool sweeps. A wide one that will not close means a frustrated
  /// model, of which the dual knows little: that takes a short anneal.
  void explore(double gap) {
    const double typical = field_.scales.typical;
    const bool frustrated = gap > 0.01 * typical * field_.sites.count();
    const int sweeps = frustrated ? 200 : 4;
    const double hottest = (frustrated ? 0.5 : 0.2) * typical;
    copy("quadriga::mrf::explore", field_.exec, candidate_, best_.labels.data);
    for (int i = 0; i < sweeps && !is_late(); ++i) sweep(hottest * (sweeps - i) / sweeps);
    polish_and_offer(true);
    result_.energy = to_host(field_.exec, best_.energies);
    for (int model = 0; model < models_; ++model) cap_bound(model);
  }

  /// Rounding can leave a bound just above the energy.
  void cap_bound(int model) {
    result_.lower_bound[model] = min(result_.lower_bound[model], result_.energy[model]);
  }

  /// Momentum can lower the bound for a while, so the highest is kept.
  void read_bounds(int sweeps) {
    const auto sums = to_host(field_.exec, bound_sums_.subspan(0, sweeps * models_));
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const double sum = sums[i].value();
      double& bound = result_.lower_bound[i % models_];
      bound = max(bound, sum < hard_cost / 2 ? sum : HUGE_VAL);
      cap_bound(static_cast<int>(i % models_));
    }
  }

  Gap gap_of(int model) const {
    return {result_.energy[model], result_.lower_bound[model], field_.scales, field_.sites.count()};
  }

  double distance_of(int model, Distances::Origin origin) {
    std::vector<double>& sums = distances_[origin];
    if (sums.empty()) {
      const Distances how{origin, Gap::term_cap(field_.scales)};
      field_.add_energies(best_.labels, energy_sums_, &how);
      sums = read_sums(field_.exec, energy_sums_, energies_);
    }
    return sums[model];
  }

  /// The widest gap of a model that is not done; 0 if all are.
  double open_gap() {
    double widest = 0;
    for (int model = 0; model < models_; ++model) {
      const auto sum_from = [&](Distances::Origin origin) { return distance_of(model, origin); };
      widest = max(widest, gap_of(model).open_width(options_, sum_from));
    }
    return widest;
  }

  void note_doubts() {
    result_.doubt.resize(models_);
    for (int model = 0; model < models_; ++model)
      result_.doubt[model] = gap_of(model).doubt(distance_of(model, Distances::own_minimum));
  }

  Field<Space>& field_;
  Minimum<Space>& result_;
  const MinimizeOptions& options_;
  const Clock::time_point started_ = Clock::now();
  const int models_;
  int last_sweep_;
  int primal_sweeps_ = 0;
  /// Of the best labellings, from each origin; empty until needed.
  std::array<std::vector<double>, 2> distances_;
  int checkpoint_ = 0;  ///< Of the extra sweeps; 0 before they begin.
  double checkpoint_gap_ = 0;
  Scratch<Space> scratch_;
  const Span<float> dual_;
  const Span<Index> candidate_;
  const Span<double> energies_;
  const Span<ExactSum> energy_sums_;
  const Span<ExactSum> bound_sums_;
  const Best<Space> best_;
};

template <class Space>
void Solvers<Space>::run(Field<Space>& field, Minimum<Space>& result,
                         const MinimizeOptions& options) {
  const Call call(field.exec, "quadriga::mrf::minimize");
  const Sites& sites = field.sites;
  sites.require_some();
  expect(options.sweeps >= 1, "sweeps", options.sweeps, "1 or more");
  expect(options.extra_sweeps >= 0, "extra_sweeps", options.extra_sweeps, "0 or more");
  expect(options.gap >= 0, "gap", options.gap, "0 or more");
  expect(options.absolute_gap >= 0, "absolute_gap", options.absolute_gap, "0 or more");
  expect(options.seconds >= 0, "seconds", options.seconds, "0 or more");
  result.storage.fit(field.exec, result.labels, "quadriga::mrf::labels", sites.models, sites.height,
                     sites.width);
  Minimizer<Space>(field, result, options).run();
}

}  // namespace quadriga::detail::mrf
