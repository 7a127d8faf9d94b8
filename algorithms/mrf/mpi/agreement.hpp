// Keeps the ranks of an MRF run in step.
#pragma once

#include <quadriga/detail/mpi/digest.hpp>
#include <quadriga/detail/mpi/ranks.hpp>
#include <quadriga/detail/mrf/field.hpp>

namespace quadriga::detail::mrf {

struct FloatBits {
  const float* values;

  QUADRIGA_INLINE std::uint64_t operator[](std::int64_t i) const {
    return bit_cast<std::uint32_t>(values[i] + 0.0F);  // -0 becomes 0
  }
};

template <class Space>
std::uint64_t digest_of_costs(const Space& exec, Span<const float> costs) {
  return digest_of(exec, FloatBits{costs.data}, costs.size);
}

/// Whether `Options` takes an initialiser more than `Members`. A structured binding would tell as
/// well, but cannot take apart a struct that adds to its base.
template <class Options, class... Members>
auto has_more_than(int, const Members&... members)
    -> decltype(void(Options{members..., {}}), std::true_type());
template <class Options, class... Members>
std::false_type has_more_than(long, const Members&...);

template <class Memory>
Settings settings_of(const SampleOptions& options, const BasicSamples<Memory>& samples) {
  static_assert(!decltype(has_more_than<SampleOptions>(
                    0, ChainOptions(), options.temperature, options.start, options.burn_in,
                    options.keep_every, options.marginals, options.sampler))::value,
                "the ranks must agree on the new option too");
  const int burn_in = options.start == Start::resume ? samples.burn_in
                                                     : options.burn_in.value_or(options.sweeps / 5);
  return Settings(options.temperature, burn_in, options.keep_every, options.marginals,
                  options.sampler);
}

template <class Memory>
Settings settings_of(const AnnealOptions& options, const BasicAnnealing<Memory>&) {
  static_assert(!decltype(has_more_than<AnnealOptions>(0, ChainOptions(), options.temperature,
                                                       options.decay, options.start))::value,
                "the ranks must agree on the new option too");
  return Settings(options.temperature, options.decay);
}

/// Checks that all ranks have the same options and, to resume, have come equally far. The options
/// returned stop on all ranks at once, and report the least energy of those with `knows_energy`.
template <class Space, class Options, class Result>
Options agreed(Ranks& ranks, Field<Space>& field, const Options& options, const Result& result,
               bool knows_energy) {
  const auto& [sweeps, chains, seed, scan, segment, callback, progress_interval] =
      static_cast<const ChainOptions&>(options);
  const Settings settings(settings_of(options, result).digest(), sweeps, chains, seed, scan,
                          segment, progress_interval, options.start,
                          options.start == Start::resume ? result.sweeps : 0);
  ranks.require_same("the options of the MRF run, or the run to resume", settings.digest());
  field.placement.is_whole = false;
  field.on_start = [&ranks] { ranks.agree(); };  // before any rank overwrites its chains

  int reports = callback ? 1 : 0;
  ranks.reduce(&reports, 1, MPI_MAX);
  if (reports == 0) return options;
  Options collective = options;
  collective.progress = [&ranks, knows_energy, own = options.progress](Progress progress) {
    if (!knows_energy) progress.energy = HUGE_VAL;
    ranks.reduce(&progress.energy, 1, MPI_MIN);
    int stops = own && !own(progress);
    ranks.reduce(&stops, 1, MPI_MAX);
    return stops == 0;
  };
  return collective;
}

}  // namespace quadriga::detail::mrf
