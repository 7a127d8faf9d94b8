#include <quadriga/mpi/depth.hpp>
#include <random>

#include "scaling.hpp"

namespace quadriga::bench {
namespace {

/// Revolutions of a 64-beam scanner, in scan order, seen by a camera like KITTI's.
Scaling ten_million_points(int rank, int shares, bool with_index) {
  const RankSpace exec;
  const int count = 10000000 / shares;
  std::mt19937 random(1 + rank);
  std::uniform_real_distribution<float> unit;
  const ResultView<float* [3], RankSpace> points("points", count);
  const auto host = Kokkos::create_mirror_view(points);  // a copy would count as our peak memory
  for (int i = 0; i < count; ++i) {
    const float azimuth = (static_cast<float>(i % 1900) + unit(random)) * 0.003307F;
    const float slope = (static_cast<float>(i / 1900 % 64) + unit(random)) * 0.007F - 0.035F;
    const float range = 5 + 60 * unit(random);
    host(i, 0) = range * std::sin(azimuth);
    host(i, 1) = range * slope;
    host(i, 2) = range * std::cos(azimuth);
  }
  Kokkos::deep_copy(points, host);
  const Viewpoint viewpoint{{1242, 375, 721.5, 721.5, 609.6, 172.9}, {}};
  RenderOptions options;
  options.with_index = with_index;
  struct State {
    DepthImage<RankSpace> own;
    mpi::GlobalImage<RankSpace> global;
    Workspace<RankSpace> workspace;
  };
  const auto state = std::make_shared<State>();
  return {[=] { render_depth(exec, points, viewpoint, state->own, options, state->workspace); },
          [=] {
            mpi::render_depth(exec, world(), points, viewpoint, state->global, options,
                              state->workspace);
            return state->global.bytes_sent;
          }};
}

const ScalingCase plain("depth/depth_only", [](int rank, int, int shares) {
  return ten_million_points(rank, shares, false);
});
const ScalingCase indexed("depth/with_index", [](int rank, int, int shares) {
  return ten_million_points(rank, shares, true);
});

}  // namespace
}  // namespace quadriga::bench
