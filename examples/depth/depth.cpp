// Drives towards a wall, keeps the last four scans, and renders what the camera sees of them.
#include <cstdio>
#include <quadriga/depth.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Space = Kokkos::DefaultExecutionSpace;
  const Space exec;

  const quadriga::Camera camera{640, 480, 500, 500, 320, 240};
  const quadriga::CameraFromSensor camera_from_sensor;  // here the two coincide
  quadriga::RenderOptions options;
  options.splat_radius = 2;

  const Kokkos::View<float* [3]> scan("scan", 101 * 101);
  quadriga::ScanWindow<Space> window(exec, 4, scan.extent(0));
  quadriga::DepthImage<Space> image;
  quadriga::Workspace<Space> workspace;
  for (int step = 0; step < 10; ++step) {
    Kokkos::parallel_for(
        "scan the wall", scan.extent(0), KOKKOS_LAMBDA(int i) {
          const int column = i % 101, row = i / 101;
          scan(i, 0) = 0.1F * (column - 50);
          scan(i, 1) = 0.1F * (row - 50);
          scan(i, 2) = 20.0F - step;
        });
    const auto pose = quadriga::WorldFromSensor::from_quaternion({0, 0, 0, 1}, {0, 0, 1.0 * step});
    window.push(exec, scan, pose);
    const quadriga::Viewpoint viewpoint{camera, camera_from_sensor * pose.inverse()};
    quadriga::render_depth(exec, window, viewpoint, image, options, workspace);
  }

  const auto depth = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), image.depth);
  std::printf("the wall is %g m away\n", depth(240, 320));
  return depth(240, 320) == 11 ? 0 : 1;
}
