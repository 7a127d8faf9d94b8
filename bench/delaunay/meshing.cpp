// Segments, refinement and periodic sides.
#include <filesystem>
#include <quadriga/delaunay.hpp>
#include <quadriga/io/planar.hpp>

#include "cgal.hpp"
#include "planar_domains.hpp"
#include "spaces.hpp"
#include "stages.hpp"
#include "triangle_digest.hpp"

namespace quadriga::bench {
namespace {

using io::PlanarDomain;
using Input = std::function<std::optional<PlanarDomain>()>;

constexpr std::int64_t million = 1000000;

template <class Space>
std::optional<Trial> constrained_trial(const Space& exec, const Input& input, Cover cover,
                                       Quality quality) {
  const auto domain = input();
  if (!domain) return std::nullopt;
  const auto table = [&](const auto& pairs) {
    return upload(exec, pairs.values, pairs.shape[0], 2);
  };
  Constraints<Space> constraints;
  constraints.segments = table(domain->segments), constraints.holes = table(domain->holes);
  constraints.cover = cover, constraints.quality = quality;
  const auto mesh = std::make_shared<Mesh<Space>>();
  const auto call = [=, points = table(domain->points),
                     workspace = std::make_shared<Workspace<Space>>()] {
    triangulate_constrained(exec, points, constraints, *mesh, {}, *workspace);
  };
  return Trial{call, [=] {
                 Counters counters = time_stages("quadriga::delaunay::", call);
                 counters["check"] = mesh->triangles.extent(0);
                 // A peer rounds its crossings otherwise.
                 const bool is_refined = quality.min_angle > 0 || quality.max_area < HUGE_VAL;
                 if (is_refined || mesh->sources.extent(0) == 0)
                   counters["digest"] =
                       digest_of(download(exec, mesh->vertices), download(exec, mesh->triangles));
                 if (is_refined) counters["poor_triangles"] = mesh->poor_triangles.extent(0);
                 return counters;
               }};
}

enum class Peer { none, cgal };

void add_case(const Case& which, const Input& input, [[maybe_unused]] Peer peer,
              Cover cover = Cover::convex_hull, Quality quality = {}) {
  add_on_each_space(which,
                    [=](auto exec) { return constrained_trial(exec, input, cover, quality); });
#ifdef QUADRIGA_BENCH_CGAL
  if (peer == Peer::none) return;
  add(which, "cgal", [=]() -> std::optional<Trial> {
    const auto domain = input();
    if (!domain) return std::nullopt;
    return cover == Cover::convex_hull
               ? cgal_constrained_trial(*domain)
               : cgal_refine_trial(*domain, quality.min_angle, quality.max_area);
  });
#endif
}

Input real(const std::string& name) {
  return [=] {
    const auto path = data_file("delaunay/constraints/" + name + ".poly.gz");
    return path ? std::optional(io::read_triangle_file(*path)) : std::nullopt;
  };
}

/// The first points of what bench/coast.py writes, and their segments.
Input coast(std::int64_t count) {
  return [=]() -> std::optional<PlanarDomain> {
    const auto path = data_file("delaunay/coast_segments.npy");
    if (!path || !std::filesystem::exists(*path)) return std::nullopt;
    PlanarDomain domain;
    domain.points = {{count, 2}, io::read_planar_points(*data_file("delaunay/coast.npy")).values};
    if (static_cast<std::int64_t>(domain.points.values.size()) < 2 * count) return std::nullopt;
    domain.points.values.resize(2 * count);
    const std::vector<std::int64_t> ends = io::read_segments(*path).values;
    for (std::int64_t& s = domain.segments.shape[0];
         2 * s < static_cast<std::int64_t>(ends.size()) && ends[2 * s + 1] < count; ++s) {
      for (const int k : {0, 1})
        domain.segments.values.push_back(static_cast<std::int32_t>(ends[2 * s + k]));
    }
    return domain;
  };
}

void add_constrained() {
  const std::pair<const char*, std::int64_t> real_sets[] = {{"sweden_islands", 2619},
                                                            {"earcut_water", 2501},
                                                            {"us_counties", 16281},
                                                            {"jacksboro_contours", 16415}};
  for (const auto& [name, count] : real_sets)
    add_case({"constrained", name, count}, real(name), Peer::cgal);
  for (const std::int64_t count : {million, std::int64_t{10} * million}) {
    const Peer peer = count == million ? Peer::cgal : Peer::none;
    add_case({"constrained", "coast", count}, coast(count), Peer::cgal);
    for (const int length : {2, 10, 50})
      add_case(
          {"constrained", "segments_of_" + std::to_string(length), count},
          [=] { return support::scattered_segments(count, length); }, peer);
  }
  add_case(
      {"constrained", "crossing", 2000},
      [] {
        PlanarDomain domain;
        domain.points = {{2000, 2}, support::planar_points("uniform", 2000)},
        domain.segments.shape[0] = 1000;
        for (int end = 0; end < 2000; ++end) domain.segments.values.push_back(end);
        return domain;
      },
      Peer::cgal);
}

/// A case's size is about its number of triangles.
void add_refined() {
  for (const std::int64_t count : {2 * million, 20 * million}) {
    const auto add_one = [&](const char* name, const Input& input, double max_area,
                             Peer peer = Peer::none) {
      add_case({"refine", name, count}, input, peer, Cover::enclosed, {30, max_area});
    };
    add_one("square", support::unit_square, 1.6 / count,
            count == 2 * million ? Peer::cgal : Peer::none);
    add_one(
        "plate", [] { return support::perforated_plate(10, 256); }, 1.2 / count);
    add_one(
        "graded_plate",
        [=] { return support::perforated_plate(10, static_cast<int>(count / 600)); }, HUGE_VAL);
  }
  add_case({"refine", "sweden_islands", 2 * million}, real("sweden_islands"), Peer::cgal,
           Cover::enclosed, {30, 6.4e-5});
  add_case({"refine", "uniform_points", 2 * million},
           [] {
             PlanarDomain domain = support::unit_square();
             const std::vector<double> xy = support::planar_points("uniform", 220000);
             domain.points.values.insert(domain.points.values.end(), xy.begin(), xy.end());
             domain.points.shape[0] += 220000;
             return domain;
           },
           Peer::cgal, Cover::enclosed, {30});
}

template <class Space>
Trial periodic_trial(const Space& exec, const std::string& shape, std::int64_t count,
                     const Rectangle& box) {
  const auto mesh = std::make_shared<Mesh<Space>>();
  return {[=, points = upload(exec, support::planar_points(shape, count), count, 2),
           workspace = std::make_shared<Workspace<Space>>()] {
            triangulate_periodic(exec, points, {box}, *mesh, {}, *workspace);
          },
          [=] {
            return Counters{{"check", mesh->triangles.extent(0)},
                            {"digest", digest_of(download(exec, mesh->vertices),
                                                 download(exec, mesh->triangles))}};
          }};
}

void add_benchmarks() {
  add_constrained();
  add_refined();
  const std::pair<std::string, Rectangle> boxes[] = {
      {"uniform", {0, 0, 1, 1}}, {"gaussian", {-8, -8, 8, 8}}, {"grid", {0, 0, 1000, 1000}}};
  for (const auto& entry : boxes)
    add_on_each_space({"periodic", entry.first, million}, [=](auto exec) {
      return periodic_trial(exec, entry.first, million, entry.second);
    });
}

const Registration registration(add_benchmarks);

}  // namespace
}  // namespace quadriga::bench
