// Open3D's project_to_depth_image on one thread and on all. It allocates its image in each call.
#include <omp.h>
#include <open3d/t/geometry/Image.h>
#include <open3d/t/geometry/PointCloud.h>

#include <cstdlib>

#include "peer_check.hpp"

namespace quadriga::bench {
namespace {

Trial open3d_trial(const DepthCase& scene, int threads) {
  setenv("OMP_DYNAMIC", "false", 0);  // only with this set does Open3D ask OpenMP for the threads
  using open3d::core::Tensor;
  namespace geometry = open3d::t::geometry;
  const Camera camera = scene.viewpoint.camera;
  const geometry::PointCloud points(
      Tensor(drive_on_host(scene), {scene.which.size, 3}, open3d::core::Float32));
  const Tensor intrinsics(
      std::vector<double>{camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1}, {3, 3},
      open3d::core::Float64);
  std::vector<double> pose;
  for (const auto& row : scene.viewpoint.camera_from_world.matrix.rows)
    pose.insert(pose.end(), row, row + 4);
  pose.insert(pose.end(), {0, 0, 0, 1});
  const Tensor extrinsics(pose, {4, 4}, open3d::core::Float64);

  const auto image = std::make_shared<geometry::Image>();
  return {
      [=, cloud = points]() mutable {
        const int usual = omp_get_max_threads();
        omp_set_num_threads(threads);
        *image =
            cloud.ProjectToDepthImage(camera.width, camera.height, intrinsics, extrinsics, 1, 1e9);
        omp_set_num_threads(usual);
      },
      [=] {
        const Tensor depths = image->AsTensor();
        return compare_depths(depths.GetDataPtr<float>(), our_depths(drive_on_host(scene), scene));
      }};
}

const Registration registration([] {
  if (!data_file("")) return;
  add(one_scan().which, "open3d", [] { return open3d_trial(one_scan(), 1); });
  add(one_scan().which, "open3d_threads",
      [] { return open3d_trial(one_scan(), omp_get_max_threads()); });
});

}  // namespace
}  // namespace quadriga::bench
