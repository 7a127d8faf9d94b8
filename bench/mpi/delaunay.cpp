#include <quadriga/mpi/delaunay.hpp>

#include "point_clouds.hpp"
#include "scaling.hpp"

namespace quadriga::bench {
namespace {

/// By region, the ranks' unit squares tile the plane four to a row; scattered, they coincide.
Scaling million_points(int rank, int shares, bool by_region) {
  const RankSpace exec;
  std::vector<double> xy = support::planar_points("uniform", 1000000 / shares, 1 + rank);
  const int corner[] = {rank % 4, rank / 4};
  for (std::size_t i = 0; by_region && i < xy.size(); ++i) xy[i] += corner[i % 2];
  struct State {
    Mesh<RankSpace> mesh;
    mpi::MeshPart<RankSpace> part;
    Workspace<RankSpace> workspace;
  };
  const auto state = std::make_shared<State>();
  const auto points = support::upload(exec, xy, xy.size() / 2, 2);
  return {[=] { triangulate(exec, points, state->mesh, {}, state->workspace); },
          [=] {
            mpi::triangulate(exec, world(), points, state->part, {}, state->workspace);
            return state->part.bytes_sent;
          }};
}

const ScalingCase by_region("delaunay/by_region", [](int rank, int, int shares) {
  return million_points(rank, shares, true);
});
const ScalingCase scattered("delaunay/scattered", [](int rank, int, int shares) {
  return million_points(rank, shares, false);
});

}  // namespace
}  // namespace quadriga::bench
