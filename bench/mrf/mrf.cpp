// Sizes count pixel-labels: of all sweeps and chains for the sampler, of the model for the solvers.
#include "mrf_scenes.hpp"
#include "peers.hpp"
#include "spaces.hpp"

namespace quadriga::bench {
namespace {

using support::GridEnergy;
using Host = Kokkos::DefaultHostExecutionSpace;
using Scene = std::function<std::shared_ptr<const GridEnergy>()>;

/// Contenders run one after another, so keeping the last energy spares them its making.
Scene cached(const std::string& name, const std::function<std::optional<GridEnergy>()>& make) {
  return [=] {
    static std::pair<std::string, std::shared_ptr<const GridEnergy>> last;
    if (last.first != name) {
      auto energy = make();
      last = {name, energy ? std::make_shared<GridEnergy>(std::move(*energy)) : nullptr};
    }
    return last.second;
  };
}

Scene middlebury(const std::string& name) {
  return cached(name, [=]() -> std::optional<GridEnergy> {
    if (const auto folder = data_file("mrf")) return support::middlebury(*folder, name);
    return std::nullopt;
  });
}

Scene generated(int height, int width, int labels) {
  return cached(std::to_string(labels),
                [=] { return support::generated_stereo(height, width, labels); });
}

PlainGrid plain(const GridEnergy& energy) {
  const auto extent = [&](int axis) { return static_cast<int>(energy.unary.shape[axis]); };
  const std::vector<float> ones(extent(0) * extent(1), 1);
  PlainGrid grid{extent(0), extent(1), extent(2), energy.unary.values, {}, ones, ones};
  const auto [distance, lambda, truncate] = energy.pairwise;
  for (int i = 0; i < grid.labels * grid.labels; ++i) {
    const int step = std::abs(i / grid.labels - i % grid.labels);
    const double cost = distance == mrf::Pairwise::potts
                            ? step != 0
                            : std::pow(step, distance == mrf::Pairwise::linear ? 1 : 2);
    grid.table.push_back(static_cast<float>(lambda * std::min(cost, truncate)));
  }
  for (std::size_t i = 0; i < energy.horizontal.values.size(); ++i)
    grid.right[i + i / (grid.width - 1)] = energy.horizontal.values[i];
  std::copy(energy.vertical.values.begin(), energy.vertical.values.end(), grid.down.begin());
  return grid;
}

/// Registers make_trial(exec, model), and skips the hosts where they would take too long.
template <class MakeTrial>
void add_ours(const Case& which, const Scene& scene, bool on_serial, MakeTrial make_trial) {
  detail::visit_spaces([&](auto space) {
    if (!on_serial && !detail::is_concurrent<decltype(space)>) return;
    add_on(space, which, [=](auto exec) -> std::optional<Trial> {
      const auto energy = scene();
      if (!energy) return std::nullopt;
      return make_trial(exec, support::model_of(exec, *energy));
    });
  });
}

/// The textbook's chain is ours on whole rows, with other random numbers, so after as many sweeps
/// from the same labels their energies are close.
Trial textbook_trial(const std::shared_ptr<const GridEnergy>& energy, int sweeps,
                     double temperature) {
  const auto grid = std::make_shared<const PlainGrid>(plain(*energy));
  const std::vector<int> start(grid->height * grid->width, 0);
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
    ours.chains = upload(exec, start, 1, grid->height, grid->width);
    Workspace<Host> workspace;
    mrf::sample(exec, support::model_of(exec, *energy), ours, options, workspace);
    const double ratio = grid->energy(*state) / download(exec, ours.energies).back();
    return Counters{{"deviation", std::abs(ratio - 1)}, {"tolerance", 0.003}};
  };
  return {call, counters};
}

#ifdef QUADRIGA_HAS_MAXFLOW
/// Its labels are scored by our model, and must come near the bound that we prove.
Trial expansion_trial(const std::shared_ptr<const GridEnergy>& energy) {
  const auto grid = std::make_shared<const PlainGrid>(plain(*energy));
  const auto state = std::make_shared<std::vector<int>>();
  const auto counters = [=] {
    const Host exec;
    const auto model = support::model_of(exec, *energy);
    const double reached =
        mrf::energies(exec, model, upload(exec, *state, grid->height, grid->width))[0];
    const double bound = mrf::minimize(exec, model).lower_bound[0];
    return Counters{
        {"energy", reached}, {"deviation", std::abs(reached / bound - 1)}, {"tolerance", 0.01}};
  };
  return {[=] { *state = alpha_expansion(*grid); }, counters};
}
#endif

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

void add_best(const std::string& name, std::int64_t size, bool on_serial,
              [[maybe_unused]] bool with_expansion) {
  const Case which{"mrf", "best_" + name, size};
  const Scene scene = middlebury(name);
  add_ours(which, scene, on_serial, [=](auto exec, auto model) {
    using Space = decltype(exec);
    const auto state = std::make_shared<std::pair<mrf::Minimum<Space>, Workspace<Space>>>();
    const auto counters = [=] {
      const auto& found = state->first;
      return Counters{
          {"energy", found.energy[0]},
          {"lower_bound", found.lower_bound[0]},
          {"sweeps", found.sweeps},
          {"check", found.energy[0]},
          {"workspace_per_unary", state->second.bytes() / (4.0 * static_cast<double>(size))}};
    };
    return Trial{[=] { mrf::minimize(exec, model, state->first, {}, state->second); }, counters};
  });
#ifdef QUADRIGA_HAS_MAXFLOW
  if (!with_expansion) return;
  add(which, "expansion", [=]() -> std::optional<Trial> {
    const auto energy = scene();
    if (!energy) return std::nullopt;
    return expansion_trial(energy);
  });
#endif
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

const Registration registration([] {
  constexpr std::int64_t tsukuba = 288 * 384 * 16;
  add_sweeps("32_sweeps_tsukuba", middlebury("simple"), tsukuba, 1, 32, 1, true);
  add_sweeps("32_cold_sweeps_tsukuba", middlebury("simple"), tsukuba, 1, 32, 0.25);
  add_sweeps("4_sweeps_64_chains_tsukuba", middlebury("simple"), tsukuba, 64, 4, 1);
  add_anneal(tsukuba);
  add_best("simple", tsukuba, true, true);
  add_best("tsukuba", tsukuba, true, true);
  add_best("venus", 383 * 434 * 20, true, false);
  add_best("teddy", 375 * 450 * 60, true, true);
  add_best("penguin", 179 * 122 * 256, false, false);
  add_best("house", 256 * 256 * 256, false, false);
  add_sweeps("32_sweeps_generated", generated(288, 384, 16), tsukuba, 1, 32, 1, true);
  add_sweeps("4_sweeps_4_megapixels_64_labels", generated(2048, 2048, 64), 2048 * 2048 * 64, 1, 4,
             1);
});

}  // namespace
}  // namespace quadriga::bench
