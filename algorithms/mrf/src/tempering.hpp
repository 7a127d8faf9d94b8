// Parallel tempering. Each chain has a replica on each rung of a ladder of temperatures, which ends
// at infinity; the chain is the coldest. Even pairs of rungs, then odd ones, offer to swap their
// labellings, so that one keeps its direction on the ladder (Syed and others, 2022).
#pragma once

#include <algorithm>
#include <numeric>

#include "chains.hpp"
#include "energies.hpp"
#include "exponentials.hpp"
#include "streams.hpp"

namespace quadriga::detail::mrf {

/// Of the finite energies that one replica has had.
struct RungSums {
  static constexpr int doubles = 7;

  double count, energy;
  /// Each draw's odds on the next colder rung, over its own, are 2^peak times a term of these sums.
  double peak, odds, squared_odds;
  /// 1 if its labelling has been at the top since it was last at the bottom; and how many such
  /// came.
  double is_fresh, arrivals;

  QUADRIGA_INLINE void add(double value, double bits_per_cost) {
    const double bits = -value * bits_per_cost;
    if (count == 0) peak = bits;
    const double ratio = power_of_two(static_cast<float>(max(-fabs(bits - peak), -128.0)));
    if (bits > peak) {
      peak = bits, odds = odds * ratio + 1, squared_odds = squared_odds * ratio * ratio + 1;
    } else {
      odds += ratio, squared_odds += ratio * ratio;
    }
    count += 1, energy += value;
  }
};

/// Replicas are (models, rungs, copies). Where edges attract, a chain is one copy, which flips
/// clusters. Elsewhere it has a twin to trade clusters with, so that no two chains touch.
template <class Space>
class Tempering {
 public:
  /// Unless it resumes, it tunes the ladder and starts each replica from its chain.
  Tempering(Field<Space>& field, Samples<Space>& samples, const SampleOptions& options)
      : field_(field),
        samples_(samples),
        options_(options),
        models_(field.sites.models),
        count_(field.sites.count()),
        twins_(twins_for(field)),
        copies_(twins_ * options.chains) {
    const bool resumed = options.start == Start::resume;
    if (!resumed) tune();
    const std::int64_t size = replicas() * count_, sums = replicas() * RungSums::doubles;
    resize(field.exec, samples.storage, samples.replicas, "quadriga::mrf::replicas",
           resumed ? size : 0, size);
    resize(field.exec, samples.storage, samples.rung_sums, "quadriga::mrf::rung_sums",
           resumed ? sums : 0, sums);
    state_ = borrow(scratch_.emplace(field.exec, field.workspace), as_span(samples.replicas),
                    {reinterpret_cast<RungSums*>(samples.rung_sums.data()), replicas()});
    if (!resumed) start_replicas();
  }

  static void check_kept_state(Field<Space>& field, const Samples<Space>& samples,
                               const SampleOptions& options) {
    const std::size_t replicas = samples.ladder.size() * twins_for(field) * options.chains;
    if (samples.ladder.size() % field.sites.models != 0 || replicas == 0 ||
        samples.replicas.size() != replicas * field.sites.count() ||
        samples.rung_sums.size() != replicas * RungSums::doubles)
      fail(bad_shape,
           "mrf: cannot start from this result: its `ladder`, `replicas` and `rung_sums` do not "
           "fit the model");
    check_labels(field, "replicas", as_span(samples.replicas));
  }

  void step(int index, bool counts) {
    advance(options_.seed, index, counts);
    const Span<Index> chains = as_span(samples_.chains), labels = state_.labels;
    const int chains_each = options_.chains, ladder_size = rungs() * copies_, twins = twins_,
              count = count_;
    for_each_site(
        "quadriga::mrf::temper::coldest", field_.exec, field_.sites, chains_each,
        KOKKOS_LAMBDA(const Place& place, int chain) {
          const int replica =
              place.model * ladder_size + (chain - place.model * chains_each) * twins;
          chains[chain * count + place.site] = labels[replica * count + place.site];
        });
  }

  /// Z at one rung over Z at the next hotter is a mean over that one's draws. At the last, Z counts
  /// the labellings.
  void add_log_z() {
    const std::vector<RungSums> sums = to_host(field_.exec, state_.sums);
    const std::vector<double> free_bits = count_labellings();
    const double draws = 1.0 * max(samples_.sweeps - samples_.burn_in, 0) * copies_;
    for (int model = 0; model < models_; ++model) {
      double bits = free_bits[model];
      // Unless labellings cross the whole ladder, its rungs can hold phases in any proportion.
      bool is_known = samples_.diagnostics[model].mixed() && pooled(sums, model, 0).arrivals >= 4;
      for (int rung = 1; rung < rungs() && is_known; ++rung) {
        const RungSums all = pooled(sums, model, rung);
        is_known = all.odds * all.odds > 50 * all.squared_odds;  // or a few draws carry the mean
        if (is_known) bits += all.peak + std::log2(all.odds / draws);
      }
      if (is_known && copies_agree(sums, model))
        samples_.diagnostics[model].log_z = bits / log2_of_e;
    }
  }

