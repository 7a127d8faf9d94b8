// What is done with a finished mesh of a million points, which are in random order.
#include <numeric>
#include <quadriga/delaunay.hpp>

#include "point_clouds.hpp"
#include "spaces.hpp"

namespace quadriga::bench {
namespace {

constexpr std::int64_t side = 1000, count = side * side;

template <class Space>
struct Meshed {
  Meshed(const Space& exec, const std::string& shape)
      : points(upload(exec, support::planar_points(shape, count), count, 2)),
        mesh(triangulate(exec, points)) {}

  ResultView<double**, Space> points;
  Mesh<Space> mesh;
  VoronoiCells<Space> cells;
  Locations<Space> locations;
  Workspace<Space> workspace;
};

/// Added in order on the host, so backends that agree give the same bits.
template <class Space, class View>
Counters checksum(const Space& exec, const View& view) {
  const auto values = download(exec, view);
  return {{"check", std::accumulate(values.begin(), values.end(), 0.0)}};
}

template <class Space>
Trial voronoi_trial(const Space& exec) {
  const auto state = std::make_shared<Meshed<Space>>(exec, "uniform");
  return {[=] {
            voronoi(exec, state->points, state->mesh, {0, 0, 1, 1}, state->cells, state->workspace);
          },
          [=] { return checksum(exec, state->cells.vertices); }};
}

template <class Space>
Trial locate_trial(const Space& exec) {
  const auto state = std::make_shared<Meshed<Space>>(exec, "uniform");
  const auto queries = upload(exec, support::planar_points("uniform", count, 2), count, 2);
  return {[=] {
            locate(exec, state->points, state->mesh, queries, state->locations, state->workspace);
          },
          [=] { return checksum(exec, state->locations.triangles); }};
}

/// A megapixel over the square from (low, low) to (1, 1).
template <class Space>
Trial raster_trial(const Space& exec, const std::string& shape, double low) {
  const auto state = std::make_shared<Meshed<Space>>(exec, shape);
  const auto heights = Kokkos::subview(state->points, Kokkos::ALL, 0);
  const ResultView<double**, Space> raster("raster", side, side);
  const RasterGrid grid{low, low, (1 - low) / side, (1 - low) / side};
  return {[=] {
            interpolate(exec, state->points, state->mesh, heights, grid, raster, {0},
                        state->workspace);
          },
          [=] { return checksum(exec, raster); }};
}

const Registration registration([] {
  add_on_each_space({"delaunay", "voronoi", count}, [](auto exec) { return voronoi_trial(exec); });
  add_on_each_space({"delaunay", "locate", count}, [](auto exec) { return locate_trial(exec); });
  add_on_each_space({"delaunay", "raster", count},
                    [](auto exec) { return raster_trial(exec, "uniform", 0); });
  add_on_each_space({"delaunay", "raster_over_tracks", count},
                    [](auto exec) { return raster_trial(exec, "tracks", -1); });
});

}  // namespace
}  // namespace quadriga::bench
