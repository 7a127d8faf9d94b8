// Sizes count pixel-labels: of all sweeps and chains for the sampler, of the model for annealing.
#include "scenes.hpp"

namespace quadriga::bench {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

/// The textbook's chain is ours on whole rows, with other random numbers, so after as many sweeps
/// from the same labels their energies are close.
Trial textbook_trial(const std::shared_ptr<const PlainModel>& grid, int sweeps,
                     double temperature) {
  const std::vector<int> start(grid->sites(), 0);
  const auto state = std::make_shared<std::vector<int>>();
  const auto call = [=] {
    std::mt19937 random;
    *state = start;
    for (int i = 0; i < sweeps; ++i) textbook_sweep(*grid, temperature, random, *state);
  };
  const auto counters = [=] {
    const Host exec;
    mrf::SampleOptions options{{sweeps, 1}, temperature, mrf::Start::given};
    options.scan = mrf::Scan::rows;
    options.segment = 0;
    mrf::Samples<Host> ours;
    ours.chains = upload(exec, start, 1, grid->shape[0], grid->shape[1]);
    Workspace<Host> workspace;
    mrf::sample(exec, grid_of(exec, *grid), ours, options, workspace);
    const double ratio = grid->energy(*state) / download(exec, ours.energies).back();
    return Counters{{"deviation", std::abs(ratio - 1)}, {"tolerance", 0.003}};
  };
  return {call, counters};
}

/// Our sweeps include the energy trace. They hold one pixel in 32, which the sizes leave out.
void add_sweeps(const std::string& name, const Scene& scene, std::int64_t pixel_labels, int chains,
                int sweeps, double temperature, bool with_textbook = false) {
  const std::int64_t size = pixel_labels * chains * sweeps / 32 * 31;
  const Case which{
      "mrf", name, size, {4.0 * static_cast<double>(pixel_labels) / 32 * 31, 0, sweeps}};
  add_ours(which, scene, true, [=](auto exec, auto model) {
    using Space = decltype(exec);
    const auto state = std::make_shared<std::pair<mrf::Samples<Space>, Workspace<Space>>>();
    mrf::SampleOptions options{{0, chains}, temperature, mrf::Start::random};
    mrf::sample(exec, model, state->first, options, state->second);
    options.sweeps = sweeps;
    options.start = mrf::Start::given;
    const auto counters = [=] {
      // The timed chains have gone on for as many calls as there was time for, so start afresh.
      mrf::SampleOptions afresh = options;
      afresh.start = mrf::Start::random;
      mrf::sample(exec, model, state->first, afresh, state->second);
      return Counters{{"check", download(exec, state->first.energies).back()},
                      {"workspace_per_unary",
                       state->second.bytes() / (4.0 * static_cast<double>(pixel_labels) * chains)}};
    };
    return Trial{[=] { mrf::sample(exec, model, state->first, options, state->second); }, counters};
  });
  if (!with_textbook) return;
  add(which, "textbook", [=]() -> std::optional<Trial> {
    const auto energy = scene();
    if (!energy) return std::nullopt;
    return textbook_trial(energy, sweeps / 32 * 31, temperature);  // as many pixels as ours draw
  });
}

void add_anneal(std::int64_t size) {
  add_ours({"mrf", "anneal_simple", size}, middlebury("simple"), false, [](auto exec, auto model) {
    using Space = decltype(exec);
    const auto state = std::make_shared<std::pair<mrf::Annealing<Space>, Workspace<Space>>>();
    const auto counters = [=] {
      return Counters{{"energy", state->first.energy[0]}, {"check", state->first.energy[0]}};
    };
    return Trial{[=] { mrf::anneal(exec, model, state->first, {}, state->second); }, counters};
  });
}

/// The periodic Ising model at its critical point. Sizes count sites; each contender runs for about
/// 1,000 effective samples, and the counter says how many it got.
void add_critical_ising() {
  constexpr int side = 128, our_sweeps = 1700, plain_sweeps = 11700;
  const Case which{"mrf", "critical_ising", side * side};
  const double coupling = std::log(1 + std::sqrt(2.0));
  const auto counters = [=](const mrf::Diagnostics& found) {
    // Onsager's energy, with Ferdinand and Fisher's correction for the size.
    const double exact = coupling * side * side * (1 - (std::sqrt(2.0) + 0.6224 / side) / 2);
    const double error = found.energy_deviation / std::sqrt(found.effective_samples);
    return Counters{{"effective_samples", found.effective_samples},
                    {"deviation", std::abs(found.mean_energy - exact) / error},
                    {"tolerance", 3}};
  };
  add_on_each_space(which, [=](auto exec) {
    using Space = decltype(exec);
    const mrf::GridModel model(exec,
                               upload(exec, std::vector<float>(2 * side * side), side, side, 2),
                               mrf::Pairwise{mrf::Pairwise::potts, coupling}, {true, true});
    const mrf::SampleOptions options{
        {our_sweeps}, 1, mrf::Start::random, our_sweeps / 50, 0, false, mrf::Sampler::clusters};
    const auto state = std::make_shared<std::pair<mrf::Samples<Space>, Workspace<Space>>>();
    return Trial{[=] { mrf::sample(exec, model, state->first, options, state->second); },
                 [=] { return counters(state->first.diagnostics[0]); }};
  });
  add(which, "swendsen_wang", [=] {
    const auto trace = std::make_shared<std::vector<double>>();
    constexpr int burn_in = plain_sweeps / 50;
    return Trial{
        [=] { *trace = swendsen_wang(side, coupling, plain_sweeps); },
        [=] {
          return counters(detail::mrf::diagnose(&trace->at(burn_in), plain_sweeps - burn_in, 1, 1));
        }};
  });
}

const Registration registration([] {
  constexpr std::int64_t tsukuba = 288 * 384 * 16;
  add_sweeps("32_sweeps_tsukuba", middlebury("simple"), tsukuba, 1, 32, 1, true);
  add_sweeps("32_cold_sweeps_tsukuba", middlebury("simple"), tsukuba, 1, 32, 0.25);
  add_sweeps("4_sweeps_64_chains_tsukuba", middlebury("simple"), tsukuba, 64, 4, 1);
  add_anneal(tsukuba);
  add_sweeps("32_sweeps_generated", generated_stereo(288, 384, 16), tsukuba, 1, 32, 1, true);
  add_sweeps("4_sweeps_4_megapixels_64_labels", generated_stereo(2048, 2048, 64), 2048 * 2048 * 64,
             1, 4, 1);
  add_sweeps("32_sweeps_16_megapixels_2_labels", generated_stereo(4096, 4096, 2), 4096 * 4096 * 2,
             1, 32, 20);
  add_sweeps("32_sweeps_volume_2_labels",
             cached("sampled scan", [] { return thresholded(scan(128)); }), 128 * 128 * 128 * 2, 1,
             32, 50);
  add_critical_ising();
});

}  // namespace
}  // namespace quadriga::bench
