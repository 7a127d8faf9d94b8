#include <quadriga/depth.hpp>

#include "digest.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

constexpr int count = 40000;

std::vector<std::pair<std::string, Viewpoint>> viewpoints() {
  const auto pose = CameraFromWorld::from_quaternion({0.1, -0.2, 0.05, 1}, {0.3, -0.1, 9});
  const auto lens = [&](CameraModel model, std::array<double, 5> k) {
    return Viewpoint{{320, 200, 150, 155, 161.3, 98.2, model, {k[0], k[1], k[2], k[3], k[4]}},
                     pose};
  };
  return {
      {"pinhole", lens(CameraModel::pinhole, {})},
      {"distorted", lens(CameraModel::radial_tangential, {-0.37, 0.2, 1e-3, 6e-4, -0.07})},
      {"fisheye", lens(CameraModel::fisheye, {0.003, 7e-4, -0.002, 2e-4})},
      {"unified",
       {{320, 200, 300, 305, 161.3, 98.2, CameraModel::unified, {0.02, 1.6, 4e-4, 4e-4}, 0.3, 2.2},
        pose}},
      {"tilted",
       {{320,
         200,
         150,
         155,
         161.3,
         98.2,
         CameraModel::radial_tangential,
         {0.5, -0.1, 1e-3, 0, 0, 0.8, 0.02, 0, 3e-3, 0, 2e-3, 0, 0.03, -0.05}},
        pose}},
      {"rolling",
       {lens(CameraModel::pinhole, {}).camera, pose,
        CameraFromWorld::from_quaternion({0.1, -0.21, 0.05, 1}, {0.3, -0.1, 8.5})}},
      {"panorama", {equirectangular_camera(400, 100, -0.9, 0.7), pose}}};
}

std::vector<std::pair<std::string, RenderOptions>> option_sets() {
  const RenderOptions indexed{DepthKind::z, 0.5F, 24, true, 0, 0, {}};
  RenderOptions range = indexed, splats = indexed, metric = indexed, surfaces = indexed;
  surfaces.splat_radius = 3;
  surfaces.follows_surface = true;
  surfaces.occlusion_filter = OcclusionFilter{};
  range.kind = DepthKind::range;
  splats.splat_radius = 2;
  splats.occlusion_filter = OcclusionFilter{6};
  metric.splat_radius = 6;
  metric.splat_size = 0.2F;
  return {{"plain", {}},
          {"range", range},
          {"splats", splats},
          {"metric", metric},
          {"surfaces", surfaces}};
}

}  // namespace

TEST_CASE("depth images keep their digests", "[threads]") {
  const auto floats = Draws(5).many<float>(3 * count, -20, 20);
  const auto doubles = Draws(6).many<double>(3 * count, -20, 20);
  for (const auto& view : viewpoints()) {
    for (const auto& options : option_sets()) {
      check_digest("depth." + view.first + "." + options.first, [&](auto exec, Digest& digest) {
        const auto render = [&](const auto& source) {
          const auto image = render_depth(exec, source, view.second, options.second);
          digest.add(exec, image.depth, image.index);
        };
        const auto points = upload(exec, floats, count, 3);
        render(points);
        render(upload(exec, doubles, count, 3));
        render(PointMap(exec, points, {1, 2, -3}));
        ScanWindow window(exec, 2, count);
        for (const double turn : {0.1, 0.2, 0.3})
          window.push(exec, points,
                      WorldFromSensor::from_quaternion({0, turn, 0, 1}, {turn, 0, 1}));
        render(window);
      });
    }
  }
}

TEST_CASE("unprojected and deskewed points keep their digests", "[threads]") {
  Draws draws(7);
  for (const auto& view : viewpoints()) {
    const Camera& camera = view.second.camera;
    const auto depths = draws.many<float>(camera.width * camera.height, -60, 30);
    check_digest("depth.unproject." + view.first, [&](auto exec, Digest& digest) {
      const auto found =
          unproject(exec, upload(exec, depths, camera.height, camera.width), view.second);
      digest.add(exec, found.points, found.pixels);
    });
  }
  const auto scan = draws.many<float>(3 * count, -20, 20), times = draws.many<float>(count, 0, 0.1);
  check_digest("depth.deskew", [&](auto exec, Digest& digest) {
    const auto points = upload(exec, scan, count, 3);
    const Sweep sweep{0, 0.1, {}, WorldFromSensor::from_quaternion({0, 0, 0.02, 1}, {1.5, 0, 0})};
    deskew(exec, points, upload(exec, times), sweep, points);
    digest.add(exec, points);
  });
}
