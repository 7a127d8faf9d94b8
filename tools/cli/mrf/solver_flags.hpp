// The flags that choose a solver, and running it.
#pragma once

#include "backend.hpp"
#include "flag_rules.hpp"
#include "problem.hpp"
#include "progress_line.hpp"

namespace quadriga::cli {

/// Its energies include the problem's constant.
struct Outcome {
  std::vector<std::int32_t> labels;  ///< The first labelling counts.
  std::vector<float> marginals;
  io::Array<double> energies;
  double energy = 0;
  double lower_bound = -HUGE_VAL;
  std::optional<double> doubt;
  std::optional<mrf::Diagnostics> diagnostics;
  int sweeps = 0;
  mrf::Sampler sampler = mrf::Sampler::scanline;
  std::size_t rungs = 0;
  mrf::Stop stopped = mrf::Stop::sweeps;
  double milliseconds = 0;
};

inline constexpr const char* sampler_names[] = {"auto", "scanline", "clusters", "tempering"};

class SolverFlags {
 public:
  void declare(Arguments& arguments) {
    arguments.add("--method", &method_, "best (default) also gives a lower bound")
        .one_of({"best", "anneal", "sample"});
    arguments
        .add("--sweeps", &sweeps_,
             "(default: 1000, and more while marginals are noisy; for best 40, and more while a "
             "wide gap narrows)")
        .in_range(0, 1e9);
    arguments.add("--seed", &seed_, "(default: 0)");
    arguments.add("--gap", &gap_, "best: stop within this fraction of the bound (default: 0.001)")
        .in_range(0, 1e9);
    arguments.add("--time-limit", &seconds_, "best: stop after this many seconds").in_range(0, 1e9);
    arguments
        .add("--temperature", &temperature_, "Of sample (default: 1), or of anneal's first sweep")
        .in_range(0, 1e14);
    arguments
        .add("--decay", &decay_,
             "anneal: cool once, by this factor (with only --temperature: 0.995 for 1000 sweeps)")
        .in_range(0, 1);
    arguments.add("--chains", &chains_, "(default: 1; 4 with --marginals)").in_range(1, 1e9);
    arguments
        .add(
            "--sampler", &sampler_,
            "sample: auto (default) is scanline, or with --marginals the first of these that mixes")
        .one_of({std::begin(sampler_names), std::end(sampler_names)});
    arguments.add("--burn-in", &burn_in_, "sample: sweeps not counted (default: a fifth)")
        .in_range(0, 1e9);
    arguments.add("--scan", &scan_, "The lines to draw (default: both)").one_of({"rows", "both"});
    arguments.add("--block", &block_, "Pixels of a line drawn at once; 0 for all (default: 31)")
        .in_range(0, 1e9);
  }

  /// Settles the method, and refuses the flags of the others.
  void choose(const FlagRules& rules) {
    marginals_ = rules.settings.is_given("--marginals");
    if (method_.empty()) method_ = marginals_ ? "sample" : "best";
    const std::string misfit = "does nothing with --method " + method_;
    rules.only_if(method_ == "best", {"--gap", "--time-limit", "--start"}, misfit);
    rules.only_if(method_ == "anneal", {"--decay"}, misfit);
    rules.only_if(method_ == "sample", {"--burn-in", "--marginals", "--sampler"}, misfit);
    rules.only_if(method_ != "best", {"--temperature", "--chains", "--scan", "--block", "--trace"},
                  misfit);
    rules.only_if(temperature_ != 0.0, {"--decay"}, "does nothing with --temperature 0");
  }

  /// Whether the user has said how long the search for the minimum may go on.
  bool has_own_limit() const { return sweeps_ || gap_ || seconds_; }

  Outcome solve(const Settings& settings, const Problem& problem) const {
    Outcome outcome;
    on_backend(settings, [&](auto exec) {
      problem.with_model(
          exec, [&](const auto& model) { outcome = solve(settings, exec, model, problem); });
    });
    outcome.energy += problem.constant;
    outcome.lower_bound += problem.constant;
    if (outcome.diagnostics && outcome.rungs > 0)
      outcome.diagnostics->log_z -= problem.constant / temperature_.value_or(1);
    for (double& energy : outcome.energies.values) energy += problem.constant;
    return outcome;
  }

 private:
  /// A minute or two of one core at most, counted as work so that no machine's speed shows.
  static int affordable_sweeps(const Problem& problem) {
    constexpr double budget = 0x1p32, most = 5000;
    constexpr double work_of_an_entry = 16;  // in entries of a graph's tables
    const auto tables =
        static_cast<double>(problem.graph ? problem.graph->tables.values.size() : 0);
    const double work =
        tables + (work_of_an_entry * static_cast<double>(problem.sites()) + 2 * edges_of(problem)) *
                     static_cast<double>(problem.labels());
    return static_cast<int>(std::min(budget / (work + 1), most));
  }

  static double edges_of(const Problem& problem) {
    return static_cast<double>(problem.graph
                                   ? problem.graph->edges.shape[0]
                                   : problem.sites() * problem.neighbours.value_or(0) / 2);
  }

