// Keeps the ranks of an MRF run in step.
#pragma once

#include <quadriga/mrf/options.hpp>

#include "ranks.hpp"

namespace quadriga::detail::mrf {

inline std::vector<double> own_settings(const quadriga::mrf::SampleOptions& options) {
  return {options.temperature, 1.0 * options.burn_in.value_or(-1), 1.0 * options.keep_every,
          options.marginals ? 1.0 : 0.0};
}

inline std::vector<double> own_settings(const quadriga::mrf::AnnealOptions& options) {
  return {options.temperature.value_or(-1), options.decay.value_or(-1)};
}

/// Checks that all ranks have the same options and, to resume, have done the same `sweeps`. The
/// options returned stop on all ranks at once.
template <class Options>
Options agreed(Ranks& ranks, const Options& options, int sweeps) {
  std::vector<double> settings = own_settings(options);
  const std::int64_t integers[] = {options.sweeps,
                                   options.chains,
                                   options.segment,
                                   options.progress_interval,
                                   static_cast<int>(options.scan),
                                   static_cast<int>(options.start),
                                   static_cast<std::uint32_t>(options.seed),
                                   static_cast<std::uint32_t>(options.seed >> 32),
                                   options.start == quadriga::mrf::Start::resume ? sweeps : 0};
  settings.insert(settings.end(), std::begin(integers), std::end(integers));
  ranks.require_same("mrf options", settings);

  int reports = options.progress ? 1 : 0;
  ranks.reduce(&reports, 1, MPI_MAX);
  if (reports == 0) return options;
  Options collective = options;
  collective.progress = [&ranks, own = options.progress](const quadriga::mrf::Progress& progress) {
    int stops = 0;
    ranks.together([&] { stops = own && !own(progress); });
    ranks.reduce(&stops, 1, MPI_MAX);
    return stops == 0;
  };
  return collective;
}

/// Calls solve(), and has the ranks agree on its input when the field starts, or when it throws
/// before that.
template <class Field, class Solve>
void solve_together(Ranks& ranks, Field& field, const Solve& solve) {
  bool started = false;
  field.on_start = [&] {
    started = true;
    ranks.together([] {});
  };
  try {
    solve();
  } catch (...) {
    if (started) throw;
    ranks.together([] { throw; });
  }
}

}  // namespace quadriga::detail::mrf
