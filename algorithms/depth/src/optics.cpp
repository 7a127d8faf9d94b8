// The checks of a rendering's arguments, and what follows from them on the host.
#include "optics.hpp"

#include <limits>
#include <quadriga/error.hpp>

namespace quadriga::detail::depth {

void check_points(const char* caller, const PointArray& points) {
  if (points.extent[0] > 0 && points.extent[1] < 3)
    fail(bad_shape, caller, ": points has ", points.extent[1], " columns but needs x, y and z");
  if (points.extent[0] > max_points)
    fail(past_limit, caller, ": ", points.extent[0], " points are more than the limit of ",
         max_points);
}

void check_source(const char* caller, const PointSource& source) {
  check_points(caller, source.points);
  const auto [x, y, z] = source.origin;
  check_pose(caller, "the cloud's origin", {{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}});
}

void check_options(const char* caller, const RenderOptions& options) {
  constexpr int widest = 255;
  if (!(options.min_depth >= 0 && options.min_depth <= options.max_depth)) {
    fail(bad_argument, caller, ": min_depth is ", options.min_depth, " and max_depth ",
         options.max_depth, ", but 0 <= min_depth <= max_depth must hold");
  }
  if (options.splat_radius < 0 || options.splat_radius > widest)
    fail(bad_argument, caller, ": splat_radius is ", options.splat_radius,
         " but must be from 0 to ", widest);
  if (!(options.splat_size >= 0 && is_finite(options.splat_size)))
    fail(bad_argument, caller, ": splat_size is ", options.splat_size,
         " but must be finite and not negative");
  if (options.splat_size > 0 && options.splat_radius == 0)
    fail(bad_argument, caller, ": a splat_size needs a splat_radius as its limit");
  if (options.follows_surface && (options.splat_radius == 0 || options.splat_size > 0))
    fail(bad_argument, caller, ": follows_surface needs a splat_radius, and no splat_size");
  const OcclusionFilter filter = options.occlusion_filter.value_or(OcclusionFilter{});
  if (filter.radius < 0 || filter.radius > widest || !(filter.margin >= 0 && filter.margin < 1)) {
    fail(bad_argument, caller, ": the occlusion filter's radius is ", filter.radius,
         " and its margin ", filter.margin, ", but they must be from 0 to ", widest,
         " and from 0 to below 1");
  }
}

Optics make_optics(const Viewpoint& viewpoint, const RenderOptions& options) {
  const Camera& camera = viewpoint.camera;
  const Index border = options.splat_radius;
  Optics optics{};
  optics.lens = make_lens(camera);
  const bool is_panorama = optics.lens.form == Form::panorama;
  optics.floats.canvas = {camera.width + 2 * border, camera.height + 2 * border, border};
  optics.floats.min_depth = max(options.min_depth, std::numeric_limits<float>::min());
  optics.floats.max_depth = min(options.max_depth, greatest_depth);
  optics.floats.is_range = options.kind == DepthKind::range || is_panorama;
  optics.wraps = is_panorama && fabs(2 * pi * camera.fx - camera.width) < 1e-6 &&
                 fabs(2 * camera.cx + 1 - camera.width) < 1e-6;
  optics.is_rolling = viewpoint.at_last_row.has_value();
  if (optics.is_rolling)
    optics.readout = Motion(
        composed(viewpoint.camera_from_world.matrix, inverted(viewpoint.at_last_row->matrix)));
  bound_floats(optics);
  return optics;
}

}  // namespace quadriga::detail::depth