  // Public, as device lambdas need.

  void start_replicas() {
    const Span<Index> chains = as_span(samples_.chains), labels = state_.labels;
    const int copies = copies_, twins = twins_, count = count_;
    for_each_site(
        "quadriga::mrf::temper::start", field_.exec, field_.sites, rungs() * copies,
        KOKKOS_LAMBDA(const Place& place, int replica) {
          const int chain = (place.model * copies + replica % copies) / twins;
          labels[replica * count + place.site] = chains[chain * count + place.site];
        });
    fill("quadriga::mrf::temper::start", field_.exec, state_.sums, RungSums{});
  }

  void advance(std::uint64_t seed, int index, bool counts) {
    const State state = state_;
    const int rungs = this->rungs(), copies = copies_, count = count_;
    const Sweep sweep{index,         options_.temperature, seed,        rungs * copies,
                      options_.scan, options_.segment,     state.ladder};
    field_.sweep(state.labels, sweep);
    twins_ == 1 ? field_.flip_clusters(state.labels, sweep)
                : field_.trade_clusters(state.labels, sweep);
    measure(field_, state.labels, state.energy_sums, state.energies.data);

    const double bits_per_cost = log2_of_e / options_.temperature;
    for_each_grained(
        "quadriga::mrf::temper::offer", field_.exec, replicas(), ShapeOf<Space>::grain,
        KOKKOS_LAMBDA(Index hot) {
          const int step = hot / copies, rung = step % rungs;
          const double gap =
              rung > 0 ? (double{state.ladder[step - 1]} - state.ladder[step]) * bits_per_cost : 0;
          const double own = state.energies[hot];
          if (counts && own != HUGE_VAL) state.sums[hot].add(own, gap);
          state.swaps[hot] = 0;
          if (rung == 0 || rung % 2 == index % 2) return;
          const double cold = state.energies[hot - copies];
          const double loss = own <= cold       ? 0
                              : own == HUGE_VAL ? 128
                                                : min((own - cold) * gap, 128.0);
          if (unit_float(draw_for(Purpose::swap, sweep, hot, 0).word[0]) >=
              power_of_two(static_cast<float>(-loss)))
            return;
          state.swaps[hot] = 1;
          RungSums &upper = state.sums[hot], &lower = state.sums[hot - copies];
          exchange_values(upper.is_fresh, lower.is_fresh);
          if (rung + 1 == rungs) lower.is_fresh = 1;
          if (rung == 1) lower.arrivals += lower.is_fresh, lower.is_fresh = 0;
        });
    for_each_site(
        "quadriga::mrf::temper::swap", field_.exec, field_.sites, sweep.chains,
        KOKKOS_LAMBDA(const Place& place, int hot) {
          if (state.swaps[hot] != 0)
            exchange_values(state.labels[hot * count + place.site],
                            state.labels[(hot - copies) * count + place.site]);
        });
  }

  /// For each model, the binary logarithm of the labellings whose unary costs are finite.
  std::vector<double> count_labellings() {
    const Sites sites = field_.sites;
    Scratch scratch(field_.exec, field_.workspace);
    const Span<double> bits = take<double>(scratch, models_ * count_);
    for_each(
        "quadriga::mrf::temper::count", field_.exec, bits.size, KOKKOS_LAMBDA(Index i) {
          float allowed = 0;
          for (int a = 0; a < sites.choices(i); ++a) allowed += is_hard(sites.costs(i)[a]) ? 0 : 1;
          bits[i] = logarithm_of_two(allowed);
        });
    const Span<ExactSum> sums = state_.energy_sums.subspan(0, models_);
    add_terms(field_.exec, bits, 64, sums);
    return read_sums(field_.exec, sums, state_.energies.subspan(0, models_));
  }

  struct State {
    Span<Index> labels;
    Span<RungSums> sums;
    Span<float> ladder;
    Span<ExactSum> energy_sums;
    Span<double> energies;
    Span<Index> swaps;
  };

 private:
  static int twins_for(Field<Space>& field) { return field.attracts() ? 1 : 2; }
  int rungs() const { return static_cast<int>(samples_.ladder.size()) / models_; }
  std::int64_t replicas() const {
    return static_cast<std::int64_t>(samples_.ladder.size()) * copies_;
  }

  State borrow(Scratch<Space>& scratch, Span<Index> labels, Span<RungSums> sums) {
    const State state{labels,
                      sums,
                      take<float>(scratch, models_ * rungs()),
                      take_sums(field_.exec, scratch, replicas()),
                      take<double>(scratch, replicas()),
                      take<Index>(scratch, replicas())};
    copy_from_host(field_.exec, state.ladder.data, samples_.ladder.data(), state.ladder.size);
    field_.temper(state.ladder, scratch);
    return state;
  }

