#include <filesystem>
#include <quadriga/delaunay.hpp>
#include <quadriga/io/planar.hpp>

#include "cgal.hpp"
#include "point_clouds.hpp"
#include "spaces.hpp"
#include "stages.hpp"
#include "triangle_digest.hpp"

namespace quadriga::bench {
namespace {

using Input = std::function<std::optional<std::vector<double>>()>;

template <class Space>
std::optional<Trial> trial(const Space& exec, const Input& input, TriangulationOptions options) {
  const auto xy = input();
  if (!xy) return std::nullopt;
  const auto points = upload(exec, *xy, xy->size() / 2, 2);
  const auto mesh = std::make_shared<Mesh<Space>>();
  const auto workspace = std::make_shared<Workspace<Space>>();
  const auto call = [=] { triangulate(exec, points, *mesh, options, *workspace); };
  return Trial{
      call, [=] {
        Counters counters = time_stages("quadriga::delaunay::", call);
        const auto indices = mesh->triangles.size() + mesh->neighbours.size() + mesh->hull.size() +
                             mesh->first_occurrence.size();
        counters["check"] = mesh->triangles.extent(0);
        counters["digest"] = digest_of(download(exec, points), download(exec, mesh->triangles));
        counters["bytes_per_point"] = (workspace->bytes() + 4.0 * indices) / points.extent(0);
        return counters;
      }};
}

void add_ours(const Case& which, const Input& input, TriangulationOptions options = {}) {
  add_on_each_space(which, [=](auto exec) { return trial(exec, input, options); });
}

void add_with_peer(const Case& which, const Input& input) {
  add_ours(which, input);
#ifdef QUADRIGA_BENCH_CGAL
  add(which, "cgal", [=]() -> std::optional<Trial> {
    const auto xy = input();
    return xy ? std::optional(cgal_trial(*xy)) : std::nullopt;
  });
#endif
}

Input generated(const std::string& shape, std::int64_t count) {
  return [=] { return support::planar_points(shape, count); };
}

/// The first points of what bench/coast.py writes, which begins in the Arctic.
Input coast(std::int64_t count) {
  return [=]() -> std::optional<std::vector<double>> {
    const auto path = data_file("delaunay/coast.npy");
    if (!path || !std::filesystem::exists(*path)) return std::nullopt;
    std::vector<double> xy = io::read_planar_points(*path).values;
    if (static_cast<std::int64_t>(xy.size()) < 2 * count) return std::nullopt;
    xy.resize(2 * count);
    return xy;
  };
}

void add_on_gpus(const Case& which, const Input& input) {
  detail::visit_spaces([&](auto exec) {
    if (detail::is_gpu<decltype(exec)>)
      add_on(exec, which, [=](auto on) { return trial(on, input, {}); });
  });
}

void add_benchmarks() {
  constexpr std::int64_t million = 1000000;
  for (const std::int64_t count : {million / 100, million / 10, million, 10 * million})
    add_with_peer({"delaunay", "uniform", count}, generated("uniform", count));
  add_on_gpus({"delaunay", "uniform", 100 * million}, generated("uniform", 100 * million));
  for (const char* shape : {"gaussian", "clusters", "grid", "circle", "corridor"})
    add_with_peer({"delaunay", shape, million}, generated(shape, million));
  for (const char* shape : support::curve_shapes) {
    add_with_peer({"delaunay", shape, million}, generated(shape, million));
    add_on_gpus({"delaunay", shape, 10 * million}, generated(shape, 10 * million));
  }
  // CGAL locates each point by a linear walk while all are collinear, and would take minutes.
  for (const char* shape : {"lines", "vertical_lines", "slanted_lines", "offset_lines",
                            "lattice_lines", "triangle_outline"})
    add_ours({"delaunay", shape, million}, generated(shape, million));
  add_with_peer({"delaunay", "triangle_outline", million / 100},
                generated("triangle_outline", million / 100));
  add_with_peer({"delaunay", "coast", million}, coast(million));

  const std::pair<std::string, std::int64_t> real_sets[] = {{"autzen_lidar", 110000},
                                                            {"topography_lidar", 73403},
                                                            {"baja_bathymetry", 82970},
                                                            {"us_zipcodes", 42049},
                                                            {"pla85900", 85900}};
  for (const auto& set : real_sets) {
    add_with_peer({"delaunay", set.first, set.second}, [name = set.first] {
      const auto path = data_file("delaunay/" + name + ".xy");
      return path ? std::optional(io::read_planar_points(*path).values) : std::nullopt;
    });
  }

  add_ours({"delaunay", "uniform_canonical", million}, generated("uniform", million), {true});
  for (const int size : {32, 64, 128, 256}) {
    add_ours({"delaunay", "uniform_subsets_of_" + std::to_string(size), million},
             generated("uniform", million), {false, million / size});
  }
}

const Registration registration(add_benchmarks);

}  // namespace
}  // namespace quadriga::bench
