#include "scene.hpp"

#include <quadriga/depth.hpp>

#include "backend.hpp"

namespace quadriga::cli {
namespace {

using support::download_array;

/// An (n, 3) View of the cloud, which is the cloud itself where the space can read it.
template <class Space>
auto points_on(const Space& exec, const io::PointCloud& cloud) {
  using Points = ResultView<const float**, Space>;
  if constexpr (detail::is_gpu<Space>) {
    return Points(support::upload(exec, cloud.points, cloud.size(), 3));
  } else {
    return Points(cloud.points.data(), cloud.size(), 3);
  }
}

std::size_t count_filled(const std::vector<float>& depths) {
  return depths.size() - std::count(depths.begin(), depths.end(), 0.0F);
}

template <class Space, class Source>
Rendering render_source(const Settings& settings, const Space& exec, const Source& source,
                        const Viewpoint& viewpoint, const RenderOptions& options) {
  DepthImage<Space> image;
  Workspace<Space> workspace;
  const double milliseconds = median_milliseconds(
      settings, exec, [&] { render_depth(exec, source, viewpoint, image, options, workspace); });
  Rendering result{download_array(exec, image.depth), download_array(exec, image.index),
                   milliseconds};
  result.filled_pixels = count_filled(result.depth.values);
  result.has_point_in_view = result.filled_pixels > 0;
  if (!result.has_point_in_view) {
    render_depth(exec, source, viewpoint, image, {}, workspace);
    result.has_point_in_view = count_filled(support::download(exec, image.depth)) > 0;
  }
  return result;
}

// A window's slots are all of one size, and clouds are not. So each cloud is cut up to fill as many
// as it needs, of about an eighth of the mean cloud, and only its last one has room to spare.
template <class Space>
Rendering render_clouds(const Settings& settings, const Space& exec, Scene& scene) {
  constexpr std::size_t batch = 256;  // the renderer's; it is fastest on whole ones
  const std::size_t room =
      detail::divide_up(scene.firsts.back(), 8 * scene.clouds.size() * batch) * batch;
  std::size_t slots = 0;
  for (const io::PointCloud& cloud : scene.clouds) slots += detail::divide_up(cloud.size(), room);
  ScanWindow<Space> window(exec, slots, room);
  std::vector<std::size_t> slot_firsts;
  for (std::size_t k = 0; k < scene.clouds.size(); ++k) {
    const auto points = points_on(exec, scene.clouds[k]);
    for (std::size_t first = 0; first < points.extent(0); first += room) {
      const std::pair rows(first, std::min(first + room, points.extent(0)));
      window.push(exec, Kokkos::subview(points, rows, Kokkos::ALL()), scene.poses[k]);
      slot_firsts.push_back(scene.firsts[k] + first);
    }
    detail::fence(exec, "quadriga::cli::push");
    scene.clouds[k].points = std::vector<float>();
  }
  Rendering result = render_source(settings, exec, window, scene.viewpoint, scene.options);
  for (std::int32_t& index : result.index.values) {
    if (index != no_point)
      index = static_cast<std::int32_t>(slot_firsts[index / room] + index % room);
  }
  return result;
}

/// One cloud needs no window, and so no second copy.
template <class Space>
Rendering render_cloud(const Settings& settings, const Space& exec, const Scene& scene) {
  const CameraFromSensor camera_from_points = scene.viewpoint.camera_from_world * scene.poses[0];
  return render_source(settings, exec, points_on(exec, scene.clouds[0]),
                       {scene.viewpoint.camera, {camera_from_points.matrix}}, scene.options);
}

}  // namespace

void Scene::add(io::PointCloud cloud, const WorldFromSensor& pose) {
  using Shift = Transform<frame::Sensor, frame::Sensor>;
  poses.push_back(pose * Shift::from_quaternion({0, 0, 0, 1}, cloud.origin));
  firsts.push_back(firsts.back() + cloud.size());
  clouds.push_back(std::move(cloud));
}

Rendering render(const Settings& settings, Scene& scene) {
  Rendering result;
  on_backend(settings, [&](auto exec) {
    result = scene.clouds.size() == 1 ? render_cloud(settings, exec, scene)
                                      : render_clouds(settings, exec, scene);
  });
  return result;
}

}  // namespace quadriga::cli
