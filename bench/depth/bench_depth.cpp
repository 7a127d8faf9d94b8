// From points in the space's memory to a finished image, clearing included, with a warm workspace.
#include <quadriga/depth.hpp>

#include "inputs.hpp"
#include "peer_check.hpp"
#include "spaces.hpp"
#include "streams.hpp"

namespace quadriga::bench {

using detail::Index;
using detail::Span;

template <class Space>
using Points = ResultView<float* [3], Space>;

template <class Space>
Points<Space> allocate_points(const Space& exec, std::int64_t size) {
  return Points<Space>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("points")),
                       size);
}

template <class Space>
Points<Space> drive_on(const Space& exec, const DepthCase& scene) {
  const Drive drive = plan_drive(scene);
  const auto scans = upload(exec, drive.points), poses = upload(exec, drive.poses);
  Points<Space> world = allocate_points(exec, scene.which.size);
  const Span<float> from = detail::as_span(scans), rows = detail::as_span(poses),
                    to = detail::as_span(world);
  detail::for_each(
      "drive", exec, scene.which.size, KOKKOS_LAMBDA(Index i) {
        const float* p = &from[3 * (i % (Drive::scans * Drive::scan_size))];
        for (int k = 0; k < 3; ++k) {
          const float* row = &rows[12 * (i / Drive::scan_size) + 4 * k];
          to[3 * std::int64_t{i} + k] = row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
        }
      });
  exec.fence();
  return world;
}

/// Points at random pixels and depths of a camera at the origin, as in bench/peers/depth.py.
template <class Space>
Points<Space> scatter_on(const Space& exec, const DepthCase& scene) {
  Points<Space> world = allocate_points(exec, scene.which.size);
  const Span<float> to = detail::as_span(world);
  const Camera camera = scene.viewpoint.camera;
  detail::for_each(
      "scatter", exec, scene.which.size, KOKKOS_LAMBDA(Index i) {
        double unit[3];
        for (int k = 0; k < 3; ++k) {
          std::uint32_t hash = 3U * i + k;
          for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 16) * 0x45d9f3bU;
          unit[k] = hash * 0x1p-32;
        }
        const double z = 1 + 79 * unit[2];
        to[3 * std::int64_t{i}] = (unit[0] * camera.width - 0.5 - camera.cx) / camera.fx * z;
        to[3 * std::int64_t{i} + 1] = (unit[1] * camera.height - 0.5 - camera.cy) / camera.fy * z;
        to[3 * std::int64_t{i} + 2] = z;
      });
  return world;
}

namespace {

template <class Space, class Source>
Trial render_trial(const Space& exec, const Source& source, const DepthCase& scene,
                   RenderOptions options = {}) {
  const auto image = std::make_shared<DepthImage<Space>>();
  const auto workspace = std::make_shared<Workspace<Space>>();
  options.splat_radius = scene.splat_radius;
  return {[=] { render_depth(exec, source, scene.viewpoint, *image, options, *workspace); },
          [=] {
            const std::vector<float> depths = download(exec, image->depth);
            std::uint32_t check = 0;
            for (const float depth : depths)
              check = 31 * check + detail::bit_cast<std::uint32_t>(depth);
            return Counters{{"check", check},
                            {"filled", count_filled(depths.data(), depths.size())},
                            {"workspace_per_pixel", 1.0 * workspace->bytes() / depths.size()}};
          }};
}

void add_drive(const DepthCase& scene, const RenderOptions& options = {}) {
  add_on_each_space(scene.which, [=](auto exec) {
    return render_trial(exec, drive_on(exec, scene), scene, options);
  });
}

template <class Space>
void add_map(const Space& exec, std::int64_t size) {
  const DepthCase scene = map_of(size, "map");
  for (const bool is_culled : {true, false}) {
    add_on(exec, map_of(size, is_culled ? "map" : "map_unculled").which,
           [=](const Space& on) -> std::optional<Trial> {
             try {
               const Points<Space> points = drive_on(on, scene);
               return is_culled ? render_trial(on, PointMap(on, points), scene)
                                : render_trial(on, points, scene);
             } catch (const std::runtime_error&) {
               return std::nullopt;  // the larger map needs 40 GB
             }
           });
  }
}

const Registration registration([] {
  if (!data_file("")) return;
  constexpr std::int64_t many = 100'000'000;
  for (const DepthCase& scene :
       {one_scan(), splatted_window(), long_drive(many / 10), long_drive(many)})
    add_drive(scene);
  // A limit itself, so it has no share of one.
  add_on_each_space({"depth", "read_only", many}, [](auto exec) {
    return Trial{[exec, points = drive_on(exec, long_drive(many))] {
      read_words(exec, reinterpret_cast<Word*>(points.data()), points.size() / 4);
    }};
  });

  RenderOptions indexed;
  indexed.with_index = true;
  add_drive(long_drive(many, "drive_indexed"), indexed);

  DepthCase random = long_drive(many, "random");
  random.viewpoint = {{1920, 1080, 1000, 1000, 960, 540}, {}};
  add_on_each_space(random.which, [=](auto exec) {
    return render_trial(exec, scatter_on(exec, random), random);
  });

  for (const std::int64_t size : {many / 10, many}) {
    for (const auto choice : {ThreadImages::shared, ThreadImages::one_each}) {
      const DepthCase scene = long_drive(
          size, choice == ThreadImages::shared ? "drive_shared_image" : "drive_image_each");
      RenderOptions options;
      options.thread_images = choice;
      add_on(Kokkos::DefaultHostExecutionSpace(), scene.which,
             [=](auto exec) { return render_trial(exec, drive_on(exec, scene), scene, options); });
    }
  }

  detail::visit_spaces([](auto exec) {
    add_map(exec, many / 10);
    if (detail::is_gpu<decltype(exec)>) add_map(exec, 10 * many);
  });
});

}  // namespace

std::vector<float> our_depths(const std::vector<float>& points, const DepthCase& scene) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const Kokkos::View<const float* [3], Kokkos::LayoutRight, Kokkos::HostSpace> view(
      points.data(), points.size() / 3);
  RenderOptions options;
  options.splat_radius = scene.splat_radius;
  return download(exec, render_depth(exec, view, scene.viewpoint, options).depth);
}

}  // namespace quadriga::bench