  /// Whether their own estimates of Z have a standard error below half a bit.
  bool copies_agree(const std::vector<RungSums>& sums, int model) const {
    std::vector<double> bits(copies_, 0);
    for (int i = copies_; i < rungs() * copies_; ++i) {
      const RungSums& own = sums[model * rungs() * copies_ + i];
      if (own.count == 0) return false;
      bits[i % copies_] += own.peak + std::log2(own.odds);
    }
    const double mean = std::accumulate(bits.begin(), bits.end(), 0.0) / copies_;
    double squares = 0;
    for (const double own : bits) squares += (own - mean) * (own - mean);
    return squares <= 0.25 * copies_ * (copies_ - 1);
  }

  /// Over the copies of a rung, with the arrivals of the one that has fewest.
  RungSums pooled(const std::vector<RungSums>& sums, int model, int rung) const {
    const auto first = sums.begin() + (model * rungs() + rung) * copies_;
    RungSums all{0, 0, -HUGE_VAL, 0, 0, 0, HUGE_VAL};
    for (auto own = first; own != first + copies_; ++own)
      all.peak = own->count > 0 ? max(all.peak, own->peak) : all.peak;
    for (auto own = first; own != first + copies_; ++own) {
      const double ratio = own->count > 0 ? std::exp2(own->peak - all.peak) : 0;
      all = {all.count + own->count,
             all.energy + own->energy,
             all.peak,
             all.odds + own->odds * ratio,
             all.squared_odds + own->squared_odds * ratio * ratio,
             0,
             min(all.arrivals, own->arrivals)};
    }
    return all;
  }

  /// Short trials measure each step of the ladder, and the rungs are then spaced evenly by that.
  void tune() {
    const std::int64_t most =
        min<std::int64_t>(max_sites / (std::int64_t{models_} * count_) / copies_, 1024);
    if (most < 2)
      fail(past_limit, "mrf: ", options_.chains, " chains of this model leave no room to temper");
    space_rungs({}, static_cast<int>(min<std::int64_t>(most, 12)));
    std::uint64_t seed = ~options_.seed;
    for (const int sweeps : {8, 8, 16, 16, 32, 64}) {
      Scratch scratch(field_.exec, field_.workspace);
      const Span<Index> labels = take<Index>(scratch, replicas() * count_);
      state_ = borrow(scratch, labels, take<RungSums>(scratch, replicas()));
      start_replicas();
      for (int index = 0; index < sweeps; ++index) advance(seed, index, 2 * index >= sweeps);
      --seed;
      const std::vector<double> heights = measure_ladder(to_host(field_.exec, state_.sums));
      const double tallest = *std::max_element(heights.begin(), heights.end());
      space_rungs(heights, static_cast<int>(min(ceil(tallest) + 1, static_cast<double>(most))));
    }
  }

  /// The height of each rung, in standard deviations of the energy. Rungs one apart swap about half
  /// of the time.
  std::vector<double> measure_ladder(const std::vector<RungSums>& sums) const {
    constexpr double least = 1.0 / 64,
                     most = 8;  // so that a trial can neither merge rungs nor run away
    std::vector<double> heights(samples_.ladder.size(), 0);
    for (int step = 0; step < models_ * rungs(); ++step) {
      const int model = step / rungs(), rung = step % rungs();
      if (rung == 0) continue;
      const RungSums cold = pooled(sums, model, rung - 1), hot = pooled(sums, model, rung);
      const double gap =
          (double{samples_.ladder[step - 1]} - samples_.ladder[step]) / options_.temperature;
      const double variance = min(cold.count, hot.count) > 0
                                  ? gap * (hot.energy / hot.count - cold.energy / cold.count)
                                  : 1;
      heights[step] = heights[step - 1] + clamp(sqrt(max(variance, 0.0)), least, most);
    }
    return heights;
  }

  /// Without heights, evenly in the inverse temperature.
  void space_rungs(const std::vector<double>& heights, int count) {
    std::vector<float> ladder;
    for (int model = 0; model < models_; ++model) {
      for (int rung = 0, step = model * rungs(); rung < count; ++rung) {
        const double part = rung / (count - 1.0);
        double factor = 1 - part;
        if (!heights.empty() && rung + 1 < count) {
          const double height = part * heights[(model + 1) * rungs() - 1];
          while (heights[step + 1] <= height) ++step;
          const double between = (height - heights[step]) / (heights[step + 1] - heights[step]);
          factor = (1 - between) * samples_.ladder[step] + between * samples_.ladder[step + 1];
        }
        ladder.push_back(static_cast<float>(factor));
      }
    }
    samples_.ladder = std::move(ladder);
  }

  Field<Space>& field_;
  Samples<Space>& samples_;
  const SampleOptions& options_;
  const int models_, count_, twins_, copies_;
  std::optional<Scratch<Space>> scratch_;
  State state_;
};

}  // namespace quadriga::detail::mrf
