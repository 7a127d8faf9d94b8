// Chains at a falling temperature.
//
// One slow cooling freezes a few regions wrongly, however long it takes. By default a chain cools
// many times instead, and each time keeps the better of its new and its old labels, region by
// region. On stereo pairs that halves the distance to the optimum.
#pragma once

#include "chains.hpp"

namespace quadriga::detail::mrf {

class Cooling {
 public:
  Cooling(const AnnealOptions& options, const Scales& scales)
      : sweeps_(max(options.sweeps, 1)),
        rounds_(options.temperature || options.decay ? 0 : clamp(sweeps_ / 50, 1, 20)),
        // A Potts grid orders at about the typical cost. A round has to melt it first.
        hottest_(options.temperature.value_or(
            min((rounds_ > 1 ? 1.4 : 0.95) * scales.typical, infinite_cost / 2))),
        decay_(options.decay.value_or(std::pow(0.995, 1000.0 / sweeps_))) {
    check_temperature(hottest_);
    expect(decay_ > 0 && decay_ <= 1, "decay", decay_, "more than 0 and at most 1");
  }

  bool has_rounds() const { return rounds_ > 1; }
  int round_of(int sweep) const {
    return static_cast<int>(std::int64_t{sweep} * rounds_ / sweeps_);
  }

  double temperature(int sweep) const {
    if (!has_rounds()) return hottest_ * std::pow(decay_, sweep);
    const int begin = first_of(round_of(sweep)), frozen = first_of(round_of(sweep) + 1) - 2;
    return hottest_ * max(frozen - sweep, 0) / (frozen - begin);
  }

 private:
  int first_of(int round) const {
    return static_cast<int>(divide_up<std::int64_t>(std::int64_t{round} * sweeps_, rounds_));
  }

  int sweeps_, rounds_;
  double hottest_, decay_;
};

template <class Space>
void Solvers<Space>::run(Field<Space>& field, Annealing<Space>& result,
                         const AnnealOptions& options) {
  const Call call(field.exec, "quadriga::mrf::anneal");
  const Space& exec = field.exec;
  const Sites& sites = field.sites;
  check_options(sites, field.placement, options);
  const Cooling cooling(options, field.scales);
  ChainRun chains(field, result, options, options.start);

  const bool resumed = options.start == Start::resume;
  const int planes = sites.models * sites.depth,
            cooled_planes = cooling.has_rounds() ? planes * options.chains : 0;
  const bool has_cooled = resumed && cooling.has_rounds();
  if (resumed) {
    check_kept("labels", result.labels, planes, false, sites.height, sites.width);
    if (result.energy.size() != static_cast<std::size_t>(sites.models))
      fail(bad_shape, "mrf: cannot start from this result: it lacks `energy`");
  }
  if (has_cooled) {
    check_kept("cooled", result.cooled, cooled_planes, false, sites.height, sites.width);
    check_labels(field, "cooled", as_span(result.cooled));
  }
  resize(exec, result.storage, result.labels, "quadriga::mrf::labels", resumed ? planes : 0, planes,
         sites.height, sites.width);
  resize(exec, result.storage, result.cooled, "quadriga::mrf::cooled",
         has_cooled ? cooled_planes : 0, cooled_planes, sites.height, sites.width);
  Scratch scratch(exec, field.workspace);
  const auto best = Best<Space>::borrow(exec, scratch, as_span(result.labels), sites.models);
  if (resumed) copy_from_host(exec, best.energies.data, result.energy.data(), sites.models);
  const auto lowest_energy = [&] {
    result.energy = to_host(exec, best.energies);
    return result.energy[0];
  };
  const Span<Index> cooled = as_span(result.cooled);
  const auto step = [&](int sweep) {
    field.sweep(chains.labels(), sweep_of(options, sweep, cooling.temperature(sweep)));
    if (!cooling.has_rounds() || cooling.round_of(sweep + 1) == cooling.round_of(sweep)) return;
    field.fuse(chains.labels(), cooled);
    copy("quadriga::mrf::keep_cooled", exec, cooled, chains.labels().data);
  };
  chains.start();
  if (!has_cooled) copy("quadriga::mrf::keep_cooled", exec, cooled, chains.labels().data);
  chains.run(
      step, [&] { best.offer(exec, chains.labels().data, chains.energies(), options.chains); },
      lowest_energy);
  lowest_energy();
}

}  // namespace quadriga::detail::mrf