  /// The sweeps for a run whose marginals have a standard error of about 0.01 at the worst site, as
  /// far as several seconds of one core allow; 0 if this run will do.
  template <class Samples>
  static int sweeps_for_marginals(const Problem& problem, const Samples& samples, int chains) {
    constexpr double wanted_variance = 1e-4, budget = 0x1.8p27;
    const mrf::Diagnostics& found = samples.diagnostics[0];
    if (std::isnan(found.site_r_hat) || samples.stopped != mrf::Stop::sweeps) return 0;
    const double noise = (found.site_r_hat * found.site_r_hat - 1) / chains / wanted_variance;
    if (found.mixed() && noise <= 1) return 0;
    const auto sites = static_cast<double>(problem.sites());
    const double copies =
        samples.ladder.empty() ? chains : static_cast<double>(samples.replicas.size()) / sites;
    // Of a site's update, in those of two labels. Only a glass's chains have twins, and flip no
    // clusters.
    const bool flips = samples.sampler == mrf::Sampler::clusters ||
                       copies == chains * static_cast<double>(samples.ladder.size());
    const double cost =
        (problem.labels() == 2 ? 1.1 : 3 + static_cast<double>(problem.labels()) / 2) +
        (flips ? 4 : 0);
    const double work = copies * (sites + edges_of(problem) / 2) * cost;
    const double sweeps =
        std::min({samples.sweeps * std::clamp(1.5 * noise, 4.0, 32.0), budget / work, 0x1p17});
    return sweeps >= 2 * samples.sweeps ? static_cast<int>(sweeps) : 0;
  }

  template <class Space, class Model>
  Outcome solve(const Settings& settings, const Space& exec, const Model& model,
                const Problem& problem) const {
    using support::download;
    Workspace<Space> workspace;
    ProgressLine line;
    Outcome outcome;
    const auto complete = [&](auto options) {
      options.sweeps = sweeps_.value_or(options.sweeps);
      options.seed = seed_;
      if (ProgressLine::is_wanted()) {
        options.progress = [&line, constant = problem.constant](const mrf::Progress& now) {
          line.show(now.lower_bound > -HUGE_VAL ? "sweep %d, energy %.9g, at least %.9g"
                                                : "sweep %d, energy %.9g",
                    now.sweeps, now.energy + constant, now.lower_bound + constant);
          return true;
        };
      }
      return options;
    };
    const auto time = [&](const auto& result, const auto& call) {
      outcome.milliseconds = median_milliseconds(settings, exec, call);
      outcome.sweeps = result.sweeps;
      outcome.stopped = result.stopped;
    };
    mrf::ChainOptions chains;
    chains.chains = chains_.value_or(marginals_ ? 4 : 1);
    chains.scan = scan_ == "rows" ? mrf::Scan::rows : mrf::Scan::rows_and_columns;
    chains.segment = block_.value_or(chains.segment);

    if (method_ == "sample") {
      const auto sampler =
          std::find(std::begin(sampler_names), std::end(sampler_names), sampler_) - sampler_names;
      const auto first =
          complete(mrf::SampleOptions{chains, temperature_.value_or(1), mrf::Start::random,
                                      burn_in_, 0, marginals_, static_cast<mrf::Sampler>(sampler)});
      mrf::Samples<Space> samples;
      time(samples, [&] {
        auto options = first;
        do {
          mrf::sample(exec, model, samples, options, workspace);
          options.sweeps =
              marginals_ && !sweeps_ ? sweeps_for_marginals(problem, samples, chains.chains) : 0;
          if (samples.sampler == mrf::Sampler::tempering) options.sampler = samples.sampler;
          // Chains that have not mixed need a longer burn-in too.
          options.start = samples.diagnostics[0].mixed() ? mrf::Start::resume : mrf::Start::random;
        } while (options.sweeps > 0);
      });
      outcome.sampler = samples.sampler;
      outcome.rungs = samples.ladder.size();
      outcome.labels = download(exec, samples.chains);
      outcome.marginals = download(exec, samples.marginals);
      outcome.energies = support::download_array(exec, samples.energies);
      outcome.energy = outcome.energies.values[outcome.energies.values.size() - chains.chains];
      outcome.diagnostics = samples.diagnostics[0];
    } else if (method_ == "anneal") {
      const auto options = complete(mrf::AnnealOptions{chains, temperature_, decay_});
      mrf::Annealing<Space> result;
      time(result, [&] { mrf::anneal(exec, model, result, options, workspace); });
      outcome.labels = download(exec, result.labels);
      outcome.energies = support::download_array(exec, result.energies);
      outcome.energy = result.energy[0];
    } else {
      auto options = complete(mrf::MinimizeOptions());
      options.gap = gap_.value_or(options.gap);
      options.seconds = seconds_.value_or(options.seconds);
      options.extra_sweeps = sweeps_ ? 0 : seconds_ ? INT32_MAX : affordable_sweeps(problem);
      mrf::Minimum<Space> result;
      if (!problem.start.shape.empty()) {
        options.start = mrf::Start::given;
        blaming({"--start"}, [&] {
          return mrf::energies(exec, model, problem.upload_labels(exec, problem.start));
        });
      }
      time(result, [&] {
        if (options.start == mrf::Start::given)
          result.labels = problem.upload_labels(exec, problem.start);
        mrf::minimize(exec, model, result, options, workspace);
      });
      outcome.labels = download(exec, result.labels);
      outcome.energy = result.energy[0];
      outcome.lower_bound = result.lower_bound[0];
      outcome.doubt = result.doubt[0];
    }
    return outcome;
  }

  std::string method_, scan_, sampler_ = "auto";
  bool marginals_ = false;
  std::uint64_t seed_ = 0;
  std::optional<int> sweeps_, chains_, burn_in_, block_;
  std::optional<double> gap_, seconds_, temperature_, decay_;
};

}  // namespace quadriga::cli
