#include <algorithm>
#include <quadriga/bindings/depth.hpp>

#include "calls.hpp"

using namespace quadriga;
using namespace quadriga::c;

namespace {

Camera camera_from(const quadriga_camera& given) {
  Camera camera{given.width,
                given.height,
                given.fx,
                given.fy,
                given.cx,
                given.cy,
                enumerator("model", given.model, CameraModel::unified)};
  std::copy(std::begin(given.distortion), std::end(given.distortion), camera.distortion);
  camera.skew = given.skew;
  camera.xi = given.xi;
  return camera;
}

CameraFromWorld pose_from(const double* entries) {
  std::array<double, 12> rows;
  std::copy_n(entries, rows.size(), rows.begin());
  return CameraFromWorld::from_rows(rows);
}

RenderOptions options_from(const quadriga_render_options& given) {
  RenderOptions options{given.as_range ? DepthKind::range : DepthKind::z,
                        given.min_depth,
                        given.max_depth,
                        given.with_index,
                        given.splat_radius,
                        given.splat_size,
                        {}};
  if (given.filters_occlusion)
    options.occlusion_filter = OcclusionFilter{given.occlusion_radius, given.occlusion_margin};
  options.follows_surface = given.follows_surface;
  return options;
}

}  // namespace

quadriga_render_options quadriga_render_defaults() {
  quadriga_render_options options{};
  options.max_depth = RenderOptions().max_depth;
  options.occlusion_margin = OcclusionFilter().margin;
  return options;
}

quadriga_status quadriga_render_depth(quadriga_workspace* workspace, const quadriga_array* points,
                                      const quadriga_camera* camera,
                                      const double* camera_from_world, const double* at_last_row,
                                      const quadriga_render_options* options,
                                      quadriga_depth_image* image) {
  return refill(workspace, image, [&](Context& context, std::vector<Handle>& objects) {
    const quadriga_render_options chosen = options ? *options : quadriga_render_defaults();
    const bindings::Source source{{},
                                  array_from("points", required("points", points)),
                                  {chosen.origin[0], chosen.origin[1], chosen.origin[2]}};
    Viewpoint viewpoint{camera_from(required("camera", camera)), {}};
    if (camera_from_world) viewpoint.camera_from_world = pose_from(camera_from_world);
    if (at_last_row) viewpoint.at_last_row = pose_from(at_last_row);
    objects = bindings::render_depth(context, source, {viewpoint}, options_from(chosen));
    *image = {image->storage, camera->height, camera->width, data_of<float>(objects[0], "depth"),
              data_of<int32_t>(objects[0], "index")};
  });
}
