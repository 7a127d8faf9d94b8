// Deskews a scan along a drive, and renders it for two cameras with rolling shutters.
#include <cmath>
#include <cstdio>
#include <quadriga/depth.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Space = Kokkos::DefaultExecutionSpace;
  const Space exec;

  // The LiDAR moves 10 m a second along its z, between walls at z = 30 and z = -10.
  const quadriga::Trajectory<quadriga::frame::Sensor> drive(
      {0, 1}, {{}, quadriga::WorldFromSensor::from_quaternion({0, 0, 0, 1}, {0, 0, 10})});
  const quadriga::Camera camera{641, 481, 500, 500, 320, 240};
  const quadriga::CameraFromSensor front,
      rear = quadriga::CameraFromSensor::from_quaternion({0, 1, 0, 0}, {});
  const double scan_time = 0.5, image_time = 0.6, readout = 0.03;

  const Kokkos::View<float* [3]> scan("scan", 2);
  const Kokkos::View<float*> offsets("offsets", 2);
  Kokkos::parallel_for(
      "scan the walls", 2, KOKKOS_LAMBDA(int i) {
        offsets(i) = 0.05F * i;
        scan(i, 2) = (i == 0 ? 30 : -10) - 10 * (scan_time + offsets(i));
      });

  quadriga::ScanWindow<Space> window(exec, 4, scan.extent(0));
  std::vector<quadriga::DepthImage<Space>> images;
  quadriga::Workspace<Space> workspace;
  quadriga::RenderOptions options;
  options.occlusion_filter = quadriga::OcclusionFilter{};

  quadriga::deskew(exec, scan, offsets, drive, scan_time, scan);
  window.push(exec, scan, drive.at(scan_time));
  const std::vector rig{drive.viewpoint(camera, front, image_time, readout),
                        drive.viewpoint(camera, rear, image_time, readout)};
  quadriga::render_depth(exec, window, rig, images, options, workspace);

  const auto ahead = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), images[0].depth);
  const auto behind = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), images[1].depth);
  std::printf("the walls are %g m ahead and %g m behind\n", ahead(240, 320), behind(240, 320));
  return std::fabs(ahead(240, 320) - 24) + std::fabs(behind(240, 320) - 16) < 1e-3 ? 0 : 1;
}
