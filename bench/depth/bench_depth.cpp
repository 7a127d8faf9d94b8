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

/// The case's camera with each lens: those of KITTI's raw data and KITTI-360.
std::vector<DepthCase> with_each_lens(const DepthCase& pinhole) {
  std::vector<DepthCase> all;
  const auto add_lens = [&](const char* name, const Camera& camera) {
    all.push_back(pinhole);
    all.back().which.name += name;
    all.back().viewpoint.camera = camera;
  };
  const Camera& c = pinhole.viewpoint.camera;
  add_lens("", c);
  add_lens("_distorted", {c.width,
                          c.height,
                          c.fx,
                          c.fy,
                          c.cx,
                          c.cy,
                          CameraModel::radial_tangential,
                          {-0.37, 0.2, 1e-3, 6e-4, -0.068}});
  add_lens("_fisheye", {c.width,
                        c.height,
                        0.6 * c.fx,
                        0.6 * c.fy,
                        c.cx,
                        c.cy,
                        CameraModel::fisheye,
                        {0.0035, 0.0007, -0.002, 0.0002}});
  add_lens("_unified", {c.width,
                        c.height,
                        1.8 * c.fx,
                        1.8 * c.fy,
                        c.cx,
                        c.cy,
                        CameraModel::unified,
                        {0.017, 1.65, 4e-4, 4e-4},
                        0,
                        2.2});
  add_lens("_panorama", equirectangular_camera(c.width, c.height, -0.8, 0.8));
  return all;
}

template <class Space>
void add_map(const Space& exec, const DepthCase& scene, bool is_culled) {
  add_on(exec, scene.which, [=](const Space& on) -> std::optional<Trial> {
    try {
      const Points<Space> points = drive_on(on, scene);
      return is_culled ? render_trial(on, PointMap(on, points), scene)
                       : render_trial(on, points, scene);
    } catch (const std::runtime_error&) {
      return std::nullopt;  // the larger map needs 40 GB
    }
  });
}

/// From the middle of the drive, so that every camera of the ring sees points.
void add_rig(std::int64_t size, int cameras) {
  const DepthCase scene = map_of(size, "rig_of_" + std::to_string(cameras));
  std::vector<Viewpoint> rig;
  for (int k = 0; k < cameras; ++k) {
    const double half = 3.14159 * k / cameras;
    const auto turn = Transform<frame::Camera, frame::Camera>::from_quaternion(
        {0, std::sin(half), 0, std::cos(half)}, {});
    rig.push_back({scene.viewpoint.camera, turn * scene.viewpoint.camera_from_world});
  }
  add_on_each_space(scene.which, [=](auto exec) {
    using Space = decltype(exec);
    return Trial{[=, points = drive_on(exec, scene),
                  images = std::make_shared<std::vector<DepthImage<Space>>>(),
                  workspace = std::make_shared<Workspace<Space>>()] {
      render_depth(exec, points, rig, *images, {}, *workspace);
    }};
  });
}

void add_unproject(DepthCase scene) {
  const Camera camera = scene.viewpoint.camera;
  scene.which.size = std::int64_t{camera.width} * camera.height;
  add_on_each_space(scene.which, [=](auto exec) {
    using Space = decltype(exec);
    const auto depth =
        upload(exec, std::vector(scene.which.size, 9.0F), camera.height, camera.width);
    return Trial{[=, points = std::make_shared<UnprojectedPoints<Space>>(),
                  workspace = std::make_shared<Workspace<Space>>()] {
      unproject(exec, depth, scene.viewpoint, *points, DepthKind::z, *workspace);
    }};
  });
}

void add_options(std::int64_t size) {
  const auto add_with = [&](const char* name, int splat_radius, auto change) {
    DepthCase scene = long_drive(size, name);
    scene.splat_radius = splat_radius;
    RenderOptions options;
    change(options);
    add_drive(scene, options);
  };
  add_with("lens_range", 0, [](RenderOptions& options) { options.kind = DepthKind::range; });
  add_with("lens_metric_splats", 16, [](RenderOptions& options) { options.splat_size = 0.05F; });
  add_with("lens_occlusion", 0,
           [](RenderOptions& options) { options.occlusion_filter = OcclusionFilter{}; });
  add_with("lens_fill", 2, [](RenderOptions& options) { options.follows_surface = true; });
  DepthCase rolling = long_drive(size, "lens_rolling_shutter");
  rolling.viewpoint.at_last_row =
      Transform<frame::Camera, frame::Camera>::from_quaternion({0, 0.005, 0, 1}, {0, 0, -0.5}) *
      rolling.viewpoint.camera_from_world;
  add_drive(rolling);
}

const Registration registration([] {
  if (!data_file("")) return;
  constexpr std::int64_t many = 100'000'000;
  for (const DepthCase& scene :
       {one_scan(), one_scan_at_4k(), splatted_window(), long_drive(many / 10), long_drive(many)})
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

  for (const DepthCase& scene : with_each_lens(long_drive(48'000'000, "lens"))) add_drive(scene);
  add_options(48'000'000);
  for (const int cameras : {1, 6}) add_rig(many, cameras);
  for (const DepthCase& scene : with_each_lens(map_of(0, "unproject"))) add_unproject(scene);

  detail::visit_spaces([](auto exec) {
    for (const std::int64_t size : {many / 10, 10 * many}) {
      if (size > many && !detail::is_gpu<decltype(exec)>) continue;
      for (const DepthCase& scene : with_each_lens(map_of(size, "map"))) add_map(exec, scene, true);
      add_map(exec, map_of(size, "map_unculled"), false);
    }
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
