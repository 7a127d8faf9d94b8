// quadriga mrf
#include <iomanip>

#include "problem_flags.hpp"
#include "solver_flags.hpp"

namespace quadriga::cli {
namespace {

/// A PNG of a denoised image has that image's scale. Any other spreads up to 256 labels over its
/// grey levels, by a whole factor.
void write_labels(const std::string& path, const Problem& problem,
                  std::vector<std::int32_t> labels) {
  const auto& shape = problem.grid.unary.shape;
  labels.resize(problem.sites());
  if (io::extension(path) == "npy")
    return io::write_npy<std::int32_t>(path, {problem.shape(), labels});
  const std::int64_t last = shape[2] - 1;
  const std::int64_t white = problem.white.value_or(last > 255 ? last : 255 / last * last);
  for (auto& label : labels) label = static_cast<std::int32_t>((label * white + last / 2) / last);
  if (white > 255)
    return io::write_png(path,
                         support::Image{{shape[0], shape[1]}, {labels.begin(), labels.end()}});
  io::write_png(path,
                io::Array<std::uint8_t>{{shape[0], shape[1]}, {labels.begin(), labels.end()}});
}

void write_marginals(const std::string& path, const Problem& problem,
                     const std::vector<float>& marginals) {
  if (!problem.candidates) return io::write_npy<float>(path, {problem.grid.unary.shape, marginals});
  std::vector<float> padded(problem.grid.unary.values.size(), 0);
  for (std::size_t i = 0; i < marginals.size(); ++i)
    padded[problem.candidates->places[i]] = marginals[i];
  io::write_npy<float>(path, {problem.grid.unary.shape, padded});
}

const char* name_of(mrf::Stop stop) {
  switch (stop) {
    case mrf::Stop::sweeps:
      return "sweeps";
    case mrf::Stop::gap:
      return "gap";
    case mrf::Stop::time:
      return "time";
    case mrf::Stop::callback:
      return "callback";
    case mrf::Stop::stalled:
      return "stalled";
    case mrf::Stop::converged:
      return "converged";
  }
  return "";
}

void add_figures(const Outcome& outcome, Report& report) {
  const auto finite = [](double value) {
    return std::isfinite(value) ? Report::Value(value) : nullptr;
  };
  report.add("compute_ms", outcome.milliseconds);
  report.add("energy", outcome.energy);
  report.add("lower_bound", finite(outcome.lower_bound));
  if (outcome.doubt) report.add("doubt", *outcome.doubt);
  report.add_count("sweeps", outcome.sweeps);
  report.add("stopped", std::string(name_of(outcome.stopped)));
  if (!outcome.diagnostics) return;
  report.add("sampler", std::string(sampler_names[static_cast<int>(outcome.sampler)]));
  if (outcome.rungs > 0) report.add_count("rungs", static_cast<std::int64_t>(outcome.rungs));
  report.add("log_z", finite(outcome.diagnostics->log_z));
  report.add("r_hat", finite(outcome.diagnostics->r_hat));
  report.add("effective_samples", finite(outcome.diagnostics->effective_samples));
  report.add("site_r_hat", finite(outcome.diagnostics->site_r_hat));
  report.add("mixed", outcome.diagnostics->mixed());
}

void require_allowed_labels(const Outcome& outcome) {
  if (outcome.lower_bound == HUGE_VAL)
    detail::fail("no labelling meets all hard constraints: infinite costs, clamps and evidence");
  if (outcome.energy == HUGE_VAL)
    detail::fail("the labels still break a hard constraint after ", outcome.sweeps,
                 " sweeps; more --sweeps or another --method may find some that do not");
}

void require_narrow_gap(const Outcome& outcome) {
  if (!outcome.doubt || *outcome.doubt <= mrf::max_doubt || outcome.stopped == mrf::Stop::converged)
    return;
  detail::fail(std::setprecision(12), "the labels may be far from the minimum: energy ",
               outcome.energy, ", lower bound ", outcome.lower_bound, ", doubt ",
               std::setprecision(3), 100 * *outcome.doubt, "%; --sweeps ", outcome.sweeps,
               " accepts them, and more may do better");
}

void require_mixed(const mrf::Diagnostics& found) {
  if (found.mixed() && !std::isnan(found.site_r_hat)) return;
  const auto refuse = [](const auto&... cause) {
    detail::fail("the chains have not mixed (", std::setprecision(3), cause...,
                 "), so the marginals may be far off; more --sweeps may help, and --allow-unmixed "
                 "writes them as they are");
  };
  if (found.missed_a_phase) refuse("one from an ordered start stays in another phase");
  if (std::isnan(found.r_hat)) refuse("too few draws have a finite energy");
  if (std::isnan(found.site_r_hat))
    detail::fail(
        "one chain cannot show that it has mixed; give --chains 2 or more, or --allow-unmixed");
  refuse("r_hat ", found.r_hat, ", site_r_hat ", found.site_r_hat, ", effective_samples ",
         found.effective_samples);
}

class MrfCommand final : public Command {
 public:
  Description describe() const override {
    return {"mrf", "Minimise or sample a Markov random field",
            "quadriga mrf --stereo left.png right.png --labels 16 -o disparity.png"};
  }

  void declare(Arguments& arguments) override {
    problem_.declare(arguments);
    solver_.declare(arguments);
    arguments.add_output("--marginals", &marginals_, {"npy"},
                         "sample: write them, in the shape of the unary costs");
    arguments.add_flag("--allow-unmixed", &allow_unmixed_,
                       "Write the marginals even if the chains have not mixed");
    arguments.add_output("--trace", &trace_, {"npy"}, "Write the energies, (sweeps + 1, chains)");
    arguments.add_output("-o,--output", &output_, {"npy", "png"},
                         "The labels; of sample, the first chain's last draw");
  }

  void run(const Settings& settings, Report& report) override {
    const FlagRules rules{settings};
    problem_.check(rules);
    solver_.choose(rules);
    rules.only_if(!marginals_.empty(), {"--allow-unmixed"}, "goes with --marginals");
    const Problem problem = problem_.load(rules, report);
    if (io::extension(output_) == "png" && problem.shape().size() != 2)
      detail::fail(output_, ": a PNG holds only the labels of a grid; write npy");
    const Outcome outcome = solver_.solve(settings, problem);

    require_allowed_labels(outcome);
    if (!solver_.has_own_limit()) require_narrow_gap(outcome);
    if (!marginals_.empty() && !allow_unmixed_) require_mixed(outcome.diagnostics.value());
    if (!output_.empty()) write_labels(output_, problem, outcome.labels);
    if (!marginals_.empty()) write_marginals(marginals_, problem, outcome.marginals);
    if (!trace_.empty()) io::write_npy(trace_, outcome.energies);
    add_figures(outcome, report);
  }

  DemoResult demo(const Settings& settings, const std::string& picture) override {
    Problem problem;
    problem.grid = support::generated_stereo(288, 384, 16);
    const Outcome outcome = solver_.solve(settings, problem);
    if (!picture.empty()) write_labels(picture, problem, outcome.labels);
    return {"stereo, 384 x 288 x 16 labels", outcome.milliseconds};
  }

 private:
  ProblemFlags problem_;
  SolverFlags solver_;
  std::string marginals_, trace_, output_;
  bool allow_unmixed_ = false;
};

const Registration<MrfCommand> registration;

}  // namespace
}  // namespace quadriga::cli
