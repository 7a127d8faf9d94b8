// What is done with a finished mesh, whose points are in random order.
#include <numeric>
#include <quadriga/delaunay.hpp>

#include "cgal.hpp"
#include "point_clouds.hpp"
#include "spaces.hpp"
#include "triangle_digest.hpp"

namespace quadriga::bench {
namespace {

using support::planar_points;

constexpr std::int64_t side = 1000, million = side * side;

template <class Space>
struct Meshed {
  Meshed(const Space& exec, const std::vector<double>& xy)
      : points(upload(exec, xy, xy.size() / 2, 2)), mesh(triangulate(exec, points)) {}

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
Trial voronoi_trial(const Space& exec, std::int64_t count) {
  const auto state = std::make_shared<Meshed<Space>>(exec, planar_points("uniform", count));
  return {[=] {
            voronoi(exec, state->points, state->mesh, {0, 0, 1, 1}, state->cells, state->workspace);
          },
          [=] { return checksum(exec, state->cells.vertices); }};
}

/// cotangent_laplacian without its allocations, and so without Kokkos Kernels.
template <class Space>
Trial laplacian_trial(const Space& exec, std::int64_t count) {
  using namespace detail::delaunay;
  const auto state = std::make_shared<Meshed<Space>>(exec, planar_points("uniform", count));
  const MeshSource source = as_source_with<Space>(state->mesh, state->points);
  const auto entries = entry_count(source, MatrixKind::laplacian);
  const ResultView<std::int32_t*, Space> rows("rows", count + 1), columns("columns", entries);
  const ResultView<double*, Space> values("values", entries);
  return {[=] {
            fill_matrix(exec, source, MatrixKind::laplacian, detail::as_span(rows),
                        detail::as_span(columns), detail::as_span(values), state->workspace);
          },
          [=] { return checksum(exec, values); }};
}

template <class Space>
Trial locate_trial(const Space& exec, const std::string& shape, std::int64_t count) {
  const auto state = std::make_shared<Meshed<Space>>(exec, planar_points(shape, count));
  const auto queries = upload(exec, planar_points("uniform", count, 2), count, 2);
  return {[=] {
            locate(exec, state->points, state->mesh, queries, state->locations, state->workspace);
          },
          [=] {
            const auto rows = download(exec, state->mesh.triangles);
            std::vector<std::int32_t> found;
            for (const std::int64_t t : download(exec, state->locations.triangles)) {
              if (t >= 0) found.insert(found.end(), &rows[3 * t], &rows[3 * t] + 3);
            }
            return Counters{{"check", found.size() / 3},
                            {"digest", digest_of(download(exec, state->points), found)}};
          }};
}

/// A megapixel over the square from (low, low) to (1, 1).
template <class Space>
Trial raster_trial(const Space& exec, const std::vector<double>& xy, double low) {
  const auto state = std::make_shared<Meshed<Space>>(exec, xy);
  const auto heights = Kokkos::subview(state->points, Kokkos::ALL, 0);
  const ResultView<double**, Space> raster("raster", side, side);
  const RasterGrid grid{low, low, (1 - low) / side, (1 - low) / side};
  return {[=] {
            interpolate(exec, state->points, state->mesh, heights, grid, raster, {0},
                        state->workspace);
          },
          [=] { return checksum(exec, raster); }};
}

/// A million points on each space, and ten million on a GPU.
template <class SetUp>
void add_sizes(const char* name, const SetUp& set_up) {
  detail::visit_spaces([&](auto exec) {
    for (const std::int64_t count : {million, 10 * million}) {
      if (count == million || detail::is_gpu<decltype(exec)>)
        add_on(exec, {"delaunay", name, count}, [=](auto on) { return set_up(on, count); });
    }
  });
}

const Registration registration([] {
  add_sizes("voronoi", [](auto exec, std::int64_t count) { return voronoi_trial(exec, count); });
  add_sizes("laplacian",
            [](auto exec, std::int64_t count) { return laplacian_trial(exec, count); });
  add_sizes("locate",
            [](auto exec, std::int64_t count) { return locate_trial(exec, "uniform", count); });
#ifdef QUADRIGA_BENCH_CGAL
  add({"delaunay", "locate", million}, "cgal", [] {
    return cgal_locate_trial(planar_points("uniform", million),
                             planar_points("uniform", million, 2));
  });
#endif
  add_on_each_space({"delaunay", "locate_in_wheel", million},
                    [](auto exec) { return locate_trial(exec, "wheel", million); });
  add_on_each_space({"delaunay", "raster", million}, [](auto exec) {
    return raster_trial(exec, planar_points("uniform", million), 0);
  });
  for (const std::string shape : {"tracks", "polygon_outline"}) {
    add_on_each_space({"delaunay", "locate_in_" + shape, million},
                      [=](auto exec) { return locate_trial(exec, shape, million); });
    add_on_each_space({"delaunay", "raster_over_" + shape, million}, [=](auto exec) {
      return raster_trial(exec, planar_points(shape, million), -1);
    });
  }
  add_on_each_space({"delaunay", "raster_with_no_data_point", million}, [](auto exec) {
    std::vector<double> xy = planar_points("uniform", million);
    xy[0] = xy[1] = -3.4e38;
    return raster_trial(exec, xy, 0);
  });
});

}  // namespace
}  // namespace quadriga::bench
