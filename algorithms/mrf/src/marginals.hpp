// From counts of visits to marginals, and to how far the chains disagree about them.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/mrf/field.hpp>

namespace quadriga::detail::mrf {

/// Sums over chains. They are integers, so those of several ranks can be added.
struct VisitMoments {
  std::int64_t sum;
  std::int64_t squares;
};

struct LocalVisits {
  Sites sites;
  const Index* visits;
  int chains;  ///< For each model.

  /// `site` counts through all models.
  QUADRIGA_INLINE VisitMoments operator()(Index site, int choice) const {
    const std::int64_t first =
        site / sites.count() * chains * sites.entries() + sites.first_entry(site % sites.count());
    VisitMoments moments{};
    for (int chain = 0; chain < chains; ++chain) {
      const std::int64_t count = visits[first + chain * sites.entries() + choice];
      moments.sum += count;
      moments.squares += count * count;
    }
    return moments;
  }
};

/// Fills in samples.marginals and each site_r_hat, which takes the variance of a label's indicator
/// between chains and within them, each summed over the site's labels.
template <class Space, class Visits>
void summarise_visits(const Space& exec, Workspace<Space>& workspace, const Sites& sites,
                      const Visits& visits, int chains, Samples<Space>& samples) {
  const double draws = max(samples.sweeps - samples.burn_in, 0);
  const Span<float> marginals = as_span(samples.marginals);
  Scratch scratch(exec, workspace);
  const auto worst = take<std::int64_t>(scratch, sites.models);  // the bits of a double
  fill("quadriga::mrf::marginals", exec, worst, 0);
  for_each(
      "quadriga::mrf::marginals", exec, sites.models * sites.count(), KOKKOS_LAMBDA(Index site) {
        double squares = 0, squared_sums = 0;
        for (int a = 0; a < sites.choices(site); ++a) {
          const VisitMoments moments = visits(site, a);
          const auto sum = static_cast<double>(moments.sum);
          marginals[sites.first_entry(site) + a] =
              draws > 0 ? static_cast<float>(sum / (draws * chains)) : 0;
          squares += static_cast<double>(moments.squares);
          squared_sums += sum * sum;
        }
        const double between = squares - squared_sums / chains,
                     within = draws * draws - squares / chains;
        if (!(between > 0) || chains < 2) return;
        const auto ratio =
            bit_cast<std::int64_t>(within > 0 ? between / (chains - 1) / within : HUGE_VAL);
        Atomic<Space>::raise(&worst[site / sites.count()], ratio);
      });
  const auto ratios = to_host(exec, worst);
  for (int model = 0; model < sites.models && chains > 1 && draws > 1; ++model)
    samples.diagnostics[model].site_r_hat = std::sqrt(1 + bit_cast<double>(ratios[model]));
}

}  // namespace quadriga::detail::mrf
