#include <quadriga/mpi/mrf.hpp>

#include "mrf_scenes.hpp"
#include "scaling.hpp"

namespace quadriga::bench {
namespace {

struct State {
  mrf::Samples<RankSpace> own, shared;
  Workspace<RankSpace> workspace;
};

constexpr int side = 1024, labels = 16, sweeps = 8;

/// A megapixel of a stereo energy on each rank.
Scaling bands(int shares) {
  const RankSpace exec;
  const auto energy = support::generated_stereo(side / shares, side, labels);
  const auto state = std::make_shared<State>();
  const mrf::SampleOptions options{{sweeps}};
  return {[=, model = support::model_of(exec, energy)] {
            mrf::sample(exec, model, state->own, options, state->workspace);
          },
          [=, band = mpi::GridBand(exec, world(), support::upload_volume(exec, energy.unary),
                                   energy.pairwise)] {
            return mpi::sample(exec, band, state->shared, options, state->workspace).bytes_sent;
          }};
}

/// Sixteen chains of a sixteenth of a megapixel on each rank.
Scaling chains(int ranks, int shares) {
  const RankSpace exec;
  const auto model = support::model_of(exec, support::generated_stereo(side / 4, side / 4, labels));
  const auto state = std::make_shared<State>();
  const int each = detail::divide_up(16, shares);
  return {[=] {
            mrf::sample(exec, model, state->own, {{sweeps, each}}, state->workspace);
          },
          [=] {
            return mpi::sample(exec, world(), model, state->shared, {{sweeps, each * ranks}},
                               state->workspace)
                .bytes_sent;
          }};
}

const ScalingCase by_rows("mrf/bands", [](int, int, int shares) { return bands(shares); });
const ScalingCase by_chains("mrf/chains",
                            [](int, int ranks, int shares) { return chains(ranks, shares); });

}  // namespace
}  // namespace quadriga::bench
