#include <quadriga/mpi/clustering.hpp>
#include <random>

#include "scaling.hpp"

namespace quadriga::bench {
namespace {

/// Sorted cells in runs of one to six, about 25 to a module. Scattered, every rank has its own rows
/// of the same modules.
Scaling million_cells(int rank, int shares, bool by_module) {
  const RankSpace exec;
  const std::size_t count = 1000000 / shares;
  std::mt19937 random(1 + rank);
  std::vector<std::uint32_t> modules, channels0, channels1;
  std::vector<float> values;
  for (std::uint32_t run = 0; modules.size() < count; ++run) {
    const std::uint32_t start = random() % 300, length = 1 + random() % 6;
    for (std::uint32_t k = 0; k < length && modules.size() < count; ++k) {
      modules.push_back(run / 7 + (by_module ? 50000 * rank : 0));
      channels0.push_back(start + k);
      channels1.push_back(20 * rank + 2 * (run % 7));
      values.push_back(static_cast<float>(1 + random() % 100) / 100);
    }
  }
  struct State {
    Clusters<RankSpace> clusters;
    mpi::ClustersPart<RankSpace> part;
    Workspace<RankSpace> workspace;
  };
  const auto state = std::make_shared<State>();
  const auto cells =
      [exec, module = support::upload(exec, modules), channel0 = support::upload(exec, channels0),
       channel1 = support::upload(exec, channels1), value = support::upload(exec, values)] {
        return Cells(exec, module, channel0, channel1, value);
      };
  return {[=] { find_clusters(exec, cells(), state->clusters, {}, state->workspace); },
          [=] {
            mpi::find_clusters(exec, world(), cells(), state->part, {}, state->workspace);
            return state->part.bytes_sent;
          }};
}

const ScalingCase by_module("clustering/by_module", [](int rank, int, int shares) {
  return million_cells(rank, shares, true);
});
const ScalingCase scattered("clustering/scattered", [](int rank, int, int shares) {
  return million_cells(rank, shares, false);
});

}  // namespace
}  // namespace quadriga::bench
