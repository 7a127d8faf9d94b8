// The sequential baseline: one matrix, one division and a depth test for each point, in float.
#include <algorithm>
#include <cmath>
#include <memory>

#include "peer_check.hpp"

namespace quadriga::bench {
namespace {

void render(const std::vector<float>& points, const DepthCase& scene, std::vector<float>& image) {
  const Camera& camera = scene.viewpoint.camera;
  const auto& pose = scene.viewpoint.camera_from_world.matrix.rows;
  float matrix[3][4];
  for (int j = 0; j < 4; ++j) {
    matrix[0][j] = static_cast<float>(camera.fx * pose[0][j] + camera.cx * pose[2][j]);
    matrix[1][j] = static_cast<float>(camera.fy * pose[1][j] + camera.cy * pose[2][j]);
    matrix[2][j] = static_cast<float>(pose[2][j]);
  }
  const int width = camera.width, height = camera.height, radius = scene.splat_radius;
  image.assign(static_cast<std::size_t>(width) * height, 0);
  for (std::size_t i = 0; i < points.size(); i += 3) {
    const auto coordinate = [&](const float* row) {
      return row[0] * points[i] + row[1] * points[i + 1] + row[2] * points[i + 2] + row[3];
    };
    const float z = coordinate(matrix[2]);
    if (!(z > 0)) continue;
    const float inverse = 1 / z;
    const float u = std::floor(coordinate(matrix[0]) * inverse + 0.5F),
                v = std::floor(coordinate(matrix[1]) * inverse + 0.5F);
    if (!(u >= -radius && u < width + radius && v >= -radius && v < height + radius)) continue;
    const int column = static_cast<int>(u), row = static_cast<int>(v);
    const auto test = [&](float& pixel) { pixel = pixel == 0 || z < pixel ? z : pixel; };
    if (radius == 0) {
      test(image[row * width + column]);
      continue;
    }
    for (int y = std::max(row - radius, 0); y <= std::min(row + radius, height - 1); ++y) {
      for (int x = std::max(column - radius, 0); x <= std::min(column + radius, width - 1); ++x)
        test(image[y * width + x]);
    }
  }
}

const Registration registration([] {
  if (!data_file("")) return;
  for (const DepthCase& scene : {one_scan(), one_scan_at_4k(), splatted_window(),
                                 long_drive(10'000'000), long_drive(100'000'000)}) {
    add(scene.which, "z_buffer", [=] {
      const auto image = std::make_shared<std::vector<float>>();
      const auto points = std::make_shared<const std::vector<float>>(drive_on_host(scene));
      return Trial{[=] { render(*points, scene, *image); },
                   [=] { return compare_depths(image->data(), our_depths(*points, scene)); }};
    });
  }
});

}  // namespace
}  // namespace quadriga::bench
